"""Loads an assignment's source folder: the lesson, its checks, and its known answers."""

import inspect
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from .. import markers
from ..errors import AuthorError
from ..files import working_in
from ..judge import local
from ..judge.assignment import Assignment, Check, Mistake, Tolerance
from ..judge.checks import collect_checks, fault_in, rehearse, run_module
from ..judge.handout import Handout
from ..judge.marking import Ask
from ..sandbox.notebook import Notebook, Program
from ..supervisor.limits import Limits
from .answers import Answer, read_answers, unknown_exercise
from .lesson import Lesson, make_handout, read_lesson
from .settings import Settings, data_folder, read_settings
from .slips import refuse_slips_in_checks
from .syntax import read_source

_IMPORTS_MATPLOTLIB = re.compile(r"(?m)^import matplotlib.pyplot as plt$")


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


def load(folder: Path, rehearsed: bool = True) -> Source:
    folder = folder.resolve()
    lesson, settings = read_lesson(folder), read_settings(folder)
    refuse_slips_in_checks(lesson)
    handout = make_handout(lesson)
    ask = run_answers(lesson, handout, {})
    assignment = Assignment(
        folder.name,
        lesson.title,
        lesson.exercises,
        lesson.questions,
        handout,
        _read_checks(lesson),
        cache(lambda request: ask([[request]])[0][0]),
        Tolerance(**asdict(settings.tolerance)),
        Limits(**asdict(settings.limits)),
        data_folder(folder),
    )
    if rehearsed:
        rehearse(assignment, assignment.checks)
    mistakes = read_answers(lesson, markers.mistake)
    assignment.mistakes = [_known_mistake(lesson, assignment, answer) for answer in mistakes]
    assignment.rules = _read_rules(lesson)
    return Source(folder, lesson, settings, assignment, mistakes)


def _known_mistake(lesson: Lesson, assignment: Assignment, answer: Answer) -> Mistake:
    @cache
    def replies() -> dict[str, list[bytes]]:
        checks = sorted(assignment.checks_for(answer.exercise), key=lambda check: not check.public)
        ask = run_answers(lesson, assignment.handout, {answer.exercise: answer.source})
        return {check.name: ask([check.requests])[0] for check in checks}

    return Mistake(answer.name, answer.exercise, answer.hint, replies)


def _read_rules(lesson: Lesson) -> dict[str, Any]:
    path = lesson.path.with_name("rules.py")
    rules = run_module(read_source(path), path) if path.exists() else {}
    for function in filter(inspect.isfunction, rules.values()):
        for name in [*getattr(function, "rule_for", ()), *getattr(function, "picture_for", ())]:
            if name not in ("*", *lesson.exercises):
                raise AuthorError(path, function.__code__.co_firstlineno, unknown_exercise(lesson, name))
    return rules


def run_answers(lesson: Lesson, handout: Handout, replaced: dict[str, str]) -> Ask:
    """Run the reference in this process, with some exercises replaced by other code of the author's."""
    cells: list[tuple[str, str] | int] = [
        (cell.name, replaced.get(cell.name, cell.solution)) if cell.stub else handout.given.index(cell.student)
        for cell in lesson.cells
        if cell.role in ("exercise", "given")
    ]
    setup = handout.setup if _may_draw(lesson) else _IMPORTS_MATPLOTLIB.sub("", handout.setup)
    program = Program(setup, cells, handout.given, handout.given_names, handout.stubs, [])
    namespace: dict[str, Any] = {"__name__": "lesson"}
    with working_in(lesson.path.parent), local.silenced():
        notebook = Notebook(program, namespace, lambda step: None)
        notebook.run()
    if notebook.failures and not replaced:
        failure = (notebook.given_failures + notebook.failures)[0]
        label, line, _ = failure.step.rsplit(":", 2)
        starts = {cell.name: cell.line + 1 for cell in lesson.of("exercise")}  # below the marker
        starts |= {f"given {index}": cell.line for index, cell in enumerate(lesson.of("given"))}
        start = starts.get(label) or lesson.of("setup")[0].line
        raise AuthorError(lesson.path, start + int(line) - 1, f"the reference does not run: {failure.error}")
    return local.asker(namespace, handout.stubs, lesson.path.parent)


def _may_draw(lesson: Lesson) -> bool:
    """Matplotlib takes half a second to load, and most references never use it."""
    setup = [_IMPORTS_MATPLOTLIB.sub("", cell.solution) for cell in lesson.of("setup")]
    return any("plt" in source for source in (*setup, *(cell.solution for cell in lesson.of("exercise"))))


def _read_checks(lesson: Lesson) -> list[Check]:
    path = lesson.path.with_name("checks.py")
    if not path.exists():
        raise AuthorError(path, 1, "this file is missing")
    source = read_source(path)
    with working_in(path.parent):
        checks = collect_checks(run_module(source, path))
    for check in checks:
        if len(re.findall(rf"(?m)^def {check.name}\(", source)) > 1:
            raise fault_in(check, f"the name {check.name} is used twice")
        if not check.needs:
            raise fault_in(check, f"{check.name} never touches the student's work: name an exercise as its parameter")
        for name in check.needs:
            if name not in lesson.exercises:
                raise fault_in(check, unknown_exercise(lesson, name))
    for cell in lesson.of("exercise"):
        own = [check for check in checks if check.needs[0] == cell.name]
        if not own:
            raise AuthorError(lesson.path, cell.line, f"no check in checks.py has {cell.name} as its first parameter")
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
            raise fault_in(check, f"{check.name} would be worth nothing: raise its weight or the exercise's points")
