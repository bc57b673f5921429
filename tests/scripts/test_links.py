"""Every link between the pages leads to a file, and to a heading in it."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_lead_somewhere(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "samples/README.md"]
        links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))]
        self.assertGreater(len(links), 100)
        for page, link in links:
            with self.subTest(page=page.name, link=link):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors_of(target))
