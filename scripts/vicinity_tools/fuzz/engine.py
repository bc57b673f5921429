"""What a run asks of a fuzzing engine."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..targets import Target


@dataclass(frozen=True)
class Job:
    """One process, fuzzing one target."""

    target: Target
    number: int
    folder: Path  # shared by the target's jobs
    corpora: Sequence[Path]  # new inputs go to the first
    seconds: int
    seed: int | None
    runs: int | None = None  # in place of the seconds

    @property
    def log(self) -> Path:
        return self.folder / f"{self.number}.log"

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    def start(self, command: Sequence[object], env: Mapping[str, str]) -> subprocess.Popen[bytes]:
        # With no subject named, a target that only Detour has would stop at once on stock's known faults.
        if self.target.subjects == ("detour",) and not (env.get("VICINITY_SUBJECT") or env.get("VICINITY_ACCEPT")):
            env = {**env, "VICINITY_ACCEPT": "known"}
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [str(word) for word in command],
                env={**env, "VICINITY_FINDINGS": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )


class Engine(Protocol):
    programs: Path  # the folder of the fuzzers that repeat what a replay does not

    def prepare(self, targets: Sequence[Target]) -> list[Target]:
        """Builds the command and the fuzzers. Returns the targets that have one."""

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        """Starts the job's fuzzer."""

    def stop(self, job: Job, process: subprocess.Popen[bytes]) -> None:
        """Asks it to end cleanly, so that its corpus and its figures are whole."""

    def collect(self, job: Job) -> list[Path]:
        """Once it has ended: the inputs that it failed on, each named KIND-HASH."""

    def figures(self, job: Job) -> tuple[int, int]:
        """The runs, and the edges reached."""
