"""Describes an error by the student's own cells and lines."""

import linecache
import re
import traceback
from collections.abc import Callable
from typing import Any

from .scratch import SCRATCH_PREFIX

MAX_TEXT = 300
MAX_FRAMES = 4
# Addresses and scratch folders differ from run to run, and a file must always give the same result.
_VARIES = re.compile(rf" at 0x[0-9a-fA-F]+|[^\s'\"]*{SCRATCH_PREFIX}\w+[/\\]*")

# From a code object's file name and line number, to words for that place and the line's text.
Locate = Callable[[str, int], tuple[str, str]]


def by_line_alone(file: str, line: int) -> tuple[str, str]:
    """A live kernel's file names mean nothing to a student."""
    return f"line {line}", linecache.getline(file, line)


def classes(error: BaseException) -> list[str]:
    return [kind.__name__ for kind in type(error).__mro__]


def summary(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        text = ""
    text = _VARIES.sub("", text[: 2 * MAX_TEXT])[:MAX_TEXT].strip()
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def own_lines(error: BaseException, namespace: dict[str, Any], locate: Locate) -> str:
    frames = dict.fromkeys(
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if line
        and (frame.f_globals is namespace or _is_a_module_of_theirs(frame.f_code.co_filename))
    )
    places = [
        (*(_in_a_module if _is_a_module_of_theirs(file) else locate)(file, line), function)
        for file, line, function in frames
    ]
    # The body of a magic has no source to quote, but a function's name still helps.
    telling = [place for place in places if place[1] or place[2] != "<module>"]
    return "\n".join(quote(*place) for place in telling[-MAX_FRAMES:])


def _is_a_module_of_theirs(file: str) -> bool:
    return SCRATCH_PREFIX in file and file.endswith(".py")


def _in_a_module(file: str, line: int) -> tuple[str, str]:
    return f"{_VARIES.sub('', file)}, line {line}", linecache.getline(file, line)


def quote(place: str, text: str, function: str = "<module>") -> str:
    """For example "cell 7, line 3, in relu: return max(0, z)"."""
    inside = "" if function == "<module>" else f", in {function}"
    return f"{place}{inside}: {text.strip()[:MAX_TEXT]}".removesuffix(": ")
