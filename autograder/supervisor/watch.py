"""Reads one child's lines, and holds it to its limits while waiting for them."""

import time
from typing import NamedTuple, Protocol

from .. import wire

TICK = 0.02  # seconds between looks at a busy child
WALL_FACTOR = 10  # limits count CPU time, so that a busy machine changes no grade; this is the backstop
MAX_SCRATCH_BYTES = 32 << 20
MAX_THREADS = 64


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int = 0
    scratch_bytes: int = 0
    threads: int = 1


class Child(Protocol):
    def send(self, data: bytes) -> None:
        """Start sending. It never blocks, and a dead child shows up in `receive`."""

    def receive(self, seconds: float) -> bytes | None:
        """Some bytes, or None if none came in time, or b"" at the end."""

    def usage(self) -> Usage: ...

    def stop(self) -> None: ...


class Launcher(Protocol):
    """A Sandbox or a Spawner."""

    name: str

    def expect_plots(self) -> None: ...

    def start(self, plotting: bool) -> Child: ...

    def close(self) -> None: ...


class SandboxLost(Exception):
    """The fault is ours or the machine's, and must not cost the student."""


class Lost(Exception):
    """The child is past saving. The argument says why: timeout, memory, crashed, or plotting."""


class Watch:
    def __init__(self, child: Child, memory_mb: int, deadline: float) -> None:
        self.child, self._deadline = child, deadline
        self.spent = 0.0
        self._allowed = Usage(0, (memory_mb + 100) << 20, MAX_SCRATCH_BYTES, MAX_THREADS)
        self._born = self._looked = time.monotonic()
        self._lines: list[bytes] = []
        self._partial = bytearray()

    def read(self, seconds: float, budget: float) -> bytes:
        """The next line, within `seconds` for this step and `budget` for the child's whole life."""
        if not self._lines:
            self._wait(seconds, budget)
        line = self._lines.pop()
        if line in (wire.OUT_OF_MEMORY, wire.NEEDS_MATPLOTLIB):
            raise Lost("memory" if line == wire.OUT_OF_MEMORY else "plotting")
        return line

    def _wait(self, seconds: float, budget: float) -> None:
        began = time.monotonic()
        first: Usage | None = None
        while not self._lines:
            self._take(self.child.receive(TICK))
            now = time.monotonic()
            if now - self._looked < TICK:
                continue
            self._looked, usage = now, self.child.usage()
            first = first or usage
            self.spent = max(usage.cpu_seconds, (now - self._born) / WALL_FACTOR)
            # A step is blamed for what grows while it runs, and not for what an earlier one left.
            for before, size, most in zip(first[1:], usage[1:], self._allowed[1:], strict=True):
                if size > max(before, most) or size > 16 * most:
                    raise Lost("memory")
            used = max(usage.cpu_seconds - first.cpu_seconds, (now - began) / WALL_FACTOR)
            if (used > seconds and not self._lines) or self.spent > budget or now > self._deadline:
                raise Lost("timeout")

    def _take(self, data: bytes | None) -> None:
        if data == b"" or len(self._partial) > wire.MAX_BYTES:
            raise Lost("crashed")
        if data:
            self._partial += data
            if b"\n" in data:
                *lines, rest = bytes(self._partial).split(b"\n")
                self._lines, self._partial = lines[::-1], bytearray(rest)
