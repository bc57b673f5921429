"""Turns the inputs that a run died on into findings: one for each check, with its shortest input."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..paths import read_log, short_path
from ..process import shell_words
from .command import CaseOptions, Finding, findings_of
from .engine import Job
from .machine import asked_for_too_much
from .workspace import limits


def finding_for(file: Path, job: Job, programs: Path, options: CaseOptions) -> Finding:
    file.write_bytes(job.target.as_input(file.read_bytes()))
    log = read_log(job.log)
    kind = "oom" if asked_for_too_much(log) else file.name.partition("-")[0]
    # A replay has no limit on memory, and would take all that the machine has.
    if kind != "oom" and (replayed := findings_of(file, options)):
        return replayed[0]

    settings = {"VICINITY_SUBJECT": options.subject, "VICINITY_ACCEPT": ",".join(options.accept)}
    settings["VICINITY_ADAPTER"] = os.environ.get("VICINITY_ADAPTER", "")
    env = [word for name, value in settings.items() if value for word in ("env", f"{name}={value}")]
    lines = [
        *sorted(set(re.findall(r"(?m)^SUMMARY: (.*)", log))),
        f"logs:  {shell_words(job.folder)}",
        f"file:  {shell_words(file)}",
        f"next:  {shell_words(*env, short_path(programs / job.target.fuzzer), *limits(job.target), file)}",
    ]
    details = "\n".join(f"  {line}" for line in lines)
    return Finding(kind, "in the fuzzer but not in a replay", 1, file.stat().st_size, details)


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    by_name: dict[str, list[Finding]] = {}
    for finding in findings:
        by_name.setdefault(finding.name, []).append(finding)
    return [
        replace(min(group, key=lambda each: each.size), count=sum(each.count for each in group))
        for _, group in sorted(by_name.items())
    ]
