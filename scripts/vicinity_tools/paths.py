"""The checkout, and files in general."""

import os
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
# A package has the same layout, with programs and no sources.
IS_CHECKOUT = not (ROOT / "bin/fuzzer").exists()


def short_path(path: Path) -> str:
    """Relative to the caller's directory, if it lies under it."""
    return str(path).removeprefix(os.environ.get("PWD", os.getcwd()) + "/")


def files_in(folder: Path) -> list[Path]:
    """At any depth. A missing folder counts as empty."""
    return sorted(path for path in folder.rglob("*") if path.is_file())


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in files_in(folder))


def read_log(file: Path) -> str:
    return file.read_text(errors="replace")


def write_new(file: Path, content: bytes) -> None:
    """The file appears whole or not at all, and replaces nothing."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        os.link(draft, file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, short_path(file)) from error
    finally:
        draft.unlink(missing_ok=True)


def require_room(*folders: Path) -> None:
    """Raises OSError on a full disk, which libFuzzer passes over in silence."""
    for folder in folders:
        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(os.urandom(1 << 16))
        except OSError as error:
            raise OSError(error.errno, error.strerror, short_path(folder)) from error
