"""Judges the code that a running kernel holds."""

import inspect
import sys
from collections.abc import Collection
from typing import Any

from ..checks.key import AnswerKey
from ..checks.verdicts import run_checks
from ..judge.feedback import Run, exercise_result, mentions
from ..judge.result import ExerciseResult
from ..runners.live import LiveRunner
from ..sandbox.messages import Report
from ..sandbox.repairs import refresh_defaults


def main_namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def judge(
    key: AnswerKey, namespace: dict[str, Any], names: Collection[str] = ()
) -> list[ExerciseResult]:
    """The results of these exercises, or of all. What they lean on is checked too."""
    assignment = key.assignment
    wanted = [name for name in assignment.exercises if not names or name in names]
    needed = set(wanted)
    for name in reversed(assignment.exercises):
        if name in needed:
            needed.update(*(check.needs for check in assignment.checks_for(name)))
    code = "\n".join(source_of(namespace.get(name)) for name in wanted)
    needed.update(name for name in assignment.exercises if mentions(code, name))
    refresh_defaults(namespace, assignment.exercises)
    report = Report(
        names=[name for name in namespace if isinstance(name, str) and not name.startswith("_")],
        definitions={name: source_of(namespace.get(name)) for name in needed},
    )
    run = Run(report, run_checks(key, LiveRunner(namespace, assignment.handout.stubs), needed))
    checked = [assignment.exercises[name] for name in wanted if assignment.checks_for(name)]
    return [exercise_result(key, exercise, run) for exercise in checked]


def source_of(value: Any) -> str:
    try:
        return inspect.getsource(value)
    except (OSError, TypeError):
        return ""
