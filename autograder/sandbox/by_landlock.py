"""Keeps a process from files with Landlock's rules. It needs Linux 5.13, and no privilege."""

import ctypes
import os

import landlock
from landlock import FSAccess


def is_possible() -> bool:
    try:
        ctypes.set_errno(0)
        return bool(landlock.landlock_abi_version() >= 1)
    except (OSError, ValueError):  # in explaining a failure, it trips over a kernel like 6.1.85+
        return False


def of_server(readable: list[str], writable: str) -> None:
    ctypes.set_errno(0)  # the library takes any stale errno for a failure
    rules = landlock.Ruleset()
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    write = FSAccess.WRITE_FILE | FSAccess.TRUNCATE
    arrange = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.MAKE_SYM | FSAccess.REFER
    arrange |= FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
    rules.allow(*filter(os.path.isdir, readable), rules=read)
    rules.allow(*(path for path in readable if not os.path.isdir(path)), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=(FSAccess.READ_FILE | write) & FSAccess.all())
    rules.allow(writable, rules=(read | write | arrange) & FSAccess.all())
    rules.apply()
    os.close(rules._fd)


def of_keeper(readable: list[str], scratch: str) -> None:
    of_server(readable, scratch)  # a second set of rules can only narrow the first
