"""Confinement, in three steps that each give up more: the server's, a keeper's and a child's.

A child can read Python and the assignment's data, write its scratch folder, and do nothing else.
"""

import ctypes
import os
import pwd
import resource
import signal
import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import landlock
from landlock import FSAccess

from . import installation, syscalls

MAX_OPEN_FILES = 64
MAX_FILE_BYTES = 16 << 20
SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 4, 22, 38, 2


class Confinement:
    def __init__(self, data: str, secrets: Sequence[str], may_change_user: bool) -> None:
        self._readable = [*installation.paths(secrets), *SYSTEM_FILES, data]
        self._with_landlock = _has_landlock()
        as_root = os.geteuid() == 0
        self._changes_user = may_change_user and as_root and not self._with_landlock
        self._server_filter = _Filter(syscalls.compile_filter(for_forking=True))
        self._child_filter = _Filter(syscalls.compile_filter())

    def of_server(self, workspace: str) -> None:
        """Before any of the lesson's imports. Every scratch folder will be in `workspace`."""
        _call_prctl(_SET_NO_NEW_PRIVS, 1)
        self._restrict_files(workspace)
        if self._changes_user:
            _become_unused_user(workspace)
        _call_prctl(_SET_DUMPABLE, 0)  # no core dumps, and no reading of its memory through /proc
        self._server_filter.install()

    def of_keeper(self, scratch: str, address_space: int) -> None:
        """Before the lesson's leading cells."""
        self._restrict_files(scratch)
        _overlook_modes_and_times(scratch)
        for limit, value in (
            (resource.RLIMIT_AS, address_space),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(limit, (value, value))

    def of_child(self) -> None:
        """Before any student code."""
        _call_prctl(_SET_PDEATHSIG, signal.SIGKILL)
        self._child_filter.install()

    def _restrict_files(self, writable: str) -> None:
        if not self._with_landlock:
            return
        ctypes.set_errno(0)  # the library takes any stale errno for a failure
        rules = landlock.Ruleset()
        read = FSAccess.READ_FILE | FSAccess.READ_DIR
        write = FSAccess.WRITE_FILE | FSAccess.TRUNCATE
        arrange = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.MAKE_SYM | FSAccess.REFER
        arrange |= FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
        rules.allow(*filter(os.path.isdir, self._readable), rules=read)
        files = [path for path in self._readable if os.path.exists(path)]
        rules.allow(*(path for path in files if not os.path.isdir(path)), rules=FSAccess.READ_FILE)
        rules.allow(os.devnull, rules=(FSAccess.READ_FILE | write) & FSAccess.all())
        rules.allow(writable, rules=(read | write | arrange) & FSAccess.all())
        rules.apply()
        os.close(rules._fd)


class _Filter:
    def __init__(self, program: bytes) -> None:
        self._instructions = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(self._instructions))
        self._header = ctypes.create_string_buffer(header)

    def install(self) -> None:
        _call_prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(self._header))


def _overlook_modes_and_times(scratch: str) -> None:
    """Landlock cannot allow these calls for one folder, and shutil.copy and shelve make them."""

    def inside_scratch(real: Callable[..., None], path: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(path, int) or scratch not in os.fsdecode(os.path.abspath(path)):
            real(path, *args, **kwargs)
        else:
            os.stat(path)  # it must still exist

    for name in ("chmod", "utime"):
        setattr(os, name, partial(inside_scratch, getattr(os, name)))


def _has_landlock() -> bool:
    try:
        ctypes.set_errno(0)
        return bool(landlock.landlock_abi_version() >= 1)
    except (OSError, ValueError):  # in explaining a failure, it trips over a kernel like 6.1.85+
        return False


def _become_unused_user(workspace: str) -> None:
    taken = {entry.pw_uid for entry in pwd.getpwall()}
    user = next(uid for uid in range(61000, 65000) if uid not in taken)
    os.chown(workspace, user, user)
    os.chmod(workspace, 0o300)  # unlisted, since only its name guards the reference's folder
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _call_prctl(option: int, second: int, third: int = 0) -> None:
    if _prctl(option, second, third, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")
