"""Stands in for `nbgrader autograde`: reads people's marks from the gradebook, and writes ours."""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ...assignment.source import Source
from ...assignment.syntax import parse, read_source
from ...errors import UserError
from ...judge.final_score import Marks, half_of, half_scores
from ...judge.result import Result, total
from ...student.hosted import hidden_path

_SETTING = re.compile(
    r"c\.CourseDirectory\.(course_id|db_url|(?:source|submitted|autograded)_directory)"
)


@dataclass
class Course:
    source: Source
    folders: Any  # nbgrader's CourseDirectory

    def folder(self, step: str, student: str = ".") -> Path:
        directory = getattr(self.folders, f"{step}_directory")
        return Path(self.folders.format_path(directory, student, self.name))

    @property
    def submitted(self) -> Path:
        return Path(self.folders.root, self.folders.submitted_directory)

    @property
    def name(self) -> str:
        return self.source.assignment.name


def open_course(source: Source, root: Path) -> Course | None:
    """None unless this is a course that the assignment was exported to."""
    if not os.path.isfile(root / hidden_path(source.assignment.name)):
        return None
    try:
        from nbgrader.coursedir import CourseDirectory
    except ImportError:
        advice = "install the nbgrader extra, or grade its submitted/ alone."
        raise UserError(f"This is an nbgrader course: {advice}") from None
    scripts = str(Path(sys.executable).parent)  # where alembic is
    os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", "")])
    settings = _settings(root / "nbgrader_config.py") | {"root": str(root.resolve())}
    return Course(source, CourseDirectory(**settings))


def _settings(path: Path) -> dict[str, Any]:
    """Read, and never run: nothing among the submissions runs outside the sandbox."""
    found = {}
    for node in ast.walk(parse(read_source(path), path)) if path.exists() else ():
        if not isinstance(node, ast.Assign):
            continue
        if match := _SETTING.fullmatch(ast.unparse(node.targets[0])):
            if not isinstance(node.value, ast.Constant):
                problem = f"{match[1]} must be plain text for the grader to follow it."
                raise UserError(f"{path}:{node.lineno}: {problem}")
            found[match[1]] = node.value.value
    return found


@contextmanager
def _gradebook(course: Course) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """The gradebook, the assignment in it, and its submissions by student, with grades loaded."""
    from nbgrader import api
    from sqlalchemy.exc import SAWarning
    from sqlalchemy.orm import selectinload

    warnings.filterwarnings("ignore", category=SAWarning)  # about nbgrader's own queries
    with api.Gradebook(course.folders.db_url, course.folders.course_id or "default_course") as book:
        try:
            notebook = book.find_notebook(course.name, course.name)
        except api.MissingEntry:
            command = f"nbgrader generate_assignment {course.name}"
            raise UserError(f"The gradebook has no {course.name}. Run: {command}") from None
        _refuse_other_points(course, notebook)
        kind = api.SubmittedNotebook
        eager = [selectinload(part) for part in (kind.grades, kind.comments, kind.assignment)]
        submitted = book.db.query(kind).filter(kind.notebook_id == notebook.id).options(*eager)
        yield book, notebook, {entry.assignment.student_id: entry for entry in submitted}


def _refuse_other_points(course: Course, notebook: Any) -> None:
    assignment = course.source.assignment
    ours = {question.name: question.points for question in assignment.questions}
    for check in assignment.checks:
        cell = half_of(check.exercise, check.public)
        ours[cell] = total([ours.get(cell, 0), check.points])
    theirs = {cell.name: cell.max_score for cell in notebook.grade_cells}
    if differing := [name for name, points in ours.items() if theirs.get(name, 0) != points]:
        problem = f"The course's {course.name} has other points for {', '.join(differing)}."
        raise UserError(f"{problem} Export it again.")


def read_marks(course: Course) -> tuple[dict[str, Marks], dict[str, datetime]]:
    """What people entered in Formgrader, and each student's due date with any extension."""
    marks, due = {}, {}
    with _gradebook(course) as (_, notebook, submitted):
        names = {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.solution_cells)}
        for student, entry in submitted.items():
            grades = {names.get(grade.cell_id, ""): grade for grade in entry.grades}
            own = marks[student] = Marks()
            own.comments = {
                names.get(c.cell_id, ""): c.manual_comment
                for c in entry.comments
                if c.manual_comment
            }
            own.scores = {
                name: grade.manual_score
                for name, grade in grades.items()
                if grade.manual_score is not None
            }
            own.extra_credit = sum(grade.extra_credit or 0 for grade in grades.values())
            if entry.assignment.duedate:
                due[student] = entry.assignment.duedate.replace(tzinfo=timezone.utc)
    return marks, due


def write_scores(course: Course, results: list[Result]) -> None:
    """Only automatic scores and comments change, all in one transaction.

    Unreadable work gets no entry, and no 0.
    """
    from nbgrader import api

    with _gradebook(course) as (book, notebook, submitted):
        names = {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.solution_cells)}
        commit, book.db.commit = book.db.commit, book.db.flush  # the API commits after every step
        for result in filter(lambda result: result.exercises, results):
            entry = submitted.get(result.student)
            if not entry:
                book.update_or_create_student(result.student)
                added: api.SubmittedAssignment = book.update_or_create_submission(
                    course.name, result.student
                )
                entry = next(each for each in added.notebooks if each.notebook_id == notebook.id)
            if result.submitted:
                in_utc = result.submitted.astimezone(timezone.utc)
                entry.assignment.timestamp = in_utc.replace(tzinfo=None)
            if course.source.settings.late:
                entry.late_submission_penalty = result.late.points if result.late else None
            _fill(entry, names, automatic_scores(result))
        commit()


def automatic_scores(result: Result) -> dict[str, float | None]:
    """By cell. As in nbgrader, an empty written answer is 0 and any other waits for a person."""
    scores: dict[str, float | None] = {
        answer.name: None if answer.text else 0 for answer in result.written
    }
    for exercise in result.exercises:
        scores |= half_scores(exercise)
    return scores


def _fill(entry: Any, names: dict[str, str], scores: dict[str, float | None]) -> None:
    for grade in entry.grades:
        if (name := names.get(grade.cell_id)) in scores:
            grade.auto_score = scores[name]
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
    for comment in entry.comments:
        if (name := names.get(comment.cell_id)) in scores:
            comment.auto_comment = "No response." if scores[name] == 0 else None
