"""Confinement, in three steps that each give up more: the server's, a keeper's and a child's.

A child can read Python and the assignment's data, write its scratch folder, and do nothing else.
"""

import ctypes
import os
import resource
import signal
import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import values
from . import by_landlock, by_namespace, by_user, installation, libc, syscalls

# Of keeping a process from files, best first. All else that a child gives up is the same in each.
WAYS = {"Landlock": by_landlock, "namespaces": by_namespace, "another user": by_user}
MAX_OPEN_FILES = 64
MAX_FILE_BYTES = 16 << 20
SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)

_ADAPTERS = os.path.dirname(values.__file__)  # some are imported only when they are needed
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 4, 22, 38, 2


class Confinement:
    def __init__(self, way: str, data: str, secrets: Sequence[str]) -> None:
        self._way = WAYS[way]
        wanted = [*installation.paths(secrets), *SYSTEM_FILES, _ADAPTERS, data]
        self._readable = list(filter(os.path.exists, wanted))
        self._server_filter = _Filter(syscalls.compile_filter(for_forking=True))
        self._child_filter = _Filter(syscalls.compile_filter())

    def of_server(self, workspace: str) -> None:
        """Before any of the lesson's imports. Every scratch folder will be in `workspace`."""
        _call_prctl(_SET_NO_NEW_PRIVS, 1)
        self._way.of_server(self._readable, workspace)
        _call_prctl(_SET_DUMPABLE, 0)  # no core dumps, and no reading of its memory through /proc
        self._server_filter.install()

    def of_keeper(self, scratch: str, address_space: int) -> None:
        """Before the lesson's leading cells."""
        self._way.of_keeper(self._readable, scratch)
        _call_prctl(_SET_DUMPABLE, 0)  # a change of user resets it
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


class _Filter:
    def __init__(self, program: bytes) -> None:
        self._instructions = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(self._instructions))
        self._header = ctypes.create_string_buffer(header)

    def install(self) -> None:
        _call_prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(self._header))


def _overlook_modes_and_times(scratch: str) -> None:
    """No filter can allow these calls for one folder, and shutil.copy and shelve make them."""

    def inside_scratch(real: Callable[..., None], path: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(path, int) or scratch not in os.fsdecode(os.path.abspath(path)):
            real(path, *args, **kwargs)
        else:
            os.stat(path)  # it must still exist

    for name in ("chmod", "utime"):
        setattr(os, name, partial(inside_scratch, getattr(os, name)))


def _call_prctl(option: int, second: int, third: int = 0) -> None:
    libc.call("prctl", option, second, third, 0, 0)
