"""What scripts/fuzz coverage replays."""

import re
import unittest

from vicinity_tools.fuzz.coverage import folders_by_subject
from vicinity_tools.fuzz.workspace import TRACKED
from vicinity_tools.targets import target_named


class Regressions(unittest.TestCase):
    def test_they_go_to_the_subjects_that_answer_all_their_queries(self):
        folder = TRACKED / "regressions"
        targets = {target_named(re.search(r"(?m)^target (\w+)", case.read_text())[1]) for case in folder.glob("*.case")}
        queries = [set(target.corpus_subjects) for target in targets if "drop-in" in target.subjects]
        given = {subject for subject, folders in folders_by_subject().items() if folder in folders}
        self.assertEqual(given, set.intersection(*queries))
