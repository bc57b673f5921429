"""The table of targets, and the form of their inputs."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .paths import ROOT
from .process import Trouble

MAGIC = b"\x89V"


@dataclass(frozen=True)
class Target:
    number: int
    name: str
    summary: str
    subjects: tuple[str, ...]
    max_bytes: int
    property_cases: int
    needs_detour: bool = False

    @property
    def fuzzer(self) -> str:
        return f"fuzz_{self.name}"

    @property
    def corpus_subjects(self) -> tuple[str, ...]:
        """Those that a corpus is chosen for and measured on."""
        return tuple(subject for subject in self.subjects if subject != "detour") or self.subjects

    @property
    def dictionary(self) -> Path | None:
        file = ROOT / "fuzz" / f"{self.name}.dict"
        return file if file.is_file() else None

    def as_input(self, content: bytes) -> bytes:
        """Behind a header, unless it already says what it is for. Bare bytes always mean version 1."""
        # To the reader of text cases, a text case is only bytes.
        if has_header(content) or (is_text_case(content) and self.name != "case_text"):
            return content
        return MAGIC + bytes([1, self.number]) + content


def has_header(content: bytes) -> bool:
    return content.startswith(MAGIC) and len(content) >= 4


def is_text_case(content: bytes) -> bool:
    return not has_header(content) and bool(re.search(rb"(?m)^(\xef\xbb\xbf)?[^\S\n]*vicinity-case", content))


def read_table(file: Path) -> list[Target]:
    try:
        targets = [
            Target(
                row["number"],
                row["name"],
                row["summary"],
                tuple(row["subjects"]),
                row["max_bytes"],
                row["property_cases"],
                row.get("needs_detour", False),
            )
            for row in json.loads(file.read_bytes())
        ]
    except KeyError as error:
        raise Trouble(f"{file.name}: a row has no {error}") from error
    except (ValueError, TypeError) as error:
        raise Trouble(f"{file.name}: {error}") from error
    if not len(targets) == len({each.name for each in targets}) == len({each.number for each in targets}):
        raise Trouble(f"{file.name}: two rows have one name or one number")
    return targets


@cache
def all_targets() -> list[Target]:
    return read_table(ROOT / "src/harness/targets/targets.json")


def target_names() -> str:
    return " ".join(target.name for target in all_targets())


def target_named(name: str) -> Target:
    for target in all_targets():
        if target.name == name:
            return target
    raise Trouble(f"no target '{name}'; there are: {target_names()}")


def choose_targets(names: Sequence[str]) -> list[Target]:
    chosen = dict.fromkeys(target_named(name) for name in names if name != "all")
    return all_targets() if "all" in names else list(chosen)
