"""The warm process that children are forked from. It starts clean, and never sees a check or a submission.

    server ── forks ─► keeper (one for each judge) ── forks ─► child (one for each submission)

There are two servers, because a process that holds Matplotlib takes three times as long to fork.
"""

import gc
import os
import pwd
import resource
import select
import shutil
import signal
import socket
import struct
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import numpy as np

from . import child, confine, syscalls, warmup


def main(folder: str, plain: int, plotting: int, memory: int, may_change_user: bool) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    syscall_filter = syscalls.compile_filter()
    with_landlock = confine.has_landlock()
    user = _unused_user() if may_change_user and os.geteuid() == 0 and not with_landlock else None

    def keep(judge: socket.socket) -> None:
        scratch = tempfile.mkdtemp(dir=folder)
        if user:
            os.chown(scratch, user, user)
        data = os.path.join(folder, "data")
        rules = confine.file_rules(scratch, data) if with_landlock else None
        _keep(judge, confine.Policy(scratch, _address_space() + memory, rules, user, syscall_filter), data)

    def serve_plotting() -> None:
        os.close(plain)
        select.select([plotting], [], [])  # Matplotlib loads only once somebody wants it
        child.prepare(plotting=True)
        warmup.plotting()
        _accept(plotting, keep)

    warmup.plain()
    _fork(serve_plotting)
    os.close(plotting)
    child.prepare(plotting=False)
    _accept(plain, keep)
    # Even a judge that was killed leaves nothing behind.
    shutil.rmtree(folder, ignore_errors=True)


def _accept(descriptor: int, keep: Callable[[socket.socket], None]) -> None:
    """Give each judge that sends a socket its own keeper, until no judge is left."""
    gc.collect()
    gc.freeze()  # a collection would write to, and so copy, every page
    gc.set_threshold(20_000)
    door = socket.socket(fileno=descriptor)

    def become_keeper(judge: int) -> None:
        door.close()
        keep(socket.socket(fileno=judge))

    while True:
        message, received, _, _ = socket.recv_fds(door, 1, 1)
        if not message:
            return
        for judge in received:
            _fork(become_keeper, judge)
            os.close(judge)


def _keep(judge: socket.socket, policy: confine.Policy, data: str) -> None:
    """Hand the judge one child at a time. Any byte from it, or its death, ends the current one."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _run_beside(judge)
    has_data = os.path.isdir(data)
    wanted = True
    while wanted:
        if has_data:
            os.symlink(data, os.path.join(policy.scratch, "data"))
        ours, theirs = socket.socketpair()
        pid = _fork(_live, policy, theirs.fileno())
        theirs.close()
        wanted = False
        with suppress(OSError):
            with ours:
                socket.send_fds(judge, [b"%d %s" % (pid, os.fsencode(policy.scratch))], [ours.fileno()])
            wanted = bool(judge.recv(1))
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        with suppress(FileNotFoundError):
            for name in os.listdir(policy.scratch):
                os.unlink(os.path.join(policy.scratch, name))


def _run_beside(judge: socket.socket) -> None:
    with suppress(OSError):
        [pid] = struct.unpack("i", judge.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4))
        os.sched_setaffinity(0, os.sched_getaffinity(pid))


def _live(policy: confine.Policy, connection: int) -> NoReturn:
    confine.confine(policy, keep_open=connection)
    tempfile.tempdir = policy.scratch
    os.write(connection, b"\n")  # confined: from here on, a death is the submission's doing
    child.serve(open(connection, "rb"), connection)  # noqa: SIM115


def _fork(work: Callable[..., object], *arguments: object) -> int:
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _address_space() -> int:
    np.ones((200, 200)) @ np.ones((200, 200))  # BLAS maps its buffers on first use, and dies if it cannot
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def _unused_user() -> int:
    taken = {entry.pw_uid for entry in pwd.getpwall()}
    return next(uid for uid in range(61000, 65000) if uid not in taken)
