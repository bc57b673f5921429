"""scripts/fuzz run."""

import os
import re
import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..arguments import COUNT, FLAG, TEXT, Arguments
from ..paths import ROOT, files_in, read_log, require_room
from ..process import CORES, Trouble, ending, shell_words
from ..targets import Target, choose_targets, target_names
from .afl import Afl
from .command import CaseOptions, Finding, findings_of
from .detour import DETOUR_OPTIONS, choose_detour
from .engine import Engine, Job
from .findings import finding_for, grouped
from .libfuzzer import Explorer, LibFuzzer
from .machine import trouble_in
from .workspace import GROWN, TRACKED, count_inputs, import_input, new_folder

ENGINES: dict[str, Engine] = {"libfuzzer": LibFuzzer(), "afl": Afl()}
EXPLORER = Explorer()
# In a shorter run, it would not repay its build.
LEAST_SECONDS_TO_EXPLORE = 20
ROW = "{:<14} {:>10} {:>8} {:>7} {:>7} {:>16}  {}"


def defer_interrupts() -> None:
    """Ctrl-C stays pending, here and in every child, until the run can end with nothing lost."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    for other in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(other) != signal.SIG_IGN:
            signal.signal(other, lambda *_: signal.raise_signal(signal.SIGINT))


def interrupted() -> bool:
    return signal.SIGINT in signal.sigpending()


Stage = tuple[Engine, list[Job]]


def stages_for(target: Target, folder: Path, given: Arguments, engine: Engine, explores: bool) -> list[Stage]:
    # Counted runs leave out the grown corpus, or each would take longer than the last.
    corpora = [folder / "corpus"] if given.has("empty") or given.has("times") else [GROWN / target.name]
    if not given.has("empty") and (TRACKED / target.name).is_dir():
        corpora.append(TRACKED / target.name)
    seconds, seed = given.count("seconds", 60), given.count("seed", 0)
    runs = (given.count("times", 0) + 1) * max(count_inputs(*corpora), 100) if given.has("times") else None

    def jobs(within: Path, share: int) -> list[Job]:
        numbers = range(given.count("jobs", 1))
        return [
            Job(target, number, within, corpora, share, seed + number if seed else None, runs) for number in numbers
        ]

    if not explores:
        return [(engine, jobs(folder, seconds))]
    return [(EXPLORER, jobs(folder / "explore", seconds - seconds // 4)), (engine, jobs(folder, seconds // 4))]


def work(engine: Engine, jobs: Sequence[Job]) -> list[int]:
    """Runs the jobs until their time is up or one fails. Returns their exit codes."""
    written = jobs[0].artifacts, jobs[0].corpora[0]
    for folder in written:
        folder.mkdir(parents=True, exist_ok=True)
    require_room(*written)
    processes = []
    try:
        for job in jobs:
            processes.append(engine.start(job))
        while None in (codes := [process.poll() for process in processes]) and not (any(codes) or interrupted()):
            time.sleep(0.05)
        for job, process in zip(jobs, processes, strict=True):
            if process.poll() is None:
                engine.stop(job, process)
        statuses = [process.wait() for process in processes]
    finally:
        for process in processes:
            process.kill()
    require_room(*written)
    return statuses


def judge(engine: Engine, jobs: Sequence[Job], statuses: Sequence[int], options: CaseOptions) -> Iterator[Finding]:
    """Yields what the jobs found. Then raises Trouble, if one of them ended for another reason."""
    failing: dict[Path, Job] = {}
    troubles = []
    for job, status in zip(jobs, statuses, strict=True):
        files, log = engine.collect(job), read_log(job.log)
        reason = trouble_in(log) if status else None
        if status and not (reason or files or interrupted()):
            reason = "\n  ".join([f"it ended with {ending(status)}, and left no input", *log.splitlines()[-10:]])
        if reason:
            troubles.append(f"{job.target.fuzzer} could not go on: {reason}\n  log:   {shell_words(job.log)}")
        else:
            failing |= dict.fromkeys(files, job)
    for file in sorted(failing):
        yield finding_for(file, failing[file], engine.programs, options)
    if troubles:
        raise Trouble(troubles[0])


def print_row(stages: Sequence[Stage], seconds: float, findings: Sequence[Finding]) -> None:
    jobs = [job for _, its_jobs in stages for job in its_jobs]
    figures = [[engine.figures(job) for job in its_jobs] for engine, its_jobs in stages]
    # Each build has its own edges.
    runs, edges = sum(runs for stage in figures for runs, _ in stage), max(edges for _, edges in figures[-1])
    tallies = re.findall(r"(?m)^vicinity: (\d+) cases, (\d+) ", "\n".join(read_log(job.log) for job in jobs))
    cases, abstained = (sum(int(tally[column]) for tally in tallies) for column in (0, 1))
    share = f"{abstained} ({abstained / cases:.2%})" if cases else "-"
    names = " ".join(dict.fromkeys(finding.name for finding in findings)) or "none"
    rate = int(runs / max(seconds, 1))
    corpus = count_inputs(*jobs[0].corpora[1 if jobs[0].runs else 0 :])
    print(ROW.format(jobs[0].target.name, runs, rate, edges or "-", corpus, share, names))


def run(words: Sequence[str]) -> int:
    given = Arguments(
        words,
        "run",
        seconds=COUNT,
        times=COUNT,
        jobs=COUNT,
        seed=COUNT,
        engine=TEXT,
        subject=TEXT,
        accept=TEXT,
        empty=FLAG,
        sanitised=FLAG,
        **DETOUR_OPTIONS,
    )
    if not given.operands:
        raise Trouble(f"run needs 'all', or some of: {target_names()}")
    if given.count("jobs", 1) > 4 * CORES:
        raise Trouble(f"--jobs {given.text('jobs')} is too many for {CORES} cores: inputs would time out")
    if given.text("engine", "libfuzzer") not in ENGINES:
        raise Trouble(f"no engine '{given.text('engine')}'; there are: {' '.join(ENGINES)}")
    engine = ENGINES[given.text("engine", "libfuzzer")]
    if given.has("detour") and not isinstance(engine, LibFuzzer):
        raise Trouble("only libFuzzer can be guided by the Detour that --detour builds")
    if given.has("times") and (given.has("seconds") or not isinstance(engine, LibFuzzer)):
        raise Trouble("--times takes the place of --seconds, and needs libFuzzer")
    detour = choose_detour(given)
    subject = given.text("subject", "detour" if detour else os.environ.get("VICINITY_SUBJECT", ""))
    accept = ",".join(given.values["accept"]) or os.environ.get("VICINITY_ACCEPT", "")
    os.environ.update(VICINITY_SUBJECT=subject, VICINITY_ACCEPT=accept)
    options = CaseOptions(subject, accept=[accept], detour=detour)

    targets = engine.prepare(choose_targets(given.operands))
    if subject and "all" in given.operands:
        targets = [target for target in targets if subject in target.subjects] or targets
    is_long = not given.has("times") and given.count("seconds", 60) >= LEAST_SECONDS_TO_EXPLORE
    explores = is_long and isinstance(engine, LibFuzzer) and not given.has("sanitised") and not detour
    explored = EXPLORER.prepare(targets) if explores else []
    # The choices are the program's to know, and it names them if one is wrong.
    findings_of(ROOT / "fuzz/smallest.case", options)
    folder = new_folder("runs")
    defer_interrupts()
    length = f"{given.text('times')} times the corpus" if given.has("times") else f"{given.count('seconds', 60)} s"
    print(f"Fuzzing for {length} a target. Logs: {folder}")
    print(ROW.format("target", "runs", "runs/s", "edges", "corpus", "abstained", "findings"))
    findings: list[Finding] = []

    def fuzz(target: Target) -> tuple[list[Stage], float, list[Finding]]:
        done: list[Stage] = []
        found: list[Finding] = []
        seconds = 0.0
        for stage in stages_for(target, folder / target.name, given, engine, target in explored):
            if found or interrupted():
                break
            started = time.monotonic()
            statuses = work(*stage)
            seconds += time.monotonic() - started
            done.append(stage)
            for finding in judge(*stage, statuses, options):
                found.append(finding)
                findings.append(finding)
        if given.has("times") and not given.has("empty"):
            (GROWN / target.name).mkdir(parents=True, exist_ok=True)
            for file in files_in(folder / target.name / "corpus"):
                import_input(target, file, GROWN / target.name)
        return done, seconds, found

    try:
        with ThreadPoolExecutor(max(1, CORES // given.count("jobs", 1))) as pool:
            for done, seconds, found in pool.map(fuzz, targets) if given.has("times") else map(fuzz, targets):
                if done:
                    print_row(done, seconds, found)
    finally:
        # Trouble must not hide what was found before it.
        for finding in grouped(findings):
            print(f"\n{finding}")
    if findings:
        return 1
    if interrupted():
        print("\nInterrupted, with no findings. The corpus is saved.")
        return 130
    print("\nNo findings.")
    return 0
