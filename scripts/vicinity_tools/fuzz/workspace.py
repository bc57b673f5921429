"""Where the programs and the files are, and the limits on an input."""

import hashlib
import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from ..build import make, setup
from ..paths import ROOT, files_in, short_path
from ..process import say
from ..targets import Target, all_targets

BIN = Path(os.environ.get("VICINITY_FUZZ_BIN") or ROOT / "build/sanitize/bin").absolute()
EXPLORE_BIN = Path(os.environ.get("VICINITY_EXPLORE_BIN") or ROOT / "build/explore/bin").absolute()
WORK = Path(os.environ.get("VICINITY_FUZZ_WORK") or ROOT / "build/fuzz")
TRACKED = Path(os.environ.get("VICINITY_CORPUS") or ROOT / "corpus")
GROWN = WORK / "corpus"

INPUT_SECONDS = 5
INPUT_MEGABYTES = 2048


def limits(target: Target) -> list[str]:
    return [f"-max_len={target.max_bytes}", f"-timeout={INPUT_SECONDS}", f"-rss_limit_mb={INPUT_MEGABYTES}"]


def set_sanitizer_options() -> None:
    for name, ours in [
        # Reports end up in saved cases, which should not name one person's folders.
        ("ASAN_OPTIONS", f'strip_path_prefix="{ROOT}/"'),
        # The kind of error is what findings are grouped by.
        ("UBSAN_OPTIONS", "print_stacktrace=1:report_error_type=1"),
    ]:
        os.environ[name] = f"{ours}:{os.environ.get(name, '')}"


def prepare(*programs: str) -> None:
    """Builds programs of the sanitize build, unless ready-made ones were named."""
    if not os.environ.get("VICINITY_FUZZ_BIN"):
        setup("fuzz")
        make("sanitize", *programs)


def fuzzers_of(targets: Sequence[Target]) -> list[str]:
    """What to build. Only the build knows which of all the fuzzers it has."""
    return ["fuzzers"] if targets == all_targets() else [target.fuzzer for target in targets]


def built(targets: Sequence[Target], folder: Path) -> list[Target]:
    """Out of all the targets, a build without Detour may lack some."""
    kept = []
    for target in targets:
        if targets == all_targets() and target.needs_detour and not (folder / target.fuzzer).exists():
            say(f"This build has no Detour, so {target.name} is left out.")
        else:
            (folder / target.fuzzer).stat()
            kept.append(target)
    return kept


def new_folder(kind: str) -> Path:
    """One that no other run has."""
    (WORK / kind).mkdir(parents=True, exist_ok=True)
    return Path(short_path(Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=WORK / kind))))


def name_of(content: bytes) -> str:
    """As libFuzzer names an input."""
    return hashlib.sha1(content).hexdigest()


def import_input(target: Target, source: Path, folder: Path, prefix: str = "") -> Path:
    content = target.as_input(source.read_bytes())
    file = folder / (prefix + name_of(content))
    file.write_bytes(content)
    return file


def count_inputs(*folders: Path) -> int:
    return len({file.name for folder in folders for file in files_in(folder)})
