"""Children that are ordinary processes: time limits, but no confinement. It works on every system."""

import os
import queue
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import launch
from .watch import SandboxLost, Usage

START_SECONDS = 300


@dataclass
class Spawner:
    data: Path | None
    measure: Callable[[int, str], Usage] | None = None  # without it, the clock stands in for CPU time
    name = "none"

    def expect_plots(self) -> None:
        """Nothing is kept warm."""

    def start(self, plotting: bool) -> "SpawnedChild":
        return SpawnedChild(self, plotting)

    def close(self) -> None:
        """Nothing outlives a child."""


class SpawnedChild:
    def __init__(self, spawner: Spawner, plotting: bool) -> None:
        self._measure = spawner.measure
        self._scratch = tempfile.mkdtemp(prefix="autograder-")
        if spawner.data:
            shutil.copytree(spawner.data, Path(self._scratch, "data"))
        self._process = subprocess.Popen(
            launch.command("child", "serve_standard_streams", plotting),
            env=launch.environment(),
            cwd=self._scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # Threads, because Windows cannot wait on a pipe with a deadline.
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._outgoing: queue.Queue[bytes] = queue.Queue()
        self._stopped = False
        for pump in (self._read, self._write):
            threading.Thread(target=pump, daemon=True).start()
        greeting = self.receive(START_SECONDS)
        if not greeting:
            self.stop()
            raise SandboxLost("a new Python process could not load NumPy and Matplotlib")
        self._pid = int(greeting)  # on Windows, the process that we started is only a launcher
        self._born, self._starting_cost = time.monotonic(), 0.0
        self._starting_cost = self.usage().cpu_seconds

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._incoming.get(timeout=seconds)
        except queue.Empty:
            return None

    def usage(self) -> Usage:
        if not self._measure:
            return Usage(time.monotonic() - self._born)
        usage = self._measure(self._pid, self._scratch)
        return usage._replace(cpu_seconds=usage.cpu_seconds - self._starting_cost)

    def stop(self) -> None:
        self._stopped = True
        if os.name == "posix":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._outgoing.put(b"")
        while self.receive(0):  # frees the reader, if a flood has filled its queue
            pass
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while (data := os.read(stream.fileno(), 1 << 16)) and not self._stopped:
                self._incoming.put(data)
        self._incoming.put(b"")

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:
            for data in iter(self._outgoing.get, b""):
                stream.write(data)
                stream.flush()
