"""Turns a fresh fork into a child that can read Python, write its scratch folder, and do nothing else."""

import ctypes
import os
import resource
import signal
import struct
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import landlock
from landlock import FSAccess

MAX_OPEN_FILES = 32
MAX_FILE_BYTES = 16 << 20
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo")
READABLE_FILES = ("/etc/ld.so.cache", "/dev/urandom")

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 4, 22, 38, 2


@dataclass
class Policy:
    scratch: str
    address_space: int
    files: "landlock.Ruleset | None"
    user: int | None
    syscalls: bytes


def confine(policy: Policy, keep_open: int) -> None:
    os.chdir(policy.scratch)
    _limit_resources(policy.address_space)
    _call_prctl(_SET_NO_NEW_PRIVS, 1)
    if policy.files:
        _restrict_files(policy.files)
    if policy.user:
        _become(policy.user)
    _close_files_but(keep_open)
    die_with_parent()  # after the change of user, which would clear it
    _call_prctl(_SET_DUMPABLE, 0)  # a core dump would be written outside
    _filter_syscalls(policy.syscalls)


def has_landlock() -> bool:
    try:
        ctypes.set_errno(0)
        return bool(landlock.landlock_abi_version() >= 1)
    except OSError:
        return False


def file_rules(scratch: str, data: str) -> "landlock.Ruleset":
    ctypes.set_errno(0)  # the library takes any stale errno for a failure
    rules = landlock.Ruleset()
    read, write = FSAccess.READ_FILE, FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & FSAccess.all())
    folders = [*python_folders(), *SYSTEM_LIBRARIES, data]
    rules.allow(*filter(os.path.isdir, folders), rules=read | FSAccess.READ_DIR)
    rules.allow(*filter(os.path.exists, READABLE_FILES), rules=read)
    rules.allow(os.devnull, rules=read | write)
    rules.allow(scratch, rules=read | write | FSAccess.READ_DIR | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)
    return rules


def python_folders() -> list[str]:
    """Not all of sys.path: an editable install puts the repository there, solutions included."""
    packages = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib"), *packages]


def die_with_parent() -> None:
    _call_prctl(_SET_PDEATHSIG, signal.SIGKILL)


def _limit_resources(address_space: int) -> None:
    for limit, value in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))


def _restrict_files(rules: "landlock.Ruleset") -> None:
    ctypes.set_errno(0)
    rules.apply()


def _become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _close_files_but(descriptor: int) -> None:
    os.dup2(0, 2)  # the server's error log; 0 and 1 are the null device
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, 1024)


def _filter_syscalls(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(struct.pack("HP", len(program) // 8, ctypes.addressof(instructions)))
    _call_prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(header))


def _call_prctl(option: int, second: int, third: int = 0) -> None:
    if _prctl(option, second, third, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")
