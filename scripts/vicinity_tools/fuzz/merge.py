"""scripts/fuzz merge. The tracked corpus changes only once every target's choice is made and fits."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ..build import need_checkout
from ..paths import bytes_in, files_in, require_room, short_path, write_new
from ..process import Trouble, capture, say
from ..targets import Target, choose_targets
from .command import CaseOptions
from .libfuzzer import saved_inputs
from .machine import trouble_in
from .workspace import (
    BIN,
    GROWN,
    INPUT_MEGABYTES,
    TRACKED,
    built,
    count_inputs,
    fuzzers_of,
    import_input,
    limits,
    new_folder,
    prepare,
)

CORPUS_BYTES_LIMIT = 2_000_000
LEAST_FILES = 100
MOST_FILES = 250
ROW = "{:<14} {:>7} {:>7} {:>8}"
# libFuzzer watches its memory from a thread. If a short merge ends while that is starting, it is taken for a leak.
NO_THREAD = ["-rss_limit_mb=0", f"-malloc_limit_mb={INPUT_MEGABYTES}"]


def bytes_allowed_for(target: Target) -> int:
    """The parsers' inputs are longer."""
    return 500_000 if target.max_bytes > 512 else 130_000


def add_covering(stage: Path, target: Target, subject: str, into: str, *flags: str) -> None:
    """Adds to the stage's folder `into` the candidates that reach something new."""
    for name in ("fuzzer", "control"):
        (stage / name).unlink(missing_ok=True)
    # libFuzzer starts itself again through a shell and quotes nothing, so every path must be a plain one.
    (stage / "fuzzer").symlink_to(BIN / target.fuzzer)
    done = capture(
        *("./fuzzer", "-set_cover_merge=1", "-merge_control_file=control", "-artifact_prefix=artifacts/"),
        *(*limits(target), *NO_THREAD, *flags, f"{into}/{target.name}", f"candidates/{target.name}"),
        env={"VICINITY_SUBJECT": subject, "VICINITY_ACCEPT": "known", "VICINITY_FINDINGS": "."},
        cwd=stage,
        stderr=subprocess.STDOUT,
    )
    require_room(stage)
    log = stage / f"{target.name}.log"
    log.write_text(done.stdout, errors="surrogateescape")

    trouble = trouble_in(done.stdout)
    # libFuzzer would drop an input that it died on, and make another attempt.
    if not trouble and (failing := saved_inputs(done.stdout, stage / "artifacts")):
        say(f"An input of {target.name} fails, so the corpus is as it was.")
        say(CaseOptions(subject, accept=["known"]).next_line("repro", failing[0]))
        shutil.rmtree(stage / "candidates")
        sys.exit(1)
    if trouble or done.returncode != 0 or not re.search(r"(?m)^MERGE-OUTER: succes\w+ in 1 attempt", done.stdout):
        reason = f" ({trouble})" if trouble else ""
        raise Trouble(f"libFuzzer could not merge {target.name}{reason}, so the corpus is as it was. See {log}")


def top_up(target: Target, chosen: Path, source: Path, most: int) -> None:
    """Takes files while there is room. Their names are hashes, so it is a fair sample."""
    count, room = count_inputs(chosen), bytes_allowed_for(target) - bytes_in(chosen)
    for file in files_in(source):
        size = file.stat().st_size
        if count < most and size <= room and not (chosen / file.name).exists():
            shutil.copy(file, chosen)
            count, room = count + 1, room - size


def choose_inputs(stage: Path, target: Target) -> None:
    """Every edge is kept. What room is left goes to inputs that take an edge a new number of times."""
    candidates, chosen, richer = (stage / name / target.name for name in ("candidates", "chosen", "richer"))
    candidates.mkdir(parents=True)
    chosen.mkdir(parents=True)
    for file in files_in(GROWN / target.name) + files_in(TRACKED / target.name):
        import_input(target, file, candidates)
    if not files_in(candidates):
        return
    for subject in target.corpus_subjects:
        add_covering(stage, target, subject, "chosen", "-use_counters=0")
    shutil.copytree(chosen, richer)
    add_covering(stage, target, target.corpus_subjects[0], "richer")
    top_up(target, chosen, richer, MOST_FILES)
    top_up(target, chosen, candidates, LEAST_FILES)


def install_inputs(target: Target, chosen: Path) -> None:
    """What leaves the tracked corpus goes to the grown one."""
    tracked, grown = TRACKED / target.name, GROWN / target.name
    before = count_inputs(tracked)
    for folder in (tracked, grown):
        folder.mkdir(parents=True, exist_ok=True)
    for file in files_in(chosen):
        if not (tracked / file.name).exists():
            write_new(tracked / file.name, file.read_bytes())
    for file in files_in(tracked):
        if not (chosen / file.name).exists():
            shutil.move(file, grown / file.name)
    print(ROW.format(target.name, before, count_inputs(tracked), bytes_in(tracked)))


def merge(words: Sequence[str]) -> int:
    need_checkout()
    targets = choose_targets(words or ["all"])
    prepare(*fuzzers_of(targets))
    targets = built(targets, BIN)
    stage = new_folder("merges")
    (stage / "artifacts").mkdir()
    for target in targets:
        say(f"Merging {target.name}")
        choose_inputs(stage, target)
    size = bytes_in(TRACKED) - sum(bytes_in(TRACKED / target.name) for target in targets) + bytes_in(stage / "chosen")
    if size >= CORPUS_BYTES_LIMIT:
        raise Trouble(f"the corpus would take {size} bytes, over its limit of {CORPUS_BYTES_LIMIT}, so it is as it was")

    print(ROW.format("target", "before", "after", "bytes"))
    for target in targets:
        install_inputs(target, stage / "chosen" / target.name)
    shutil.rmtree(stage)
    print(f"{short_path(TRACKED)} holds {bytes_in(TRACKED)} bytes.")
    return 0
