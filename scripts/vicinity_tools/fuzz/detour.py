"""A user's Detour as the subject: built from its sources with coverage and sanitizers, or from a ready adapter."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..arguments import TEXT, Arguments
from ..build import CLANG, setup
from ..paths import IS_CHECKOUT, ROOT
from ..process import CORES, Trouble, Word, quietly, say
from .workspace import WORK

DETOUR_OPTIONS = {"detour": TEXT, "flag": TEXT, "adapter": TEXT}
ADAPTER = ROOT / "src/harness/adapter"
COMPILER = [
    *(CLANG, "-O1", "-gline-tables-only", "-fPIC", "-w", "-fno-omit-frame-pointer"),
    *("-fsanitize=address,undefined,fuzzer-no-link", "-fno-sanitize-recover=all"),
    "-fno-sanitize-coverage=stack-depth",
    # Stock has these in ordinary use, and they would hide all else. A null pointer still crashes.
    "-fno-sanitize=alignment,float-cast-overflow,signed-integer-overflow,vptr,function,nonnull-attribute,null",
]


def only_one(folder: Path, name: str) -> Path | None:
    found = sorted(folder.rglob(name))
    if len(found) > 1:
        raise Trouble(f"{folder} has more than one Detour: {found[0]} and {found[1]}")
    return found[0] if found else None


def build_adapter(folder: Path, flags: list[str], compiler: list[str] = COMPILER) -> Path:
    """Built again only when a source, a header or a flag has changed."""
    query, header = only_one(folder, "DetourNavMeshQuery.cpp"), only_one(folder, "DetourNavMeshQuery.h")
    if not query or not header:
        raise Trouble(f"{folder} does not hold both DetourNavMeshQuery.cpp and DetourNavMeshQuery.h")
    sources, headers = [ADAPTER / "adapter.cpp", *sorted(query.parent.glob("Detour*.cpp"))], [header.parent]
    crowd, crowd_header = only_one(folder, "DetourLocalBoundary.cpp"), only_one(folder, "DetourLocalBoundary.h")
    if crowd and crowd_header:
        sources += [] if crowd in sources else [crowd]
        headers.append(crowd_header.parent)
        flags = [*flags, "-DVICINITY_WITH_CROWD"]
    command = [*compiler, *flags, *(f"-I{each}" for each in headers)]
    inputs = [*sources, *(file for each in [ADAPTER, *headers] for file in sorted(each.glob("*.h*")))]
    digest = hashlib.sha1(repr((command, [file.read_bytes() for file in inputs])).encode()).hexdigest()
    module = (WORK / "adapters" / f"{digest[:16]}.so").absolute()
    if module.exists():
        return module

    if IS_CHECKOUT and compiler is COMPILER:
        setup("fuzz")
    say(f"Building the Detour in {folder}")
    stage = module.with_suffix(f".{os.getpid()}")
    stage.mkdir(parents=True)

    def compile_one(source: Path) -> bool:
        # An old Detour may not be C++20.
        standard = ["-std=c++20"] if source.parent == ADAPTER else []
        return quietly(*command, *standard, "-c", source, "-o", stage / f"{source.stem}.o")

    try:
        with ThreadPoolExecutor(CORES) as pool:
            compiled = all(list(pool.map(compile_one, sources)))
        link: list[Word] = ["-shared", "-Wl,-Bsymbolic", *stage.glob("*.o"), "-o", stage / "module"]
        if not (compiled and quietly(*command, *link)):
            raise Trouble(f"the Detour in {folder} does not build; --flag gives the compiler a -D or an -I")
        (stage / "module").replace(module)
    finally:
        shutil.rmtree(stage)
    return module


def choose_detour(given: Arguments) -> list[str]:
    """Makes every program load it. Returns the words that name it again."""
    if given.has("detour") and given.has("adapter"):
        raise Trouble("give --detour or --adapter, not both")
    if given.has("flag") and not given.has("detour"):
        raise Trouble("--flag needs --detour")
    if given.has("detour"):
        os.environ["VICINITY_ADAPTER"] = str(build_adapter(Path(given.text("detour")), given.values["flag"]))
        return ["--detour", given.text("detour"), *(word for flag in given.values["flag"] for word in ("--flag", flag))]
    os.environ["VICINITY_ADAPTER"] = module = given.text("adapter", os.environ.get("VICINITY_ADAPTER", ""))
    return ["--adapter", module] if module else []
