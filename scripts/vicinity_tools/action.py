"""What action.yml runs: verifies a Detour and audits levels, as its INPUT_ variables say."""

import glob
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .build import build, setup
from .fuzz.detour import build_adapter
from .paths import ROOT
from .process import Trouble, Word, exit_with, quietly

COMPILER = ["c++", "-O2", "-fPIC", "-w"]


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


def options(*names: str) -> list[str]:
    return [f"--{name}={given(name)}" for name in names if given(name)]


def levels() -> list[Path]:
    found: list[str] = []
    for line in filter(None, map(str.strip, given("levels").splitlines())):
        matches = [line] if os.path.exists(line) else sorted(glob.glob(line, recursive=True))
        if not matches:
            raise Trouble(f"levels: nothing matches {line}")
        found += matches
    return [Path(name).absolute() for name in dict.fromkeys(found)]


def command() -> Path:
    if installed := shutil.which("vicinity"):
        return Path(installed)
    setup("build")
    built = ROOT / "build/action"
    flags = ["-GNinja", "-DVICINITY_BUILD_TESTS=OFF", "-DVICINITY_PRECOMPILE=ON"]
    if not (quietly("cmake", "-S", ROOT, "-B", built, *flags) and build("action", "vicinity")):
        raise Trouble("the build failed")
    return built / "bin/vicinity"


def main() -> int:
    if len(sys.argv) != 3:
        raise Trouble("it takes the folder for its findings; action.yml names its inputs")
    out, audited = Path(sys.argv[2]), levels()
    if not (given("detour") or audited):
        raise Trouble("give detour, levels or both")
    vicinity, shared = command(), ["--subject=detour", *options("accept")]
    runs: list[list[Word]] = []
    if given("detour"):
        shared += ["--adapter", str(build_adapter(Path(given("detour")), shlex.split(given("flags")), COMPILER))]
        runs.append(["verify", *options("baseline", "seconds")])
    runs += [["audit", level, "--report", out / f"{number}-{level.name}"] for number, level in enumerate(audited, 1)]
    env = {**os.environ, "VICINITY_FINDINGS": str(out / "findings")}
    statuses = [subprocess.call([vicinity, *map(str, words), *shared], env=env) for words in runs]
    return max(status if status in (0, 1) else 2 for status in statuses)


exit_with(main)
