"""Reading what the command and the fuzzers report."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

from vicinity_tools.fuzz.command import CaseOptions, read_findings
from vicinity_tools.fuzz.findings import grouped
from vicinity_tools.fuzz.libfuzzer import saved_inputs
from vicinity_tools.fuzz.machine import trouble_in
from vicinity_tools.fuzz.workspace import name_of
from vicinity_tools.process import Trouble


class Findings(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch("sys.argv", ["", "./fuzz"]))

    def entry(self, cause, *names):
        files = [self.folder / name for name in names]
        for file in files:
            file.write_text(file.name)
        fields = {"check": "links", "cause": cause, "subject": "detour", "message": "one\n\x1btwo"}
        return fields | {"count": len(files), "files": list(map(str, files))}

    def test_one_for_each_name_with_its_shortest_input(self):
        entries = [
            self.entry("missing-link", "longer"),
            self.entry("unexplained", "other"),
            self.entry("missing-link", "longest", "a b"),
        ]
        plain, known = grouped(read_findings({"findings": entries}, CaseOptions("detour", timeout=9)))
        self.assertEqual((plain.name, plain.count), ("links", 1))
        self.assertEqual(
            str(known),
            "FINDING links.missing-link (subject detour, 3 cases)\n  one\n  ?two\n"
            f"  file:  '{self.folder}/a b'\n"
            f"  next:  ./fuzz minimise '{self.folder}/a b' --subject detour --timeout 9",
        )

    def test_an_input_that_was_cut_short_is_no_finding(self):
        file = self.folder / f"crash-{name_of(b'whole')}"
        log = f"artifact_prefix='x/'; Test unit written to x/{file.name}\n"
        file.write_bytes(b"whole")
        self.assertEqual(saved_inputs(log, self.folder), [file])
        file.write_bytes(b"")
        self.assertRaises(Trouble, saved_inputs, log, self.folder)

    def test_a_refused_allocation_is_the_inputs_fault_only_over_the_limit(self):
        log = "==1==ERROR: AddressSanitizer: out of memory: allocator is trying to allocate {:#x} bytes\n"
        self.assertIsNotNone(trouble_in(log.format(1 << 20)))
        self.assertIsNone(trouble_in(log.format(1 << 36)))

    def test_the_tally_is_no_complaint(self):
        self.assertIsNone(trouble_in("vicinity: 3 cases, 0 abstained\nSUMMARY: libFuzzer: out-of-memory\n"))
        self.assertEqual(trouble_in("vicinity: 3 cases, 0 abstained\nvicinity: no room\n"), "no room")
