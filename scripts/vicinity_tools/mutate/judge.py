"""Runs the checks on a mutant."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence, Set

from ..fuzz.command import finding_name
from ..fuzz.libfuzzer import EXPLORE_ENV, EXPLORE_FLAGS
from ..paths import short_path
from ..process import Trouble, quietly
from ..targets import target_named
from .mutant import Mutant
from .results import Result
from .stages import STAGES, Stage, fits, stages, stages_for
from .tree import Run, Tree

FUZZER_SECONDS = 60


def finding_in(log: str) -> str:
    found = re.search(r"(?m)^FINDING (\S+)", log)
    return found[1] if found else ""


def what_caught(run: Run) -> tuple[str, str]:
    """The test, and the check."""
    # Tests that are skipped after a failure are announced too, and a crash has no verdict.
    before, failed, _ = run.log.partition("[  FAILED  ]")
    started = re.findall(r"(?m)^\[ RUN +\] (\S+)", before)
    otherwise = "hang" if run.ran_out_of_time else "assertion" if failed else "crash"
    return started[-1] if started else "-", finding_in(run.log) or otherwise


class Judge:
    def __init__(self, tree: Tree, scale: str, equivalent: Set[str]) -> None:
        self.tree = tree
        self.scale = scale
        self.equivalent = equivalent
        self.unmutated = tree.folder / "unmutated"
        self.limits: dict[str, int] = {}

    def run_stage(self, stage: Stage, limit: int) -> Run:
        options = f"--gtest_filter={stage.filter}", "--gtest_fail_fast", "--gtest_color=no"
        env = {"VICINITY_SEED": "1", "VICINITY_SCALE": self.scale, "VICINITY_NO_SHRINK": "1"}
        return self.tree.run(limit, self.tree.bin / stage.program, *options, env=env)

    def unmutated_seconds(self, name: str) -> float:
        """A program that has passed is not rerun."""
        stage = stages()[name]
        program = self.tree.compile(stage.program, "the unmutated copy does not build")
        key = hashlib.sha1(stage.filter.encode() + program.read_bytes()).hexdigest()
        passed = self.tree.folder / "passed" / f"{name}-{self.scale}-{key}"
        if not passed.exists() or not passed.stat().st_size:
            run = self.run_stage(stage, 3600)
            if run.status != 0:
                raise Trouble(f"the unmutated copy fails: see {short_path(self.tree.run_log)}")
            tests = re.findall(r"(?m)\[ +OK \] (\S+)", run.log)
            for pattern in stage.filter.split(":"):
                if not any(fits(test, pattern) for test in tests):
                    raise Trouble(f"stage {name}: {stage.program} runs no test that matches {pattern}")
            passed.parent.mkdir(exist_ok=True)
            passed.write_text(f"{run.seconds:.2f}\n")
        return float(passed.read_text())

    def check_unmutated(self, mutants: Sequence[Mutant]) -> None:
        """The unmutated copy must pass, and its times set the limits for a hang."""
        for name in dict.fromkeys([*STAGES, *(name for mutant in mutants for name in stages_for(mutant))]):
            self.limits[name] = int(3 * self.unmutated_seconds(name)) + 3
        # What a mutant's fuzzer finds must pass on these.
        self.unmutated.mkdir(exist_ok=True)
        for fuzzer in sorted({target_named(mutant.fuzzer).fuzzer for mutant in mutants if mutant.fuzzer}):
            shutil.copy(self.tree.compile(fuzzer, "the unmutated copy does not build"), self.unmutated)

    def run_tests(self, mutant: Mutant) -> Result:
        seconds = 0.0
        for name in stages_for(mutant):
            stage = stages()[name]
            if mutant.is_named:
                self.tree.compile(stage.program, f"{mutant.name} does not compile")
            elif not self.tree.compiles(stage.program):
                return Result(mutant.name, "uncompiled", seconds=f"{seconds:.2f}")
            run = self.run_stage(stage, self.limits[name])
            seconds += run.seconds
            if run.status != 0:
                return Result(mutant.name, "caught", *what_caught(run), f"{seconds:.2f}")
        verdict = "equivalent" if mutant.fingerprint in self.equivalent else "survived"
        return Result(mutant.name, verdict, seconds=f"{seconds:.2f}")

    def run_fuzzer(self, mutant: Mutant, tree: Tree) -> tuple[str, float, str]:
        """Fuzzes from an empty corpus. Returns the check that failed, the seconds, and the saved case."""
        target, folder = target_named(mutant.fuzzer), tree.folder
        env = {"VICINITY_FINDINGS": str(folder / "findings"), **EXPLORE_ENV}
        if mutant.subject:
            env |= {"VICINITY_SUBJECT": mutant.subject, "VICINITY_ACCEPT": "missing-link,false-link,outside-cell"}
        fuzzer = tree.compile(target.fuzzer, f"{mutant.name}: its fuzzer does not build")
        artifacts = f"-artifact_prefix={folder}/last-"
        flags = ["-seed=1", *EXPLORE_FLAGS, "-timeout=10"]
        run = tree.run(FUZZER_SECONDS, fuzzer, *flags, f"-max_len={target.max_bytes}", artifacts, env=env)

        if saved := re.search(r"(?m)^  saved: (.*)", run.log):
            if not quietly(self.unmutated / target.fuzzer, artifacts, saved[1], env=env):
                raise Trouble(f"{saved[1]} fails on the unmutated copy too")
            return finding_in(run.log), run.seconds, saved[1]
        if "ERROR: libFuzzer: timeout" in run.log:
            return "hang", run.seconds, ""
        # The limit on memory is the tree's own, so it is the mutant that has run out.
        if re.search(r"(?m)ERROR: (libFuzzer|UndefinedBehaviorSanitizer)|^vicinity: .*(memory|bad_alloc)", run.log):
            return "crash", run.seconds, ""
        if not run.ran_out_of_time:
            raise Trouble(f"{mutant.name}: its fuzzer could not go on: see {short_path(tree.run_log)}")
        return "", run.seconds, ""

    def replays(self, saved: str, check: str) -> bool:
        """Whether the mutant's own `vicinity replay` fails the saved case by the same check."""
        if not saved or not self.tree.compiles("vicinity"):
            return False
        run = self.tree.run(FUZZER_SECONDS, self.tree.bin / "vicinity", "replay", "--json", saved)
        return run.status == 1 and check in map(finding_name, json.loads(run.log)["findings"])

    def add_fuzzing(self, mutant: Mutant, result: Result) -> Result:
        check, seconds, saved = self.run_fuzzer(mutant, self.tree)
        if not check:
            check, more_seconds, saved = self.run_fuzzer(mutant, self.tree.with_fast_build())
            seconds += more_seconds
        result = result._replace(fuzzed=check or "nothing", fuzzer_seconds=f"{seconds:.2f}")
        if not check:
            return result._replace(verdict=result.verdict.replace("caught", "unfuzzed"))
        if not mutant.replay:
            return result
        if self.replays(saved, check):
            return result._replace(replay="replayed")
        return result._replace(verdict=result.verdict.replace("caught", "unreplayed"))

    def judge(self, mutant: Mutant) -> Result:
        file = self.tree.source / "src/vicinity" / mutant.file
        file.write_text(mutant.text)
        result = self.run_tests(mutant)
        if mutant.fuzzer:
            result = self.add_fuzzing(mutant, result)
        file.write_text(mutant.original)
        return result
