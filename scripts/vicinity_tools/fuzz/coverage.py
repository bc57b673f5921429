"""scripts/fuzz coverage."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from ..build import build, configure, make, setup
from ..paths import ROOT, files_in, require_room, short_path
from ..process import CORES, Trouble, Word, capture, quietly, say
from ..targets import all_targets
from .workspace import TRACKED, WORK

PROGRAMS = ROOT / "build/coverage/bin"
# The rows of a report, with their folders of src/vicinity.
PARTS = {"core": ["core"], "detour": ["detour"], "library": ["core", "detour"], "io": ["io"]}
ROW = "  {:<14} {:>20} {:>20} {:>20}"


def folders_by_subject() -> dict[str, list[Path]]:
    """A folder that is no target's, such as the regressions, goes to the subjects that have every query."""
    subjects = {target.name: target.corpus_subjects for target in all_targets()}
    folders: dict[str, list[Path]] = {}
    for folder in sorted(TRACKED.iterdir()):
        if files_in(folder) and not folder.name.startswith("."):
            for subject in subjects.get(folder.name, ("vicinity", "drop-in")):
                folders.setdefault(subject, []).append(folder)
    return folders


def replay_corpus(raw: Path) -> bool:
    # In one process, since a child that ends with _exit writes no profile.
    replay = PROGRAMS / "vicinity", "replay", "--in-process", "--accept", "known"
    passed = True
    for subject, folders in folders_by_subject().items():
        passed &= quietly(*replay, "--subject", subject, *folders, env={"LLVM_PROFILE_FILE": f"{raw}/%m.profraw"})
    return passed


def run_tests(raw: Path) -> bool:
    jobs = os.environ.get("CTEST_PARALLEL_LEVEL") or CORES
    env = {"LLVM_PROFILE_FILE": f"{raw}/%4m.profraw"}
    return quietly("ctest", "--preset", "coverage", "--parallel", jobs, env=env, cwd=ROOT)


def llvm(tool: str, *words: Word) -> str:
    done = capture(f"llvm-{tool}-19", *words)
    if done.returncode != 0:
        raise Trouble(f"llvm-{tool} failed:\n{done.stderr.rstrip()}")
    return done.stdout


def sources(*folders: str) -> list[Word]:
    return ["--sources", *(ROOT / "src/vicinity" / folder for folder in folders)]


def share(covered: int, count: int) -> str:
    return f"{covered}/{count} {f'{covered / count:.2%}' if count else '-'}"


def write_report(title: str, report: Path, raw: Path, programs: Sequence[Path]) -> None:
    require_room(raw)
    llvm("profdata", "merge", "--sparse", *raw.rglob("*.profraw"), "--output", f"{report}.profdata")
    profile = [f"--instr-profile={report}.profdata", *(f"--object={program}" for program in programs)]
    detail = "--show-branches=count", "--show-mcdc", "--show-mcdc-summary", "--show-instantiations=false"
    everything = sources(*sorted({folder for folders in PARTS.values() for folder in folders}))
    llvm("cov", "show", *profile, "--format=html", f"--output-dir={report}", *detail, *everything)

    print(f"\n{title}: {short_path(report / 'index.html')}")
    print(ROW.format("", "lines", "branches", "MC/DC"))
    for name, folders in PARTS.items():
        totals = json.loads(llvm("cov", "export", "--summary-only", *profile, *sources(*folders)))["data"][0]["totals"]
        kinds = totals["lines"], totals["branches"], totals["mcdc"]
        print(ROW.format(name, *(share(kind["covered"], kind["count"]) for kind in kinds)))


def coverage(words: Sequence[str]) -> int:
    corpus_only = list(words) == ["--corpus-only"]
    if corpus_only:
        setup("fuzz")
        make("coverage", "vicinity")
    elif words:
        raise Trouble("usage: coverage [--corpus-only]")
    else:
        setup("test")
        if not (configure("coverage", "-DVICINITY_BUILD_TESTS=ON") and build("coverage")):
            raise Trouble("the build failed")

    output = (WORK / "coverage").resolve()
    shutil.rmtree(output, ignore_errors=True)
    raw = output / "raw"
    raw.mkdir(parents=True)
    passed = replay_corpus(raw / "corpus")
    write_report("The corpus alone", output / "corpus", raw, [PROGRAMS / "vicinity"])
    if not corpus_only:
        passed &= run_tests(raw / "tests")
        programs = [file for file in sorted(PROGRAMS.iterdir()) if file.is_file() and os.access(file, os.X_OK)]
        write_report("Tests, properties and corpus", output / "all", raw, programs)
    if not passed:
        say("Something failed on the way, as shown above, so these figures may be low.")
    return 0 if passed else 1
