"""Calls the vicinity command on a case."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..process import Trouble, Word, capture, ending, script, shell_words
from .machine import trouble_in
from .workspace import BIN, INPUT_SECONDS


@dataclass(frozen=True)
class CaseOptions:
    subject: str = ""
    target: str = ""
    accept: Sequence[str] = ()
    timeout: int = INPUT_SECONDS
    detour: Sequence[str] = ()  # for next commands; programs are told by the environment

    def words(self) -> list[str]:
        pairs = [("--subject", self.subject), ("--target", self.target), *(("--accept", each) for each in self.accept)]
        return [word for pair in pairs if pair[1] for word in pair] + ["--timeout", str(self.timeout)]

    def next_line(self, *command: Word) -> str:
        words = self.words()[:-2] if self.timeout == INPUT_SECONDS else self.words()
        return f"  next:  {shell_words(script(), *command, *words, *self.detour)}"


@dataclass(frozen=True)
class Finding:
    name: str
    where: str
    count: int
    size: int  # of the shortest input, which the details are about
    details: str

    def __str__(self) -> str:
        text = f"FINDING {self.name} ({self.where}, {counted_cases(self.count)})\n{self.details}"
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", "?", text)


def counted_cases(count: int) -> str:
    return f"{count} case{'' if count == 1 else 's'}"


def vicinity(*words: Word, keep_stderr: bool = True) -> subprocess.CompletedProcess[str]:
    """Its exit code is 0, 1 or 2. A sanitizer's report on the command itself counts as 1."""
    done = capture(BIN / "vicinity", *words, stderr=subprocess.PIPE if keep_stderr else None)
    done.stderr = done.stderr or ""
    if done.returncode in (0, 2) or (done.returncode == 1 and done.stdout):
        return done
    trouble = trouble_in(done.stderr)
    if trouble or "SUMMARY: " not in done.stderr:
        raise Trouble(trouble or f"vicinity ended with {ending(done.returncode)}\n{done.stderr}".rstrip())
    done.returncode = 1
    return done


def output_of(*words: Word) -> str:
    """If the command fails, so does the script, in the command's words."""
    done = vicinity(*words)
    sys.stderr.write(done.stderr)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


def finding_name(entry: dict[str, Any]) -> str:
    """The check, and the cause if it is one of stock Detour's."""
    return str(entry["check"]) + ("" if entry["cause"] in ("crash", "unexplained") else f".{entry['cause']}")


def read_findings(report: dict[str, Any], options: CaseOptions) -> list[Finding]:
    findings = []
    for entry in report["findings"]:
        # JSON cannot hold a name that is not UTF-8, so such a file seems to be missing.
        size, file = min((os.path.getsize(file) if os.path.exists(file) else 0, file) for file in entry["files"])
        lines = [f"  {line}" for line in entry["message"].split("\n")]
        lines += [f"  at fault: {entry['function']}"] if entry.get("function") else []
        lines += [f"  file:  {shell_words(file)}", options.next_line("minimise", file)]
        findings.append(
            Finding(finding_name(entry), f"subject {entry['subject']}", entry["count"], size, "\n".join(lines))
        )
    return findings


def tally(report: dict[str, Any]) -> str:
    parts = [f"{counted_cases(report['cases'])}: {report['failed']} failed"]
    if report["accepted"]:
        parts.append(f"{report['accepted']} with accepted causes")
    if report["errors"]:
        parts.append(f"{len(report['errors'])} more could not be run")
    return f"{', '.join(parts)}; the oracles abstained in {report['abstained']}"


def findings_of(file: Word, options: CaseOptions) -> list[Finding]:
    done = vicinity("replay", "--json", *options.words(), file)
    if done.returncode == 2:
        raise Trouble(done.stderr.removeprefix("vicinity: ").rstrip())
    return read_findings(json.loads(done.stdout), options) if done.stdout else []
