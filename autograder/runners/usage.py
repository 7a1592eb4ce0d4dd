"""Measures a child from outside."""

import re
from contextlib import suppress
from pathlib import Path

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


def largest_size(pid: int) -> int:
    """Of its address space so far, which is what its limit is set on."""
    with suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        return max(map(int, re.findall(r"Vm(?:Peak|Size):\s*(\d+)", status)), default=0) << 10
    return 0
