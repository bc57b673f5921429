"""Tells the machine's trouble from a fault of the code under test, by what a program printed."""

import re

from .workspace import INPUT_MEGABYTES

_NO_MEMORY = re.compile(
    r"Sanitizer:? (failed to allocate|out.of.memory|allocator is out of memory)"
    r"|ERROR: Failed to mmap|ReserveShadowMemoryRange failed"
)


def asked_for_too_much(log: str) -> bool:
    """The sanitizer refuses a huge allocation before libFuzzer can hold it against the limit."""
    asked = re.search(r"trying to allocate (0x[0-9a-f]+) bytes", log)
    return asked is not None and int(asked[1], 16) > INPUT_MEGABYTES << 20


def trouble_in(log: str) -> str | None:
    if complaint := re.search(r"(?m)^vicinity: (?!\d+ cases, )(.+)", log):
        return complaint[1]
    if _NO_MEMORY.search(log) and not asked_for_too_much(log):
        return "the sanitizer cannot get memory from the machine"
    return None
