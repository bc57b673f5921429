"""follow_page.py PAGE BUILD: types the commands of a page's console blocks, and compares what they print.

They run in a stand-in for the checkout, where `build/release` is BUILD. If BUILD is an installed package, they
run as docs/install.md says. In what a page shows, a line of `...` stands for any lines, and the names of runs and
findings may differ. A comment before a block says more:

    <!-- figures vary -->   any number will do
    <!-- from FILE -->      the block's lines are in that file, which a test compiles
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(?ms)^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$")
NAME = r"\d{8}-\d{6}-\w{8}|(?<=-)[0-9a-f]{40}\b|(?<=-)[0-9a-f]{8}(?=\.)"
NUMBER = r"-?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?"

# The build has the programs with a tutorial's patch and without, so applying it only chooses between them.
GIT = """git() {
    [[ $2 == -R ]] && { ln -sfn release/bin build/programs; return; }
    command git -C "$CHECKOUT" apply --check "$2" && ln -sfn release/planted build/programs
}
"""


def words_pattern(text, figures_vary):
    def pattern(part):
        if figures_vary and re.fullmatch(NUMBER, part):
            return NUMBER
        return " +" if part.isspace() else re.escape(part)

    return "".join(map(pattern, re.split(f"({NUMBER}| +)", text)))


def pattern_of(shown, figures_vary):
    """A regular expression, and the names that its groups stand for."""
    pattern, names = "", []
    for line in shown.splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
            continue
        found = re.findall(NAME, line)
        names += found
        pattern += r"([\w-]+)".join(words_pattern(part, figures_vary) for part in re.split(NAME, line.rstrip()))
        pattern += r" *\n"
    return pattern, names


class Reader:
    def __init__(self, folder, build):
        self.folder, self.status, self.names = folder, 0, {}
        for name in ("scripts", "samples", "examples", "src", "fuzz", "cmake", "CMakeLists.txt", "docs"):
            (folder / name).symlink_to(ROOT / name)
        (folder / "build").mkdir()
        (folder / "build/release").symlink_to(build)
        (folder / "build/programs").symlink_to("release/bin")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("VICINITY_")} | {
            "PWD": str(folder),
            "CHECKOUT": str(ROOT),
            "VICINITY_FUZZ_BIN": "build/programs",
            "VICINITY_FUZZ_WORK": "build/fuzz",
            "VICINITY_CORPUS": "corpus",
        }

    def type(self, command, shown, figures_vary):
        for name, real in self.names.items():
            command = command.replace(name, real)
        script = f"{GIT}(exit {self.status}); {command}"
        done = subprocess.run(
            ["bash", "-c", script], cwd=self.folder, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.status, came = done.returncode, done.stdout.decode()
        print(f"$ {command}\n{came}", end="")
        pattern, names = pattern_of(shown, figures_vary)
        match = re.fullmatch(pattern, came)
        if not match or (shown.strip() in ("", "...") and self.status != 0):
            sys.exit(f"FAILED, with exit code {self.status}. The page shows:\n{shown}")
        self.names.update(zip(names, match.groups(), strict=True))


class PackageReader(Reader):
    def __init__(self, folder, prefix):
        self.folder, self.status, self.names = folder, 0, {"build/release/bin/vicinity": "vicinity"}
        for name in ("vicinity/samples", "vicinity/examples", "doc/vicinity/docs"):
            shutil.copytree(prefix / "share" / name, folder / Path(name).name)
        self.env = os.environ | {"PWD": str(folder), "PATH": f"{prefix}/bin:{os.environ['PATH']}"}


def follow(page, reader):
    followed = 0
    for note, language, text in BLOCK.findall(page.read_text()):
        if note.startswith("from "):
            source = [line.strip() for line in (ROOT / note.removeprefix("from ")).read_text().splitlines()]
            if lacking := [line for line in text.splitlines() if line.strip() not in ["", *source]]:
                sys.exit(f"FAILED: not {note}: {lacking}")
        elif language in ("cpp", "cmake", "diff"):
            sys.exit(f"FAILED: nothing compiles this:\n{text}")
        for step in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else []:
            command, _, shown = step.partition("\n")
            reader.type(command, shown, note == "figures vary")
            followed += 1
    if not followed:
        sys.exit("FAILED: the page has no command")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        programs = Path(sys.argv[2]).resolve()
        kind = Reader if (programs / "CMakeCache.txt").exists() else PackageReader
        follow(Path(sys.argv[1]), kind(Path(scratch).resolve(), programs))
