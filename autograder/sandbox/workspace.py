"""A fork server's temporary folder: the data, and a workspace with every scratch folder."""

import os
import time
from contextlib import suppress

from . import scratch

_TRIES = 40
_DETACH = 2


def inside(folder: str) -> str:
    return os.path.join(folder, "work")


def mount_point(folder: str) -> str:
    """Beside the folder and not in it, so that emptying never walks into what is mounted."""
    return f"{os.path.realpath(folder)}-root"


def remove(folder: str) -> None:
    """Processes may still be dying in it, or emptying their own part of it."""
    from . import libc  # only Linux has a fork server

    with suppress(OSError):
        libc.call("umount2", mount_point(folder), _DETACH)  # older gVisor's mounts outlive it
    with suppress(OSError):
        os.rmdir(mount_point(folder))
    for _ in range(_TRIES):
        with suppress(OSError):
            os.chmod(inside(folder), 0o700)
        with suppress(OSError):
            scratch.empty(folder)
            os.rmdir(folder)
        if not os.path.exists(folder):
            return
        time.sleep(0.05)
