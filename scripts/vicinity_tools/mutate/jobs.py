"""Shares mutants out among jobs, each a process with a copy of the project."""

import fcntl
import multiprocessing
import os
import shutil
import signal
import sys
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import partial

from ..paths import ROOT, short_path
from ..process import Trouble, exit_with, say
from .judge import Judge
from .mutant import Mutant
from .results import append_result, latest_results
from .tree import Tree

WORK = ROOT / "build/mutate"
SNAPSHOT = WORK / "snapshot"
RESULTS = WORK / "results.tsv"


def by_file(mutants: Iterable[Mutant]) -> list[Mutant]:
    """With the mutants of one file together, which saves rebuilding it in between."""
    return sorted(mutants, key=lambda mutant: mutant.file)


def take_snapshot() -> None:
    """Locks the work folder and copies the project, so that the checkout can be edited during a run."""
    WORK.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(WORK / "lock", os.O_WRONLY | os.O_CREAT, 0o666), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Trouble(f"another run is using {short_path(WORK)}") from None
    shutil.rmtree(SNAPSHOT, ignore_errors=True)
    SNAPSHOT.mkdir()
    for path in ROOT.glob("[!.]*"):
        if path.is_file():
            shutil.copy(path, SNAPSHOT)
        elif path.name != "build" and not (path / "CMakeCache.txt").exists():
            shutil.copytree(path, SNAPSHOT / path.name)


@dataclass(frozen=True)
class Jobs:
    count: int
    scale: str
    equivalent: Set[str]

    def work(self, number: int, mutants: Sequence[Mutant]) -> int:
        tree = Tree(WORK / str(number))
        tree.copy_sources(SNAPSHOT)
        tree.configure()
        judge = Judge(tree, self.scale, self.equivalent)
        judge.check_unmutated(mutants)
        for mutant in mutants:
            result = judge.judge(mutant)
            append_result(RESULTS, result)
            sys.stdout.write(f"{result}\n")  # in one piece, since the jobs share the stream
        return 0

    def run(self, mutants: Sequence[Mutant]) -> None:
        settled = {name for name, result in latest_results(RESULTS).items() if result.is_settled}
        waiting = by_file(mutant for mutant in mutants if mutant.name not in settled)
        if not waiting:
            return
        say(f"Checking the unmutated copy, then {len(waiting)} mutants")
        # Daemons are terminated when this process exits, and then end what they are running.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(130))
        processes = [
            multiprocessing.get_context("fork").Process(
                target=exit_with, args=[partial(self.work, job + 1, waiting[job :: self.count])], daemon=True
            )
            for job in range(min(self.count, len(waiting)))
        ]
        for process in processes:
            process.start()
        for process in processes:
            process.join()
        if any(process.exitcode for process in processes):
            sys.exit(2)

    def run_sample(self, sites: Sequence[Mutant], size: int) -> Sequence[Mutant]:
        """Draws more for those that do not compile. Returns all that were drawn."""
        count, missing = 0, size
        while drawn := sites[count : count + missing]:
            self.run(drawn)
            results = latest_results(RESULTS)
            count += len(drawn)
            missing = sum(results[mutant.name].verdict == "uncompiled" for mutant in drawn)
        return sites[:count]
