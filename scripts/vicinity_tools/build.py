"""Configures and builds the presets of CMakePresets.json, for the shell scripts too."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping

from .paths import IS_CHECKOUT, ROOT, short_path
from .process import CORES, Trouble, capture, exit_with, quietly, say

CLANG = os.environ.get("VICINITY_CLANG") or "clang++-19"


def need_checkout() -> None:
    if not IS_CHECKOUT:
        raise Trouble("that needs a checkout of Vicinity, and its scripts/fuzz")


def setup(group: str) -> None:
    need_checkout()
    if subprocess.call([ROOT / "scripts/setup", group]) != 0:
        sys.exit(2)  # it has said why


def configure(preset: str, *options: str, env: Mapping[str, str] | None = None) -> bool:
    manifest = ROOT / "build" / preset / "build.ninja"
    # Ninja notices every other change by itself.
    if not options and manifest.exists() and manifest.stat().st_mtime > (ROOT / "CMakePresets.json").stat().st_mtime:
        return True
    if shutil.which("ccache"):
        os.environ.setdefault("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
    compiler = [] if preset in ("release", "afl") else [f"-DCMAKE_CXX_COMPILER={CLANG}"]
    return quietly("cmake", "-S", ROOT, "--preset", preset, *compiler, *options, env=env)


def build(preset: str, *programs: str, env: Mapping[str, str] | None = None) -> bool:
    """Silent when there is nothing to do."""
    folder = ROOT / "build" / preset
    if "no work to do" in capture("ninja", "-C", folder, "-n", *programs).stdout:
        return True
    say(f"Building {short_path(folder)}")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(CORES)
    command = ["cmake", "--build", str(folder), "--parallel", jobs, "--target", *(programs or ["all"])]
    if sys.stderr.isatty():
        return subprocess.call(command, stdout=sys.stderr, env={**os.environ, **(env or {})}) == 0
    return quietly(*command, env=env)


def make(preset: str, *programs: str, env: Mapping[str, str] | None = None) -> None:
    if not (configure(preset, env=env) and build(preset, *programs, env=env)):
        raise Trouble("the build failed")


if __name__ == "__main__":
    step = configure if sys.argv[2] == "configure" else build
    exit_with(lambda: 0 if step(*sys.argv[3:]) else 1)
