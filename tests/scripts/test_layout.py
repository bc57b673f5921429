"""The folders use one another only as docs/architecture.md says. The linker cannot see this of headers."""

import re
import unittest

from vicinity_tools.paths import ROOT

SOURCE = ROOT / "src/vicinity"
LIBRARY = {"core", "detour", "io"}
WITHOUT_LIBRARY = {"model", "generate", "casefile", "draw", "oracle"}
HARNESS = LIBRARY | WITHOUT_LIBRARY | {"subjects", "check"}
MAY_USE = {
    "core": set(),
    "detour": {"core"},
    "io": {"core"},
    "model": set(),
    "generate": {"model"},
    "casefile": {"model"},
    "draw": {"model"},
    "oracle": {"model"},
    "subjects": LIBRARY | {"model"},
    "check": HARNESS,
    "parts": HARNESS | {"queries"},
    "queries": HARNESS | {"parts"},
    "parsers": HARNESS,
    "audit": HARNESS,
    "bench": HARNESS,
    "cli": HARNESS | {"audit", "bench", "parts"},
}


def included_by(file):
    return [SOURCE / name for name in re.findall(r'#include "vicinity/(.*\.hpp)"', file.read_text())]


def folder_of(file):
    return file.relative_to(SOURCE).parts[0]


def folders_reached_from(file):
    seen, pending = set(), [file]
    while pending:
        fresh = {header for header in included_by(pending.pop()) if header.exists()} - seen
        seen |= fresh
        pending += fresh
    return {folder_of(header) for header in seen}


class Layout(unittest.TestCase):
    def test_each_folder_uses_only_those_below_it(self):
        for file in SOURCE.rglob("*.[ch]pp"):
            with self.subTest(file=file.relative_to(SOURCE)):
                used = {folder_of(header) for header in included_by(file)}
                self.assertEqual(used - MAY_USE[folder_of(file)] - {folder_of(file)}, set())

    def test_no_oracle_or_generator_of_a_target_reaches_the_library(self):
        files = [file for kind in ("oracle", "generate") for file in SOURCE.glob(f"*/*/{kind}*.cpp")]
        self.assertGreater(len(files), 5)
        for file in files:
            with self.subTest(file=file.relative_to(SOURCE)):
                self.assertEqual(folders_reached_from(file) & LIBRARY, set())
