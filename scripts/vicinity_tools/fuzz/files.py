"""The commands that take a finding to a regression case. Each ends by printing the next."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..arguments import COUNT, FLAG, TEXT, Arguments
from ..build import setup
from ..paths import IS_CHECKOUT, read_log, short_path, write_new
from ..process import Trouble, shell_words
from ..targets import is_text_case
from .command import CaseOptions, output_of, read_findings, tally, vicinity
from .detour import DETOUR_OPTIONS, choose_detour
from .workspace import BIN, INPUT_SECONDS, TRACKED, WORK, prepare


def parse(words: Sequence[str], command: str, form: str = "FILE") -> tuple[str, CaseOptions, Arguments]:
    given = Arguments(words, command, subject=TEXT, target=TEXT, accept=TEXT, timeout=COUNT, gdb=FLAG, **DETOUR_OPTIONS)
    if given.has("gdb") and command != "repro":
        raise Trouble("only repro takes --gdb")
    if len(given.operands) != len(form.split()):
        raise Trouble(f"usage: {command} {form}")
    file = given.operands[0]
    if not os.path.exists(file):
        raise Trouble(f"{file}: no such file")
    if os.path.isdir(file) and command != "repro":
        raise Trouble(f"{file} is a folder, and {command} takes one file")
    timeout = given.count("timeout", INPUT_SECONDS)
    detour = choose_detour(given)
    subject = given.text("subject", "detour" if detour else "")
    return file, CaseOptions(subject, given.text("target"), given.values["accept"], timeout, detour), given


def check_named_in(text: str) -> str:
    """From the comment over a case."""
    found = re.match(r"# ([\w.-]+): ", text)
    return found[1] if found else ""


def regression(name: str) -> Path:
    return (TRACKED if IS_CHECKOUT else Path("corpus")) / "regressions" / f"{name}.case"


def suggest_name(text: str) -> str:
    stem = check_named_in(text) or "".join(re.findall(r"(?m)^target (.*)", text))
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not regression(name).exists())


def derived_path(name: str) -> Path:
    """Never beside the original, which may lie in the tracked corpus."""
    (WORK / "cases").mkdir(parents=True, exist_ok=True)
    return Path(short_path(WORK / "cases" / name))


def stem_of(file: str) -> str:
    return Path(file).name.removesuffix(".case")


def text_of(file: str, options: CaseOptions, *more: str | Path) -> str:
    # `show` judges nothing, so it accepts no causes.
    return output_of("show", *replace(options, accept=()).words(), file, *more).rstrip("\n") + "\n"


def debug(file: str, options: CaseOptions) -> int:
    if not shutil.which("gdb"):
        setup("gdb")
    # The leak checker cannot work under a debugger.
    os.environ["ASAN_OPTIONS"] += ":abort_on_error=1:detect_leaks=0"
    os.environ["UBSAN_OPTIONS"] += ":abort_on_error=1"
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the debugger's
    replay = [str(BIN / "vicinity"), "replay", "--in-process", *options.words(), file]
    # `Stop` is thrown where a check gives up on a case.
    status = subprocess.call(["gdb", "-quiet", "-ex", "catch throw Stop", "-ex", "run", "--args", *replay])
    if status == 0:
        print(options.next_line("minimise", file))
    return status


def repro(words: Sequence[str]) -> int:
    file, options, given = parse(words, "repro")
    prepare("vicinity")
    if given.has("gdb"):
        return debug(file, options)
    # A folder takes long enough for its progress to be worth showing.
    done = vicinity("replay", "--json", *options.words(), file, keep_stderr=not os.path.isdir(file))
    sys.stderr.write(done.stderr)
    if done.stdout and (report := json.loads(done.stdout))["cases"]:
        # The tally goes first, so that the next command comes last.
        print(tally(report), *read_findings(report, options), sep="\n\n")
    if done.returncode == 0 and os.path.isfile(file):
        print(options.next_line("show", file))
    return done.returncode


def minimise(words: Sequence[str]) -> int:
    file, options, _ = parse(words, "minimise")
    prepare("vicinity")
    smallest = derived_path(stem_of(file).removesuffix(".min") + ".min.case")
    output_of("minimise", *options.words(), file, "--output", smallest)
    text = read_log(smallest)
    lines = re.findall(r"(?m)^[^\S\n]*[^#\s]", text)
    print(f"{check_named_in(text)} still fails, in {len(lines)} lines")
    print(f"  saved: {shell_words(smallest)}")
    print(options.next_line("show", smallest))
    return 0


def show(words: Sequence[str]) -> int:
    file, options, _ = parse(words, "show")
    prepare("vicinity")
    picture = derived_path(stem_of(file) + ".svg")
    picture.unlink(missing_ok=True)
    text = text_of(file, options, "--svg", picture)
    print(text)
    if picture.is_file():
        print(f"  drawn: {shell_words(picture)}")
    print(options.next_line("keep", file, suggest_name(text)))
    return 0


def keep(words: Sequence[str]) -> int:
    file, options, given = parse(words, "keep", "FILE NAME")
    name = given.operands[1].removesuffix(".case")
    if not re.fullmatch(r"[^\W_][\w.-]*", name):
        raise Trouble(f"'{name}' is no name: use letters, digits, '.', '_' and '-'")
    kept = short_path(regression(name))
    if os.path.exists(kept):
        raise Trouble(f"{kept} is already there; choose another name")
    prepare("vicinity")

    content = text_of(file, options, "--expect").encode(errors="surrogateescape")
    is_known = b"\nexpect " in content
    # A text case keeps its comments, unless its meaning changes.
    if not (is_known or options.subject or options.target) and is_text_case(text := Path(file).read_bytes()):
        content = text.rstrip(b"\n") + b"\n"
    write_new(Path(kept), content)
    task = "It must go on showing that fault:" if is_known else "Mend the fault, and see it pass:"
    replayed = "Every test run now replays it." if IS_CHECKOUT else "Have your CI run `vicinity replay corpus`."
    print(f"{replayed} {task}")
    print(f"  kept:  {shell_words(kept)}")
    print(options.next_line("repro", kept))
    return 0
