"""One fault, as a change to the text of one file."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher


def squeezed(text: str) -> str:
    return re.sub(r"\s", "", text)


@dataclass(frozen=True)
class Mutant:
    name: str
    fault: str
    file: str  # under src/vicinity
    original: str
    start: int
    end: int
    replacement: str
    is_named: bool = False
    first: str = ""  # the stage to run before the others
    fuzzer: str = ""  # the target that must catch it
    subject: str = ""
    replay: bool = False

    @property
    def text(self) -> str:
        return self.original[: self.start] + self.replacement + self.original[self.end :]

    @property
    def fingerprint(self) -> str:
        """Equal for mutants that make the same of their file, however they were described."""
        return squeezed(self.text)

    def changed_lines(self) -> list[str]:
        old, new = self.original.split("\n"), self.text.split("\n")
        return [
            "    " + line.lstrip(" ")
            for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes()
            if change != "equal"
            for line in old[old_start:old_end] + new[new_start:new_end]
        ]
