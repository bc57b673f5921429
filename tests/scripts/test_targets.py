"""The table of targets, and the headers of inputs."""

import json
import tempfile
import unittest
from pathlib import Path

from vicinity_tools.process import Trouble
from vicinity_tools.targets import all_targets, read_table

ROW = {"number": 0, "name": "a", "summary": "", "subjects": ["vicinity"], "max_bytes": 512, "property_cases": 1}


def table(*rows):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "targets.json")
        file.write_text(json.dumps(rows))
        return read_table(file)


def target(**fields):
    return table(ROW | fields)[0]


class Table(unittest.TestCase):
    def test_the_projects_own_is_read(self):
        self.assertIn("fuzz_hash", [each.fuzzer for each in all_targets()])

    def test_a_broken_one_is_refused(self):
        for rows in [{"name": "a"}], [ROW, ROW | {"name": "b"}], [ROW, ROW | {"number": 1}], [3]:
            with self.subTest(rows), self.assertRaises(Trouble):
                table(*rows)

    def test_detour_chooses_no_corpus(self):
        self.assertEqual(target(subjects=["vicinity", "detour", "classic"]).corpus_subjects, ("vicinity", "classic"))
        self.assertEqual((target().needs_detour, target(needs_detour=True).needs_detour), (False, True))


class Header(unittest.TestCase):
    def test_the_number_is_one_byte(self):
        for number, byte in (0, b"\x00"), (9, b"\x09"), (10, b"\x0a"), (16, b"\x10"), (255, b"\xff"):
            self.assertEqual(target(number=number).as_input(b"bare"), b"\x89V\x01" + byte + b"bare")

    def test_a_header_of_any_version_is_left(self):
        for content in b"\x89V\x01\x00", b"\x89V\x02\x03choices":
            self.assertEqual(target().as_input(content), content)

    def test_a_text_case_is_only_bytes_to_its_own_reader(self):
        text = b"# why\nvicinity-case 1\n"
        self.assertEqual(target().as_input(text), text)
        self.assertEqual(target(name="case_text").as_input(text), b"\x89V\x01\x00" + text)
