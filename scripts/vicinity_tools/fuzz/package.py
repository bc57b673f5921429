"""Lays out the fuzzers of a build without Detour as ClusterFuzzLite and OSS-Fuzz want them."""

import shutil
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..paths import files_in
from ..process import exit_with
from ..targets import all_targets
from .workspace import TRACKED, limits


def package(programs: Path, out: Path) -> int:
    out.mkdir(parents=True, exist_ok=True)
    for target in all_targets():
        if target.needs_detour:
            continue
        shutil.copy(programs / target.fuzzer, out)
        options = [flag[1:].replace("=", " = ") for flag in [*limits(target), "-len_control=0"]]
        (out / f"{target.fuzzer}.options").write_text("\n".join(["[libfuzzer]", *options, ""]))
        if target.dictionary:
            shutil.copy(target.dictionary, out / f"{target.fuzzer}.dict")
        archive = out / f"{target.fuzzer}_seed_corpus.zip"
        archive.unlink(missing_ok=True)
        if seeds := files_in(TRACKED / target.name):
            with ZipFile(archive, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped:
                for seed in seeds:
                    zipped.write(seed, seed.name)
    return 0


if __name__ == "__main__":
    exit_with(lambda: package(Path(sys.argv[2]), Path(sys.argv[3])))
