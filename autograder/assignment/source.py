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
from ..values.adapter import Tolerance
from .answers import Answer, read_answers, unknown_exercise
from .checks_file import collect_checks, fault_in, run_module
from .handed_out import code_in, files_of
from .lesson import Lesson, make_handout, read_lesson
from .lint import lint_checks
from .model import Assignment, Check
from .requirements import of_the_lesson
from .settings import Settings, read_settings
from .syntax import read_source

FOR_FLOAT32 = Tolerance(1e-4, 1e-6)  # what PyTorch computes in
_CHOICE = """
from autograder import public, weight
@public
@weight(0)
def test_{0}_is_a_choice({0}):
    'Is among the choices.'
    {0}._check_choice(is_right=False)
def test_{0}_is_right({0}):
    'Is the right choice.'
    {0}._check_choice(is_right=True)
"""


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
    settings = read_settings(folder)
    lesson = read_lesson(folder, settings)
    lint_checks(lesson)
    files = files_of(lesson, settings.files)
    assignment = Assignment(
        name=folder.name,
        title=lesson.title,
        exercises=lesson.exercises,
        questions=lesson.questions,
        handout=make_handout(lesson),
        checks=_read_checks(lesson),
        tolerance=_tolerance(lesson),
        limits=Limits(**asdict(settings.limits)),
        folder=folder,
        files=files,
        handed_out_code=code_in(folder, files),
        seed=settings.seed,
        rules=_read_rules(lesson),
    )
    return Source(folder, lesson, settings, assignment, read_answers(lesson, markers.mistake))


def _tolerance(lesson: Lesson) -> Tolerance:
    if lesson.settings.tolerance:
        return Tolerance(**asdict(lesson.settings.tolerance))
    return FOR_FLOAT32 if "torch" in of_the_lesson(lesson) else Tolerance()


def checks_text(lesson: Lesson) -> str:
    """checks.py, and then the checks that come with each multiple choice."""
    path = lesson.path.with_name("checks.py")
    choices = [name for name, exercise in lesson.exercises.items() if exercise.options]
    if not path.exists() and len(choices) < len(lesson.exercises):
        raise AuthorError(path, 1, "this file is missing")
    return "\n".join([read_source(path) if path.exists() else "", *map(_CHOICE.format, choices)])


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
    source = checks_text(lesson)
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
        for exercise in (stub.exercise for stub in cell.stubs):
            own = [check for check in checks if check.exercise == exercise.name]
            if not own:
                problem = f"no check in checks.py has {exercise.name} as its first parameter"
                raise AuthorError(lesson.path, cell.line, problem)
            _share_points(exercise.points, own)
    return checks


def _share_points(points: float, checks: list[Check]) -> None:
    """In hundredths that add up exactly, so that every platform arrives at the same score."""
    weights = [getattr(check.function, "weight", 1) for check in checks]
    given = 0.0
    for count, check in enumerate(checks, start=1):
        so_far = round(points * sum(weights[:count]) / (sum(weights) or 1), 2)
        check.points, given = round(so_far - given, 2), so_far
        if check.points < 0 or (
            points and not check.points and (weights[count - 1] or not any(weights))
        ):
            raise fault_in(
                check,
                f"{check.name} would be worth nothing: raise its weight or the exercise's points",
            )
