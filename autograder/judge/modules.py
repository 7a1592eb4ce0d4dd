"""The student's own modules that a notebook imports."""

import re
from collections.abc import Callable, Iterable, Mapping

from ..assignment.model import Assignment
from ..intake.cells import Cell

MAX_CHARACTERS = 2_000_000


def mentioned_in(
    cells: list[Cell], paths: Iterable[str], read: Callable[[str], str]
) -> dict[str, str]:
    """Each module or whole package whose name is in the code, or in another such module."""
    by_name: dict[str, list[str]] = {}
    for path in paths:
        parts = path.removesuffix(".py").split("/")
        if all(part.isidentifier() for part in parts):
            by_name.setdefault(parts[0], []).append(path)
    found, room = {}, MAX_CHARACTERS
    waiting = [cell.source for cell in cells if cell.kind == "code"] if by_name else []
    while waiting:
        lines = " ".join(re.findall(r"(?m)^.*(?:import|%run).*", waiting.pop()))
        for name in sorted(by_name.keys() & set(re.findall(r"\w+", lines))):
            for path in by_name.pop(name):
                if (room := room - len(text := read(path))) >= 0:
                    found[path] = text
                    waiting.append(text)
    return found


def changed_from_handout(assignment: Assignment, modules: Mapping[str, str]) -> dict[str, str]:
    return {
        path: text for path, text in modules.items() if not is_as_handed_out(assignment, path, text)
    }


def is_as_handed_out(assignment: Assignment, path: str, text: str) -> bool:
    original = assignment.handed_out_code.get(path)
    return original is not None and original.splitlines() == text.splitlines()
