"""The judge's end of the sandbox: starts the fork server, and takes confined children from it."""

import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from . import launch
from .usage import measure
from .watch import SandboxLost, Usage

START_SECONDS = 300  # Matplotlib's first ever start lists the machine's fonts


class Sandbox:
    """Made once, and inherited by worker processes. Each of them gets its own keeper."""

    name = "confined"

    def __init__(self, data: Path | None, memory_mb: int, may_change_user: bool = False) -> None:
        self._folder = tempfile.mkdtemp(prefix="autograder-")
        os.chmod(self._folder, 0o711)
        if data:
            shutil.copytree(data, Path(self._folder, "data"), copy_function=shutil.copyfile)
            for path in (Path(self._folder, "data"), *Path(self._folder, "data").rglob("*")):
                path.chmod(0o755)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._doors, theirs = zip(socket.socketpair(), socket.socketpair(), strict=True)
        descriptors = [door.fileno() for door in theirs]
        self._server = subprocess.Popen(
            launch.command("server", "main", self._folder, *descriptors, memory_mb << 20, may_change_user),
            env=launch.environment(),
            cwd=self._folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            pass_fds=descriptors,
            start_new_session=True,
        )
        for door in theirs:
            door.close()
        self._keepers: dict[tuple[int, bool], socket.socket] = {}

    def expect_plots(self) -> None:
        """Have Matplotlib load now, while other things start."""
        with suppress(OSError):
            self._doors[True].send(b".")

    def start(self, plotting: bool) -> "ForkedChild":
        try:
            keeper = self._keeper(plotting)
            message, descriptors, _, _ = socket.recv_fds(keeper, 4096, 1)
            if descriptors:
                pid, scratch = message.split(b" ", 1)
                child = ForkedChild(keeper, socket.socket(fileno=descriptors[0]), int(pid), os.fsdecode(scratch))
                if child.receive(START_SECONDS) == b"\n":
                    return child
                child.stop()
        except OSError:
            pass
        last_words = os.pread(self._log.fileno(), 1 << 16, 0).decode(errors="replace").strip().splitlines()
        raise SandboxLost(last_words[-1] if last_words else "the fork server has stopped")

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._server.pid, signal.SIGKILL)
        self._server.wait()
        for end in (*self._doors, *self._keepers.values()):
            end.close()
        self._log.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _keeper(self, plotting: bool) -> socket.socket:
        key = os.getpid(), plotting
        if key not in self._keepers:
            ours, theirs = socket.socketpair()
            self._keepers[key] = ours
            ours.settimeout(START_SECONDS)
            with theirs:
                socket.send_fds(self._doors[plotting], [b"."], [theirs.fileno()])
        return self._keepers[key]


class ForkedChild:
    def __init__(self, keeper: socket.socket, connection: socket.socket, pid: int, scratch: str) -> None:
        self._keeper, self._connection, self._pid, self._scratch = keeper, connection, pid, scratch
        self._unsent = memoryview(b"")
        self._poll = select.poll()

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data)
        self._push()

    def receive(self, seconds: float) -> bytes | None:
        self._poll.register(self._connection, select.POLLIN | (select.POLLOUT if self._unsent else 0))
        self._poll.poll(seconds * 1000)
        if self._unsent:
            self._push()
        try:
            return self._connection.recv(1 << 16, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def usage(self) -> Usage:
        return measure(self._pid, self._scratch)

    def stop(self) -> None:
        with suppress(OSError):
            self._keeper.send(b".")
        self._connection.close()

    def _push(self) -> None:
        with suppress(OSError):
            self._unsent = self._unsent[self._connection.send(self._unsent, socket.MSG_DONTWAIT) :]
