"""Measures a child from outside."""

from contextlib import suppress

from ..sandbox import scratch
from .watch import Usage


def measure(pid: int, folder: str) -> Usage:
    import psutil  # most children finish before anybody looks

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        with process.oneshot():
            cpu, memory = process.cpu_times(), process.memory_info().rss
            return Usage(cpu.user + cpu.system, memory, scratch.size(folder), process.num_threads())
    return Usage(0)
