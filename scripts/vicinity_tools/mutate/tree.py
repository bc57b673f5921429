"""One job's copy of the project: building it, and running its programs under limits."""

import os
import resource
import shutil
import signal
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..paths import files_in, read_log, require_room, short_path
from ..process import Trouble, Word, quietly

MEMORY_LIMIT = 4_096_000_000
CCACHE = {"CCACHE_DEPEND": "1", "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime"}


@dataclass(frozen=True)
class Run:
    status: int
    seconds: float
    log: str

    @property
    def ran_out_of_time(self) -> bool:
        return self.status == -signal.SIGXCPU


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Tree:
    def __init__(self, folder: Path, build: str = "build") -> None:
        self.folder = folder
        self.source = folder / "source"
        self.build = folder / build
        self.bin = self.build / "bin"
        self.build_log = folder / "build.log"
        self.run_log = folder / "run.log"

    def copy_sources(self, snapshot: Path) -> None:
        """Writes only the files that differ, so the rest is not rebuilt. This also undoes an interrupted mutant."""
        for copy in files_in(self.source):
            file = snapshot / copy.relative_to(self.source)
            if not file.is_file() or file.read_bytes() != copy.read_bytes():
                copy.unlink()
        for file in files_in(snapshot):
            copy = self.source / file.relative_to(snapshot)
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)

    def configure(self) -> None:
        settings = {
            "CMAKE_CXX_COMPILER": "clang++-19",
            "CMAKE_CXX_COMPILER_LAUNCHER": "ccache" if shutil.which("ccache") else "",
            "CMAKE_BUILD_TYPE": "Mutant",
            "CMAKE_CXX_FLAGS": "-O1 -g0 -D_GLIBCXX_ASSERTIONS",
            "CMAKE_EXE_LINKER_FLAGS": "-fuse-ld=lld" if shutil.which("ld.lld-19") else "",
            "CMAKE_PROJECT_vicinity_INCLUDE": self.source / "tests/mutants/quick_build.cmake",
            "VICINITY_BUILD_FUZZERS": "ON",
            "VICINITY_BUILD_TESTS": "ON",
            "VICINITY_INSTALL": "OFF",
        }
        self.configure_with(*(f"-D{name}={value}" for name, value in settings.items()))

    def with_fast_build(self) -> "Tree":
        """The same sources, built as scripts/fuzz explores with: minutes to compile, and four times as quick to run."""
        fast = Tree(self.folder, "explore")
        fast.configure_with("--preset", "explore", "-DVICINITY_WERROR=OFF")
        return fast

    def configure_with(self, *options: str) -> None:
        if (self.build / "build.ninja").exists():
            return
        if not quietly("cmake", "-S", self.source, "-B", self.build, "-G", "Ninja", *options):
            raise Trouble("cannot configure the copy; scripts/setup installs what it needs")

    def compiles(self, program: str) -> bool:
        """False only if the compiler refuses the code."""
        with self.build_log.open("wb") as log:
            command = ["ninja", "-C", str(self.build), "-j1", program]
            if subprocess.call(command, env={**os.environ, **CCACHE}, stdout=log, stderr=log) == 0:
                return True
        require_room(self.folder)
        said = read_log(self.build_log)
        if "error:" not in said or any(sign in said for sign in ("ninja: error:", "Killed", "No space left")):
            raise Trouble(f"the build broke: see {short_path(self.build_log)}")
        return False

    def compile(self, program: str, complaint: str) -> Path:
        if not self.compiles(program):
            raise Trouble(f"{complaint}: see {short_path(self.build_log)}")
        return self.bin / program

    def run(self, limit: int, *command: Word, env: Mapping[str, str] | None = None) -> Run:
        """The limit and the result are processor time, so that a busy machine does not pass for a hang."""

        def set_limits() -> None:
            for kind, most in (
                (resource.RLIMIT_CORE, 0),
                (resource.RLIMIT_AS, MEMORY_LIMIT),
                (resource.RLIMIT_CPU, limit),
            ):
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))

        before = processor_seconds()
        with self.run_log.open("wb") as log:
            try:
                status = subprocess.run(
                    [str(word) for word in command],
                    env={**os.environ, **(env or {})},
                    cwd=self.folder,
                    stdout=log,
                    stderr=log,
                    preexec_fn=set_limits,
                    timeout=20 * limit,
                ).returncode
            except subprocess.TimeoutExpired:
                status = -signal.SIGXCPU
        require_room(self.folder)
        if status == -signal.SIGKILL:
            raise Trouble(f"{Path(str(command[0])).name} was killed, perhaps for want of memory")
        return Run(status, processor_seconds() - before, read_log(self.run_log))
