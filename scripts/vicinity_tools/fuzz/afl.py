"""AFL++ as the engine of a run. Its findings are judged by the sanitize build, like any others."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..build import make, setup
from ..paths import ROOT, files_in, read_log
from ..targets import Target
from .engine import Job
from .workspace import BIN, INPUT_SECONDS, built, fuzzers_of, import_input, prepare

AFL_BIN = ROOT / "build/afl/bin"

# It would otherwise have the machine's settings changed for speed.
SWITCHES = "NO_UI NO_AFFINITY SKIP_CPUFREQ I_DONT_CARE_ABOUT_MISSING_CRASHES BENCH_UNTIL_CRASH FAST_CAL"


def seeds_of(job: Job) -> Path:
    return job.folder / f"seeds-{job.number}"


def output_of(job: Job) -> Path:
    return job.folder / "afl" / str(job.number)


class Afl:
    programs = BIN

    def prepare(self, targets: Sequence[Target]) -> list[Target]:
        setup("afl")
        prepare("vicinity")
        # Its compiler takes the list from the environment, which a compiler cache does not see.
        env = {
            "AFL_LLVM_ALLOWLIST": str(ROOT / "fuzz/afl.allowlist"),
            "AFL_QUIET": "1",
            "CMAKE_CXX_COMPILER_LAUNCHER": "",
        }
        make("afl", *fuzzers_of(targets), env=env)
        return built(targets, AFL_BIN)

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        seeds = seeds_of(job)
        seeds.mkdir()
        (seeds / "empty").write_bytes(job.target.as_input(b""))
        for corpus in job.corpora:
            for file in files_in(corpus):
                shutil.copyfile(file, seeds / file.name)
        command = [
            *("afl-fuzz", "-i", seeds, "-o", job.folder / "afl", "-S" if job.number else "-M", job.number),
            *("-V", job.seconds, "-t", INPUT_SECONDS * 1000, "-G", job.target.max_bytes),
            *(["-x", job.target.dictionary] if job.target.dictionary else []),
            *(["-s", job.seed] if job.seed else []),
            *("--", AFL_BIN / job.target.fuzzer),
        ]
        # It wants sanitizer options of its own.
        env = {name: value for name, value in os.environ.items() if name not in ("ASAN_OPTIONS", "UBSAN_OPTIONS")}
        return job.start(command, env | {f"AFL_{switch}": "1" for switch in SWITCHES.split()})

    def stop(self, job: Job, process: subprocess.Popen[bytes]) -> None:
        process.terminate()

    def collect(self, job: Job) -> list[Path]:
        output = output_of(job)
        for file in output.glob("queue/id:*,src:*"):
            import_input(job.target, file, job.corpora[0])
        # It passes over a seed that fails, with only a warning.
        seeds = re.findall(r"Test case '[^']*orig:([^']*)' results in a (?:crash|timeout)", read_log(job.log))
        crashes = [*output.glob("crashes/id:*"), *(seeds_of(job) / name for name in seeds)]
        failing = [import_input(job.target, file, job.artifacts, "crash-") for file in crashes]
        failing += [import_input(job.target, file, job.artifacts, "timeout-") for file in output.glob("hangs/id:*")]
        shutil.rmtree(seeds_of(job))
        return failing

    def figures(self, job: Job) -> tuple[int, int]:
        file = output_of(job) / "fuzzer_stats"
        stats = dict(re.findall(r"(?m)^(\w+) *: (\d+)$", read_log(file) if file.exists() else ""))
        return int(stats.get("execs_done", 0)), int(stats.get("edges_found", 0))
