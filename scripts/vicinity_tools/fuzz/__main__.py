"""scripts/fuzz."""

import sys
from collections.abc import Callable, Sequence

from ..paths import IS_CHECKOUT
from ..process import Trouble, exit_with
from ..targets import all_targets
from .coverage import coverage
from .files import keep, minimise, repro, show
from .merge import merge
from .run import run
from .workspace import GROWN, TRACKED, count_inputs, set_sanitizer_options

USAGE = """\
Usage: {script} [COMMAND]

With no command: fuzzes every target, as `run all --times 10` does. A checkout first installs and builds.

  list                      the targets
  run TARGET...|all         fuzz, going on from the last run
      --seconds N           for each target [60]
      --times N             or else: N new inputs for each tracked one, on several targets at once
      --jobs N              processes at once [1]
      --empty               start from no corpus
      --sanitised           never explore with the fast build, as runs of 20 s or more do
      --seed N              the engine's seed [a fresh one]
      --engine NAME         libfuzzer or afl [libfuzzer]
  repro FILE [--gdb]        run a case or a crash file under the sanitizers
  minimise FILE             cut it down while the same check fails
  show FILE                 print it as text, and draw it
  keep FILE NAME            save it as corpus/regressions/NAME.case
  merge [TARGET...]         minimise what the runs have grown into corpus/
  coverage [--corpus-only]  the library's lines, branches and MC/DC

For run and the commands that take a FILE:
  --subject NAME            vicinity, drop-in, classic or detour
  --accept CAUSES           known causes to pass over, with commas between; 'known' for all
  --detour FOLDER           judge the Detour whose sources are there, with coverage and sanitizers inside it
  --flag WORD               for its compiler, such as -DDT_POLYREF64; may be repeated
  --adapter FILE            judge the Detour in a module that vicinity_verify_detour has built
For the commands that take a FILE:
  --target NAME             the fuzzer that bytes with no header are for
  --timeout N               seconds before a case counts as a hang [5]

Targets:
{targets}

Exit codes: 0 fine, 1 a finding, 2 bad input, bad usage or trouble with the machine, 130 interrupted."""


def usage(_words: Sequence[str]) -> int:
    print(
        USAGE.format(
            script="scripts/fuzz" if IS_CHECKOUT else "vicinity-fuzz",
            targets="\n".join(f"  {target.name:<25} {target.summary}" for target in all_targets()),
        )
    )
    return 0


def list_targets(words: Sequence[str]) -> int:
    if words:
        raise Trouble("list takes no arguments")
    row = "{:<14} {:>7} {:>6}  {}"
    print(row.format("target", "tracked", "grown", "checks"))
    for target in all_targets():
        counts = count_inputs(TRACKED / target.name), count_inputs(GROWN / target.name)
        print(row.format(target.name, *counts, target.summary))
    return 0


COMMANDS: dict[str, Callable[[Sequence[str]], int]] = {
    "list": list_targets,
    "run": run,
    "repro": repro,
    "minimise": minimise,
    "minimize": minimise,
    "show": show,
    "keep": keep,
    "merge": merge,
    "coverage": coverage,
    "help": usage,
}


def main() -> int:
    words = sys.argv[2:] or ["run", "all", "--times", "10"]
    command = "help" if {"-h", "--help"} & set(words) else words[0]
    if command not in COMMANDS:
        raise Trouble(f"no command '{command}'; see --help")
    set_sanitizer_options()
    return COMMANDS[command](words[1:])


exit_with(main)
