"""Keeps a process from private files by making it a user who owns none. It needs root.

What is open to every user stays open, so this way comes last.
"""

import os
import pwd


def is_possible() -> bool:
    return os.geteuid() == 0


def of_server(readable: list[str], writable: str) -> None:
    os.chmod(writable, 0o711)  # so that no child finds another's scratch folder


def of_keeper(readable: list[str], scratch: str) -> None:
    taken = {entry.pw_uid for entry in pwd.getpwall()}
    user = next(uid for uid in range(61000, 65000) if uid not in taken)
    os.chown(scratch, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
