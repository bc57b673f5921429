"""The generated mutants: each operator and constant, with the one change that is made to it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .mutant import Mutant
from .tokens import Token, tokens

FOLDERS = ("core", "detour")
# These go into nearly every file of the harness, so that one mutant of theirs would cost a whole build.
LEFT_OUT = {"core/mesh_options.hpp", "core/ref.hpp", "core/result.hpp", "core/tile.hpp", "core/vec3.hpp"}

_SWAPS = [
    *[("<", "<="), (">", ">="), ("==", "!="), ("&&", "||"), ("+", "-"), ("*", "/"), ("<<", ">>"), ("&", "|")],
    *[("+=", "-="), ("|=", "&="), ("std::min", "std::max"), ("true", "false")],
]
CHANGES = dict(_SWAPS) | {b: a for a, b in _SWAPS} | {"%": "/", "^": "|", "*=": "+=", "/=": "*=", "^=": "|="}


def changed(token: Token, source: str) -> str | None:
    if token.kind == "number":
        if source.endswith("alignas(", 0, token.start):
            return None
        is_float = re.search("[pP]" if token.text[:2] in ("0x", "0X") else "[.eE]", token.text)
        return f"({token.text} {'* 2' if is_float and token.text not in ('0.0', '0.0F') else '+ 1'})"
    # clang-format puts spaces round binary operators, and not round pointers or template brackets.
    end = token.start + len(token.text)
    is_binary = source[token.start - 1] == " " and source[end : end + 1] in " \n"
    return CHANGES.get(token.text) if token.kind == "name" or is_binary else None


def rank_of(key: str) -> int:
    """Squaring keeps similar keys apart."""
    rank = 0
    for code in key.encode():
        rank = (rank * rank + 31 * rank + (code if 32 <= code < 127 else 0)) % 67108859
    return rank


def sites_in(file: str, source: str, seed: int) -> Iterator[tuple[int, Mutant]]:
    """A rank depends on the seed and the site's own line, so edits elsewhere keep it."""
    lines = source.split("\n")
    sites_on = Counter[int]()
    for token in tokens(source):
        if (new := changed(token, source)) is None:
            continue
        number = source.count("\n", 0, token.start) + 1
        line = lines[number - 1]
        if re.match(r" *(static_assert|template |requires)", line):
            continue
        sites_on[number] += 1
        rank = rank_of(f"{seed} {sites_on[number]}{file}{line.replace(' ', '')}")
        column = token.start - source.rfind("\n", 0, token.start)
        name, end = f"{file}:{number}:{column}", token.start + len(token.text)
        yield rank, Mutant(name, f"{new} for {token.text}", file, source, token.start, end, new)


def generate(library: Path, seed: int) -> list[Mutant]:
    """Every generated mutant, in the order of sampling."""
    files = {str(path.relative_to(library)) for folder in FOLDERS for path in (library / folder).rglob("*.[ch]pp")}
    ranked = [site for file in files - LEFT_OUT for site in sites_in(file, (library / file).read_text(), seed)]
    return [mutant for _, mutant in sorted(ranked, key=lambda site: (site[0], site[1].name))]
