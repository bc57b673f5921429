"""libFuzzer as the engine of a run. Its jobs share what they find through the corpus folder."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..build import make
from ..paths import files_in, read_log
from ..process import Trouble
from ..targets import Target
from .engine import Job
from .workspace import BIN, EXPLORE_BIN, built, fuzzers_of, import_input, limits, name_of, prepare

# Large meshes reach the most, and would take all the time if quick inputs were not favoured.
SEARCH_FLAGS = ["-len_control=0", "-entropic_scale_per_exec_time=1", "-print_funcs=0"]
# Counting how often each edge is taken rewards ever larger worlds.
EXPLORE_FLAGS = [*SEARCH_FLAGS, "-use_counters=0"]
# A world is thousands of small allocations, all freed at once.
EXPLORE_ENV = {
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=4096:glibc.malloc.mxfast=0:glibc.malloc.trim_threshold=100000000"
}


def saved_inputs(log: str, artifacts: Path) -> list[Path]:
    """The failing inputs that libFuzzer says it wrote, which it says even if it could not."""
    files = []
    for name in re.findall(r"(?m)Test unit written to .*\b((?:crash|timeout|oom|leak)-[0-9a-f]{40})$", log):
        file = artifacts / name
        if not file.is_file() or not name.endswith(name_of(file.read_bytes())):
            raise Trouble(f"the fuzzer could not write {file}")
        files.append(file)
    return files


def command_for(job: Job, programs: Path) -> list[object]:
    return [
        programs / job.target.fuzzer,
        *limits(job.target),
        f"-runs={job.runs}" if job.runs else f"-max_total_time={job.seconds}",
        "-print_final_stats=1",
        f"-stop_file={job.folder / 'stop'}",
        f"-artifact_prefix={job.artifacts}/",
        *([f"-dict={job.target.dictionary}"] if job.target.dictionary else []),
        *([f"-seed={job.seed}"] if job.seed else []),
    ]


class LibFuzzer:
    programs = BIN

    def prepare(self, targets: Sequence[Target]) -> list[Target]:
        prepare("vicinity", *fuzzers_of(targets))
        return built(targets, BIN)

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        # Where memory was allocated is left for `repro` to say. With fewer than 2 frames, no leak is reported.
        env = {"ASAN_OPTIONS": "malloc_context_size=2:" + os.environ["ASAN_OPTIONS"]}
        return job.start([*command_for(job, self.programs), *SEARCH_FLAGS, *job.corpora], os.environ | env)

    def stop(self, job: Job, process: subprocess.Popen[bytes]) -> None:
        (job.folder / "stop").write_text("stop\n")

    def collect(self, job: Job) -> list[Path]:
        return saved_inputs(read_log(job.log), job.artifacts)

    def figures(self, job: Job) -> tuple[int, int]:
        log = read_log(job.log)
        runs = re.findall(r"(?m)^stat::number_of_executed_units: +(\d+)", log)
        edges = re.findall(r"(?m)^#\d+\s+\w+\s+cov: (\d+)", log)
        return sum(map(int, runs)), max(map(int, edges), default=0)


class Explorer(LibFuzzer):
    """The same fuzzers without sanitizers. What they keep joins the corpus, for the sanitised ones to judge."""

    programs = EXPLORE_BIN

    def prepare(self, targets: Sequence[Target]) -> list[Target]:
        # In a parser, memory errors are the likeliest faults.
        worlds = [target for target in targets if target.property_cases > 0]
        if os.environ.get("VICINITY_EXPLORE_BIN"):
            return built(worlds, self.programs)
        if not worlds or os.environ.get("VICINITY_FUZZ_BIN"):
            return []
        make("explore", *(target.fuzzer for target in worlds))
        return worlds

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        # In the corpus itself, it would replace inputs that are kept for their counts.
        (job.folder / "kept").mkdir(exist_ok=True)
        command = [*command_for(job, self.programs), *EXPLORE_FLAGS, job.folder / "kept", *job.corpora]
        return job.start(command, os.environ | EXPLORE_ENV)

    def collect(self, job: Job) -> list[Path]:
        for file in files_in(job.folder / "kept"):
            import_input(job.target, file, job.corpora[0])
        return super().collect(job)
