"""Judges the code that a running kernel holds."""

import inspect
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..judge import local
from ..judge.assignment import Assignment
from ..judge.feedback import exercise_results, mentions
from ..judge.marking import mark
from ..judge.result import ExerciseResult
from ..sandbox.notebook import refresh_defaults
from ..supervisor.session import Loaded


def main_namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def judge(assignment: Assignment, namespace: dict[str, Any], names: Collection[str] = ()) -> list[ExerciseResult]:
    """The results of these exercises, or of all. What their checks lean on is checked too, as the grader does."""
    wanted = set(names or assignment.exercises)
    needed = set(wanted)
    for check in [check for name in reversed(assignment.exercises) for check in assignment.checks_for(name)]:
        if check.needs[0] in needed:
            needed.update(check.needs)
    code = "\n".join(source_of(namespace.get(name)) for name in wanted)
    needed.update(name for name in assignment.exercises if mentions(code, name))
    refresh_defaults(namespace, assignment.exercises)
    ask = local.asker(namespace, assignment.handout.stubs, Path.cwd())
    verdicts = mark(assignment, ask, [name for name in assignment.exercises if name in needed])
    loaded = Loaded(
        names=[name for name in namespace if isinstance(name, str) and not name.startswith("_")],
        excerpts={name: source_of(namespace.get(name)) for name in needed},
    )
    return [result for result in exercise_results(assignment, verdicts, loaded) if result.name in wanted]


def source_of(value: Any) -> str:
    try:
        return inspect.getsource(value)
    except (OSError, TypeError):
        return ""
