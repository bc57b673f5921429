"""libFuzzer as the engine of a run. Its jobs share what they find through the corpus folder."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..paths import read_log
from ..process import Trouble
from ..targets import Target
from .engine import Job
from .workspace import BIN, built, fuzzers_of, limits, name_of, prepare


def saved_inputs(log: str, artifacts: Path) -> list[Path]:
    """The failing inputs that libFuzzer says it wrote, which it says even if it could not."""
    files = []
    for name in re.findall(r"(?m)Test unit written to .*\b((?:crash|timeout|oom|leak)-[0-9a-f]{40})$", log):
        file = artifacts / name
        if not file.is_file() or not name.endswith(name_of(file.read_bytes())):
            raise Trouble(f"the fuzzer could not write {file}")
        files.append(file)
    return files


class LibFuzzer:
    def prepare(self, targets: Sequence[Target]) -> list[Target]:
        prepare("vicinity", *fuzzers_of(targets))
        return built(targets, BIN)

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        command = [
            BIN / job.target.fuzzer,
            *limits(job.target),
            "-len_control=0",
            # Large meshes reach the most, and would take all the time if quick inputs were not favoured.
            "-entropic_scale_per_exec_time=1",
            "-print_funcs=0",
            f"-max_total_time={job.seconds}",
            "-print_final_stats=1",
            f"-stop_file={job.folder / 'stop'}",
            f"-artifact_prefix={job.artifacts}/",
            *([f"-dict={job.target.dictionary}"] if job.target.dictionary else []),
            *([f"-seed={job.seed}"] if job.seed else []),
            *job.corpora,
        ]
        # Where memory was allocated is left for `repro` to say. With fewer than 2 frames, no leak is reported.
        return job.start(command, {**os.environ, "ASAN_OPTIONS": "malloc_context_size=2:" + os.environ["ASAN_OPTIONS"]})

    def stop(self, job: Job, process: subprocess.Popen[bytes]) -> None:
        (job.folder / "stop").write_text("stop\n")

    def collect(self, job: Job) -> list[Path]:
        return saved_inputs(read_log(job.log), job.artifacts)

    def figures(self, job: Job) -> tuple[int, int]:
        log = read_log(job.log)
        runs = re.findall(r"(?m)^stat::number_of_executed_units: +(\d+)", log)
        edges = re.findall(r"(?m)^#\d+\s+\w+\s+cov: (\d+)", log)
        return sum(map(int, runs)), max(map(int, edges), default=0)
