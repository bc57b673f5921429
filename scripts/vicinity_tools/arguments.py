"""Command lines. argparse would take abbreviations, and has its own words for mistakes."""

import re
from collections.abc import Sequence

from .process import Trouble

# What an option's value must match, and the complaint if it does not.
Kind = tuple[str, str] | None
FLAG = None
TEXT = (r"(?s).+", "a value")
COUNT = (r"[1-9][0-9]{0,8}", "a whole number from 1 to 999999999, not '{}'")
POSITIVE = (r"(?=.*[1-9])[0-9]*\.?[0-9]+", "a positive number, not '{}'")


class Arguments:
    def __init__(self, words: Sequence[str], command: str = "", /, **kinds: Kind) -> None:
        self.operands: list[str] = []
        self.values: dict[str, list[str]] = {name: [] for name in kinds}
        rest = iter(words)
        for word in rest:
            name = word.removeprefix("--")
            if not word.startswith("-"):
                self.operands.append(word)
            elif name not in kinds:
                raise Trouble(f"{command and command + ' has '}no option '{word}'; see --help")
            elif kind := kinds[name]:
                value = next(rest, "")
                if not re.fullmatch(kind[0], value):
                    raise Trouble(f"{word} needs {kind[1].format(value)}")
                self.values[name].append(value)
            else:
                self.values[name].append(word)

    def has(self, name: str) -> bool:
        return bool(self.values[name])

    def text(self, name: str, default: str = "") -> str:
        return self.values[name][-1] if self.has(name) else default

    def count(self, name: str, default: int) -> int:
        return int(self.text(name, str(default)))
