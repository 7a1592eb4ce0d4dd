"""Hands one judge one child at a time, each forked from the same start and with a fresh folder."""

import gc
import os
import random
import signal
import socket
import struct
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from . import child, messages, scratch, stubs
from .confine import MAX_OPEN_FILES, Confinement
from .notebook import Notebook


def keep(
    judge: socket.socket,
    notebook: Notebook,
    workspace: str,
    contents: scratch.Contents,
    confinement: Confinement | None,
    address_space: int,
) -> None:
    """The judge sends the cells to share, and is greeted only if they can be shared."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _run_beside(judge)
    folder = tempfile.mkdtemp(prefix=scratch.SCRATCH_PREFIX, dir=workspace)
    with judge.makefile("rb") as incoming:
        start = messages.read_program(incoming.readline())
    if confinement:
        confinement.of_keeper(folder, address_space + (start.memory_mb << 20))
    child.move_into(notebook, folder)
    child.preload([name for name in start.imports if name.partition(".")[0] in sys.modules])
    if start.cells:
        scratch.fill(folder, contents)
        if not _run_shared_start(notebook, start):
            return
        contents = scratch.contents(folder)
    os.dup2(1, 2)  # the server's log is not for children
    stubs.known_stubs(*start.stubs.values())
    gc.freeze()
    working_folder, dice = os.getcwd(), random.getstate()

    def live(connection: int) -> NoReturn:
        judge.close()
        os.chdir(working_folder)
        random.setstate(dice)  # a fork reseeds it
        if confinement:
            confinement.of_child()
        os.write(connection, b"%d\n" % os.getpid())  # from here on, a death is the notebook's doing
        child.serve(notebook, open(connection, "rb"), connection)  # noqa: SIM115

    judge.send(os.fsencode(f"{os.getpid()} {folder}"))
    scratch.empty(folder)
    with suppress(ConnectionError):
        while received := socket.recv_fds(judge, 1, 1)[1]:
            scratch.fill(folder, contents)
            pid = fork(partial(live, received[0]))
            os.close(received[0])
            try:
                judge.recv(1)  # any byte, or the judge's death, ends this child
            finally:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            scratch.empty(folder)


def fork(work: Callable[[], object]) -> int:
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)


def _run_shared_start(notebook: Notebook, start: messages.Program) -> bool:
    """Return whether a fork is as good as a run of its own. Threads and open files are not."""
    before = _open_files(), threading.active_count()
    notebook.run(start, len)
    failed = any(statement.failed for statement in notebook.history)
    return not failed and (_open_files(), threading.active_count()) == before


def _open_files() -> list[int]:
    found = []
    for descriptor in range(MAX_OPEN_FILES):
        with suppress(OSError):
            os.fstat(descriptor)
            found.append(descriptor)
    return found


def _run_beside(judge: socket.socket) -> None:
    with suppress(OSError):
        [pid] = struct.unpack("i", judge.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4))
        os.sched_setaffinity(0, os.sched_getaffinity(pid))
