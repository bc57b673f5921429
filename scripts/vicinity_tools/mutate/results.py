"""The file of results, with a line for each time that a mutant was judged."""

from pathlib import Path
from typing import NamedTuple


class Result(NamedTuple):
    name: str
    verdict: str
    test: str = "-"
    check: str = "-"
    seconds: str = "0.00"  # of all the stages that ran
    fuzzed: str = "-"  # the check that failed in the fuzzer
    fuzzer_seconds: str = "-"
    replay: str = "-"

    @property
    def is_settled(self) -> bool:
        return self.verdict in ("caught", "equivalent", "uncompiled")

    def __str__(self) -> str:
        line = f"{self.verdict:<10} {self.name:<42}"
        if (self.test, self.check) != ("-", "-"):
            line += f" {self.test} ({self.check}) {self.seconds} s"
        if self.fuzzed != "-":
            line += f"; fuzzer: {self.fuzzed} {self.fuzzer_seconds} s"
        return line if self.replay == "-" else f"{line}, {self.replay}"


def append_result(file: Path, result: Result) -> None:
    with file.open("a") as results:
        results.write("\t".join(result) + "\n")


def latest_results(file: Path) -> dict[str, Result]:
    rows = (line.split("\t") for line in file.read_text().splitlines())
    return {row[0]: Result(*row) for row in rows if len(row) == len(Result._fields)}
