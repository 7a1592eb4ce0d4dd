"""Measures a child from outside."""

import os
from contextlib import suppress

from .watch import Usage

_BYTES_PER_FILE = 32 << 10  # so that a flood of empty files counts too


def measure(pid: int, scratch: str) -> Usage:
    import psutil  # most children finish before anybody looks

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        with process.oneshot():
            cpu = process.cpu_times()
            return Usage(cpu.user + cpu.system, process.memory_info().rss, _size(scratch), process.num_threads())
    return Usage(0)


def _size(folder: str) -> int:
    size = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                size += max(entry.stat(follow_symlinks=False).st_size, _BYTES_PER_FILE)
    return size
