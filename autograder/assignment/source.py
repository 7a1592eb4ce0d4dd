"""Loads an assignment's source folder: the lesson, its checks, and its known answers."""

import inspect
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from .. import markers
from ..errors import AuthorError
from ..runners.limits import Limits
from ..values.adapters import Tolerance
from .answers import Answer, read_answers, unknown_exercise
from .checks_file import collect_checks, fault_in, run_module
from .lesson import Lesson, make_handout, read_lesson
from .lint import lint_checks
from .model import Assignment, Check
from .settings import Settings, read_settings
from .syntax import read_source


@dataclass
class Source:
    folder: Path
    lesson: Lesson
    settings: Settings
    assignment: Assignment
    mistakes: list[Answer]

    @property
    def alternatives(self) -> list[Answer]:
        return read_answers(self.lesson, markers.alternative)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.folder,)  # a spawned worker reads it afresh


def load(folder: Path) -> Source:
    folder = folder.resolve()
    lesson, settings = read_lesson(folder), read_settings(folder)
    lint_checks(lesson)
    assignment = Assignment(
        name=folder.name,
        title=lesson.title,
        exercises=lesson.exercises,
        questions=lesson.questions,
        handout=make_handout(lesson),
        checks=_read_checks(lesson),
        tolerance=Tolerance(**asdict(settings.tolerance)),
        limits=Limits(**asdict(settings.limits)),
        folder=folder,
        data=folder / "data" if (folder / "data").is_dir() else None,
        rules=_read_rules(lesson),
    )
    return Source(folder, lesson, settings, assignment, read_answers(lesson, markers.mistake))


def _read_rules(lesson: Lesson) -> dict[str, Any]:
    path = lesson.path.with_name("rules.py")
    rules = run_module(read_source(path), path) if path.exists() else {}
    for function in filter(inspect.isfunction, rules.values()):
        for name in [*getattr(function, "rule_for", ()), *getattr(function, "picture_for", ())]:
            if name not in ("*", *lesson.exercises):
                raise AuthorError(
                    path, function.__code__.co_firstlineno, unknown_exercise(lesson, name)
                )
    return rules


def _read_checks(lesson: Lesson) -> list[Check]:
    path = lesson.path.with_name("checks.py")
    if not path.exists():
        raise AuthorError(path, 1, "this file is missing")
    source = read_source(path)
    checks = collect_checks(run_module(source, path))
    for check in checks:
        if len(re.findall(rf"(?m)^def {check.name}\(", source)) > 1:
            raise fault_in(check, f"the name {check.name} is used twice")
        if not check.needs:
            raise fault_in(
                check,
                f"{check.name} never touches the student's work: name an exercise as its parameter",
            )
        for name in check.needs:
            if name not in lesson.exercises:
                raise fault_in(check, unknown_exercise(lesson, name))
    for cell in lesson.of("exercise"):
        own = [check for check in checks if check.exercise == cell.name]
        if not own:
            raise AuthorError(
                lesson.path,
                cell.line,
                f"no check in checks.py has {cell.name} as its first parameter",
            )
        _share_points(lesson.exercises[cell.name].points, own)
    return checks


def _share_points(points: float, checks: list[Check]) -> None:
    """In hundredths that add up exactly, so that every platform arrives at the same score."""
    weights = [getattr(check.function, "weight", 1) for check in checks]
    given = 0.0
    for count, check in enumerate(checks, start=1):
        so_far = round(points * sum(weights[:count]) / (sum(weights) or 1), 2)
        check.points, given = round(so_far - given, 2), so_far
        if check.points <= 0:
            raise fault_in(
                check,
                f"{check.name} would be worth nothing: raise its weight or the exercise's points",
            )
