"""The system calls that Python's own library lacks."""

import ctypes
import os

_LIBC = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: int | str | bytes | None) -> None:
    """Text goes as a path, and None as a null pointer. A failure raises OSError."""
    if getattr(_LIBC, name)(*map(_as_c, arguments)):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def _as_c(argument: int | str | bytes | None) -> object:
    if isinstance(argument, int):
        return ctypes.c_ulong(argument)
    return argument if argument is None else os.fsencode(argument)
