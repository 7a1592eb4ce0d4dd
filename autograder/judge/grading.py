"""Grades one notebook."""

import re
from contextlib import closing

from ..intake.notebook import Cell
from ..intake.written import find_answer
from ..supervisor.session import Session
from ..supervisor.watch import Launcher
from .assignment import Assignment
from .feedback import exercise_results
from .handout import tidy
from .marking import mark
from .result import Result, WrittenAnswer, total

_CHECK_CELL = re.compile(r"(?m)^(?:grader\.)?check\([\"'](\w{1,60})[\"']\)")


def ungraded(assignment: Assignment, student: str, status: str, reason: str) -> Result:
    return Result(
        student, status, total([check.points for check in assignment.checks]), reason=reason, assignment=assignment.name
    )


def grade_cells(assignment: Assignment, launcher: Launcher, student: str, cells: list[Cell]) -> Result:
    if others := _other_exercises(assignment, cells):
        return ungraded(assignment, student, "unreadable", f"It is work for another assignment, with {others}.")
    program = assignment.handout.program(cells)
    with closing(Session(launcher.start, program, assignment.limits, assignment.draws)) as session:
        session.room_for_replies += 8 * sum(len(reply) for check in assignment.checks for reply in check.replies)
        loaded = session.load()
        verdicts = mark(assignment, session.ask)
    defined = relevance(assignment, cells)
    if not defined and not loaded.excerpts:
        names = ", ".join(assignment.exercises)
        reason = f"It defines none of {names}. It may be work for another assignment."
        return ungraded(assignment, student, "unreadable", reason)
    exercises = exercise_results(assignment, verdicts, loaded)
    handed_out = assignment.handout.prose + assignment.handout.skipped
    written = [
        WrittenAnswer(question.name, question.points, find_answer(cells, question.name, question.prompt, handed_out))
        for question in assignment.questions
    ]
    started = any(exercise.started for exercise in exercises) or any(answer.text for answer in written)
    result = ungraded(assignment, student, "graded" if started else "not_started", "")
    result.written = written
    if 2 * defined < len(assignment.exercises) and not assignment.handout.is_among(cells):
        result.reason = "It has little in common with the handout. It may be work for another assignment."
    result.score = total([exercise.score for exercise in exercises])
    result.exercises, result.notes, result.sandbox = exercises, loaded.notes, launcher.name
    return result


def _other_exercises(assignment: Assignment, cells: list[Cell]) -> str:
    """Assignments may share an exercise's name, but a handout's check cells say which one it is."""
    checked = {name for cell in cells if cell.kind == "code" for name in _CHECK_CELL.findall(cell.source)}
    others = sorted(checked - assignment.exercises.keys())
    stranger = 2 * len(others) > len(checked) and relevance(assignment, cells) < len(assignment.exercises)
    return ", ".join(others[:3]) if stranger and len(others) > 1 else ""


def relevance(assignment: Assignment, cells: list[Cell]) -> int:
    """How many of the exercises these cells set out to define, whatever the letter case."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code").replace("_", "").lower()
    names = (re.escape(name.replace("_", "").lower()) for name in assignment.exercises)
    return sum(bool(re.search(rf"(?:def|class) +{name}\b|\b{name} *=", code)) for name in names)


def effort(assignment: Assignment, cells: list[Cell]) -> int:
    """Ranks a student's files without running them: the exercises that have more than their stub."""
    if _other_exercises(assignment, cells):
        return 0
    untouched = {tidy(stub) for stub in assignment.handout.stubs.values()}
    blank = ("raise NotImplementedError()", "...")
    changed = [cell for cell in cells if cell.kind == "code" and tidy(cell.source) not in untouched]
    return relevance(assignment, [cell for cell in changed if not cell.source.rstrip().endswith(blank)])
