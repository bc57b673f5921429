"""How a script runs other programs, and how it ends."""

import os
import re
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NoReturn

Word = str | int | Path

CORES = len(os.sched_getaffinity(0))


class Trouble(Exception):
    """Bad usage, or a fault of the machine or the harness: never one of the code under test."""


def script() -> str:
    """The script as its user called it, which its wrapper passes first."""
    return sys.argv[1]


def say(message: str) -> None:
    print(message, file=sys.stderr)


def exit_with(main: Callable[[], int]) -> NoReturn:
    """Exit code 1 is kept for checks that fail, so no exception may reach Python, which would use it."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except Trouble as error:
        reason = str(error)
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    except MemoryError:
        reason = "the machine has too little memory"
    except Exception:
        reason = traceback.format_exc().rstrip()
    try:
        say(f"{Path(script()).name}: {reason}")
    finally:
        os._exit(2)  # even if the message too is bound for the full disk


def shell_words(*words: Word) -> str:
    """A line for a shell, quoted as the vicinity command quotes."""
    return " ".join(
        word if re.fullmatch(r"[\w./,=+:@-]+", word, re.ASCII) else "'" + word.replace("'", r"'\''") + "'"
        for word in map(str, words)
    )


def ending(status: int) -> str:
    return f"exit code {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"


def capture(
    *command: Word, env: Mapping[str, str] | None = None, cwd: Path | None = None, stderr: int | None = subprocess.PIPE
) -> subprocess.CompletedProcess[str]:
    """`env` is added to the environment."""
    return subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **(env or {})},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=stderr,
        errors="surrogateescape",
    )


def quietly(*command: Word, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> bool:
    """Whether the command succeeds. Prints its output only if not."""
    done = capture(*command, env=env, cwd=cwd, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        say(done.stdout.rstrip("\n"))
    return done.returncode == 0
