"""Describes an error by the student's own cells and lines."""

import linecache
import re
import traceback
from typing import Any

MAX_TEXT = 300
MAX_FRAMES = 4


def summary(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        text = ""
    # Addresses differ from run to run, and the same file must give the same result.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text[:MAX_TEXT]).strip()
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def own_lines(error: BaseException, namespace: dict[str, Any]) -> str:
    frames = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    return "\n".join(place(*frame) for frame in list(dict.fromkeys(frames))[-MAX_FRAMES:])


def place(file: str, line: int, function: str = "<module>") -> str:
    """For example "cell 7, line 3, in relu: return max(0, z)". A live kernel's file names mean nothing."""
    cell = f"{file}, " if file.startswith("cell ") else ""
    inside = "" if function == "<module>" else f", in {function}"
    return f"{cell}line {line}{inside}: {linecache.getline(file, line).strip()[:MAX_TEXT]}"
