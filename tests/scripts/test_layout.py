"""The folders use one another only as docs/architecture.md says. The linker cannot see this of headers."""

import re
import unittest
from fnmatch import fnmatchcase

from vicinity_tools.paths import ROOT

SOURCE = ROOT / "src"
LIBRARY = {"core", "detour", "io"}
BELOW_CHECK = {"core", "io", "model", "generate", "casefile", "draw", "oracle", "subjects"}
MAY_USE = {
    "core": set(),
    "detour": {"core"},
    "io": {"core"},
    "model": set(),
    "generate": {"model"},
    "casefile": {"model"},
    "draw": {"model"},
    "oracle": {"model"},
    "adapter": set(),
    "subjects": LIBRARY | {"model", "adapter"},
    "check": BELOW_CHECK,
    "targets": BELOW_CHECK | {"check"},
    "cli": BELOW_CHECK | {"adapter", "check", "targets"},
}
FILES = sorted(SOURCE.rglob("*.[ch]pp"))


def included_by(file):
    return [
        SOURCE / name for name in re.findall(r'#include "((?:vicinity|harness|cli)/.*\.h(?:pp)?)"', file.read_text())
    ]


def folder_of(file):
    top, below = file.relative_to(SOURCE).parts[:2]
    return top if top == "cli" else below


def reached_from(file):
    seen, pending = {file}, [file]
    while pending:
        fresh = {header for header in included_by(pending.pop()) if header.exists()} - seen
        seen |= fresh
        pending += fresh
    return seen


class Layout(unittest.TestCase):
    def test_each_folder_uses_only_those_below_it(self):
        for file in FILES:
            with self.subTest(file=file.relative_to(SOURCE)):
                used = {folder_of(header) for header in included_by(file)}
                self.assertEqual(used - MAY_USE[folder_of(file)] - {folder_of(file)}, set())

    def test_no_oracle_or_generator_of_a_target_reaches_the_library_or_the_causes(self):
        targets = SOURCE / "harness/targets"
        listed = re.search(r"target_oracles .*?LINK", (targets / "CMakeLists.txt").read_text(), re.S)[0]
        files = {targets / name for name in re.findall(r"\S+\.cpp", listed)}
        by_name = {*targets.glob("*/oracle.?pp"), *targets.glob("*/generate.cpp")}
        self.assertGreater(len(by_name), 5)
        for file in files | by_name:
            with self.subTest(file=file.relative_to(SOURCE)):
                self.assertEqual({folder_of(header) for header in reached_from(file)} & (LIBRARY | {"check"}), set())

    def test_only_the_adapter_the_subjects_and_the_cure_reach_detour(self):
        including = {file for file in FILES if re.search(r'#include [<"]Detour', file.read_text())}
        reaching = {folder_of(file) for file in FILES if reached_from(file) & including}
        self.assertEqual(reaching, {"adapter", "subjects", "detour"})

    def test_files_that_are_compiled_as_one_have_namespaces_of_their_own(self):
        for file in [*ROOT.glob("props/**/*_test.cpp"), *ROOT.glob("tests/**/*_test.cpp")]:
            with self.subTest(file=file.relative_to(ROOT)):
                self.assertTrue(re.search(rf"(?m)^namespace vicinity.*::{file.stem} {{$", file.read_text()))
        for file in [*SOURCE.glob("harness/targets/*/target.cpp"), *SOURCE.glob("harness/targets/*/generate.cpp")]:
            with self.subTest(file=file.relative_to(ROOT)):
                self.assertEqual(
                    re.findall(r"(?m)^namespace (\S+) {$", file.read_text()), [f"vicinity::{file.parent.name}"]
                )

    def test_the_lists_of_what_guides_afl_and_what_coverage_counts_name_real_files(self):
        for name in ("afl.allowlist", "coverage.list"):
            patterns = re.findall(r"(?m)^(?:src|source): ?([^=\n]+)", (ROOT / "fuzz" / name).read_text())
            self.assertTrue(patterns, name)
            self.assertEqual([p for p in patterns if not any(fnmatchcase(str(file), p) for file in FILES)], [])

    def test_the_commands_know_no_query_by_its_folder(self):
        headers = [header for file in FILES if folder_of(file) == "cli" for header in included_by(file)]
        self.assertEqual({header.parent.name for header in headers if folder_of(header) == "targets"}, {"hash"})
