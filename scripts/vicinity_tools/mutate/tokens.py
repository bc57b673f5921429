"""Splits C++ into preprocessing tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<directive> ^[ \t]*\# (?: \\\n | /\*.*?\*/ | [^\n] )* )
    | (?P<space>     \n | [^\S\n]+ )
    | (?P<comment>   // (?: \\\n | [^\n] )* | /\*.*?\*/ )
    | (?P<literal>   (?:u8|[uUL])? (?: R"(?P<fence>[^\s()\\]*)\( .*? \)(?P=fence)"
                                     | " (?: \\. | [^"\\\n] )* " | ' (?: \\. | [^'\\\n] )* ' ) )
    | (?P<number>    \.?\d (?: [eEpP][-+] | '\w | [\w.] )* )
    | (?P<name>      \w+ (?: ::\w+ )* )
    | (?P<operator>  <=> | ->\*? | \+\+ | -- | && | \|\| | (?: << | >> | [-+*/%<>=!&|^] )=? | . )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int


def tokens(source: str) -> Iterator[Token]:
    """Without white space and comments. A directive is one token, and so is a qualified name."""
    for match in _TOKEN.finditer(source):
        if match.lastgroup not in ("space", "comment"):
            yield Token(str(match.lastgroup), match[0], match.start())
