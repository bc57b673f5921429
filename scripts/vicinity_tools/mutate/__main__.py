"""scripts/mutate."""

import os
import statistics
import sys
from collections import Counter
from collections.abc import Sequence

from ..arguments import COUNT, FLAG, POSITIVE, Arguments
from ..paths import ROOT, short_path
from ..process import Trouble, exit_with
from .catalogue import read_equivalent, read_named
from .jobs import RESULTS, SNAPSHOT, Jobs, by_file, take_snapshot
from .mutant import Mutant
from .results import latest_results
from .sites import generate

USAGE = """\
Usage: scripts/mutate [OPTION...] [MUTANT...]

Puts faults into a copy of the library, one at a time, and reports the check that catches each.
A MUTANT is a name in tests/mutants/named.txt, or a generated one's FILE:LINE:COLUMN.
With none: every named mutant.

  --generated N   a sample of N changes of operators and constants that compile
  --seed S        chooses the sample (1)
  --resume        keep the earlier results, and run only the mutants that failed or have none
  --scale X       a multiple of each property's cases (1, as in CI)
  --jobs N        mutants at a time, each in a build of its own (1)
  --list          print the mutants and run nothing
  --check         only check that the mutants in tests/mutants still apply

Exit 0: all were caught, or are listed as equivalent. 1: some were not. 2: an error."""


def summarise(mutants: Sequence[Mutant]) -> int:
    results = latest_results(RESULTS)
    escaped = [mutant for mutant in mutants if not results[mutant.name].is_settled]
    print()
    for mutant in escaped:
        print(f"{results[mutant.name].verdict}: {mutant.name}", *mutant.changed_lines(), sep="\n")
    verdicts = Counter(results[mutant.name].verdict for mutant in mutants)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    print(f"{counts}; results in {short_path(RESULTS)}")
    fuzzed = (results[mutant.name] for mutant in mutants if results[mutant.name].fuzzed not in ("-", "nothing"))
    if seconds := [float(result.fuzzer_seconds) for result in fuzzed]:
        median, worst = statistics.median(seconds), max(seconds)
        print(f"A fuzzer caught {len(seconds)}: in {median:.2f} s at the median, and {worst:.2f} s at worst")
    return 1 if escaped else 0


def main() -> int:
    words = sys.argv[2:]
    if {"-h", "--help"} & set(words):
        print(USAGE)
        return 0
    given = Arguments(
        words, generated=COUNT, seed=COUNT, jobs=COUNT, scale=POSITIVE, resume=FLAG, list=FLAG, check=FLAG
    )
    size = given.count("generated", 0)
    if size and given.operands:
        raise Trouble("name mutants or give --generated, but not both")
    for name in [name for name in os.environ if name.startswith(("VICINITY_", "GTEST_"))]:
        del os.environ[name]
    os.environ["LC_ALL"] = "C"

    project = ROOT
    if not (given.has("list") or given.has("check")):
        take_snapshot()
        project = SNAPSHOT
    equivalent, named = read_equivalent(project), read_named(project)
    if given.has("check"):
        print(f"{len(named)} named and {len(equivalent)} equivalent mutants apply")
        return 0

    sites = generate(project / "src/vicinity", given.count("seed", 1))
    by_name = {mutant.name: mutant for mutant in sites + named}
    for name in given.operands:
        if name not in by_name:
            raise Trouble(f"no mutant '{name}'; see --list")
    chosen = sites[:size] or [by_name[name] for name in given.operands] or named
    if given.has("list"):
        for mutant in by_file(chosen):
            print(f"{mutant.name}: {mutant.fault}", *mutant.changed_lines(), sep="\n")
        return 0

    if not given.has("resume"):
        RESULTS.unlink(missing_ok=True)
    RESULTS.touch()
    jobs = Jobs(given.count("jobs", 1), given.text("scale", "1"), equivalent)
    if size:
        return summarise(jobs.run_sample(sites, size))
    jobs.run(chosen)
    return summarise(chosen)


exit_with(main)
