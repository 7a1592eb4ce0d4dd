"""Finds the notebook's saved file, and says how it differs from what the kernel holds."""

import ast
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..assignment.model import Assignment
from ..checks.key import AnswerKey
from ..intake.cells import Cell, Unreadable, read_cells
from ..judge.grading import Judge, grade_cells
from ..judge.relevance import relevance
from ..judge.result import ExerciseResult, Result
from ..runners.spawned import Spawner
from ..sandbox import statements
from .in_kernel import own_modules, source_of

_SAVE = "Save the notebook, then run this cell again."
_ROOM_FOR_REPLIES = 512 << 20


def find_saved(assignment: Assignment, namespace: dict[str, Any]) -> tuple[Path, list[Cell]] | None:
    if "google.colab" in sys.modules:
        return None
    # Editors tell the kernel its file, but not always after a rename. Then the newest is likeliest.
    told = [
        namespace.get("__vsc_ipynb_file__"),
        namespace.get("__session__"),
        os.environ.get("JPY_SESSION_NAME"),
    ]
    named = [
        path
        for name in told
        if isinstance(name, str)
        for path in (Path(name), Path(Path(name).name))
    ]
    nearby = sorted(
        filter(Path.is_file, Path().glob("*.ipynb")), key=os.path.getmtime, reverse=True
    )
    for path in (*named, *nearby):
        with suppress(OSError, Unreadable):
            cells = read_cells(path.name, path.read_bytes())
            if path in named or relevance(assignment, cells):
                return path, cells
    return None


def grade_afresh(key: AnswerKey, cells: list[Cell]) -> Result:
    """With the grader's own runner, in a new process."""
    launcher = Spawner(key.assignment.files, key.assignment.preloaded)
    judge = Judge(key, launcher, extra_room=_ROOM_FOR_REPLIES)
    return grade_cells(judge, "", cells, own_modules(key.assignment, cells))


def mismatch(
    saved: ExerciseResult, live: ExerciseResult, cells: list[Cell], namespace: dict[str, Any]
) -> str:
    name = saved.name
    if live.started and not saved.started:
        return f"In the saved file, {name} is still the empty stub. {_SAVE}"
    if _is_missing(saved) and not _is_missing(live):
        return (
            f"The kernel remembers {name}, but the saved file does not define it. "
            "Was its cell deleted or broken?"
        )
    if _is_missing(live) and not _is_missing(saved):
        return f"The saved file defines {name}, but its cell has not been run in this kernel."
    if _differs(source_of(namespace.get(name)), name, cells):
        return f"The saved {name} is not the one that you last ran. Run its cell. {_SAVE}"
    if [check.passed for check in saved.checks] != [check.passed for check in live.checks]:
        return (
            f"{name} behaves differently in the saved file. It may use something that only the "
            "kernel remembers, from an unsaved or deleted cell. "
            "Save, restart the kernel and run all cells."
        )
    return ""


def _is_missing(result: ExerciseResult) -> bool:
    return bool(result.feedback and result.feedback.kind == "undefined")


def _differs(running: str, name: str, cells: list[Cell]) -> bool:
    """Whether the running def is in no saved cell. Comments and layout do not count."""
    if not running.startswith(f"def {name}("):
        return False
    wanted = ast.dump(ast.parse(running).body[0])
    for cell in (cell for cell in cells if cell.kind == "code" and name in cell.source):
        for _, text in statements.split(cell.source):
            with suppress(SyntaxError, ValueError):
                if wanted in map(ast.dump, ast.parse(text).body):
                    return False
    return True
