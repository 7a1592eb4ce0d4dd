"""`marks.csv`: the one file that the instructor writes in. We only add rows for new students."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from ..assignment.model import Assignment
from ..errors import UserError
from ..files import write_whole
from ..intake.tables import Table, label, number, read_table
from ..judge.final_score import Marks
from ..judge.result import Result
from ..reports.spreadsheet import csv_bytes

ANSWER_SHOWN = 2000


@dataclass
class MarksFile:
    table: Table | None = None
    marks: dict[str, Marks] = field(default_factory=dict)
    answers: dict[tuple[str, str], str] = field(default_factory=dict)  # as the file shows them
    problems: dict[str, str] = field(default_factory=dict)

    def changed_answers(self, row: str, result: Result) -> list[str]:
        return [
            answer.name
            for answer in result.written
            if (shown := self.answers.get((row, answer.name))) is not None
            and _gist(shown) != _gist(answer.text[:ANSWER_SHOWN])
        ]


def read_marks(path: Path, assignment: Assignment, students: set[str]) -> MarksFile:
    if not path.exists():
        return MarksFile()
    table = read_table(
        path,
        lambda header, rows: len(header) > 1 and "student" in map(label, header),
        "a student column",
    )
    known = {label(column) for column in _columns(assignment)}
    for column, title in enumerate(table.header):
        if label(title) not in known and any(number(row[column]) is not None for row in table.rows):
            columns = ", ".join(_columns(assignment))
            problem = f"the column {title!r} holds numbers, but is none of {columns}."
            raise UserError(f"{path}: {problem}")
    found = MarksFile(table)
    loosely: dict[str, list[str]] = {}
    for student in students:
        as_excel_saves_it = student.encode("cp1252", "replace").decode("cp1252")
        for spelling in {_loose(student), _loose(as_excel_saves_it)}:
            loosely.setdefault(spelling, []).append(student)
    for line, row in zip(table.lines, table.rows, strict=True):
        if list(map(label, row)) == list(map(label, table.header)):
            continue
        typed = table.cell(row, "student")
        similar = loosely.get(_loose(typed), [])
        student = typed if typed in students or len(similar) != 1 else similar[0]
        marks = _read_row(table, row, line, assignment)
        if marks != Marks() and found.marks.get(student, Marks()) not in (Marks(), marks):
            problem = f"{student} has other marks further up. Keep one row."
            raise UserError(f"{path}, line {line}: {problem}")
        if marks != Marks() or student not in found.marks:
            found.marks[student] = marks
        if marks != Marks() and student not in students:
            found.problems[typed] = (
                f"Line {line} of marks.csv has marks, but no submission has this name. "
                "Move them to the student's row, and save the file as CSV UTF-8."
            )
        for name in (question.name for question in assignment.questions):
            if table.column(f"{name} answer") is None:
                continue
            if (shown := table.cell(row, f"{name} answer")) or name not in marks.scores:
                found.answers[student, name] = shown
    return found


def add_rows(path: Path, assignment: Assignment, read: MarksFile, rows: dict[str, Result]) -> None:
    columns = read.table.header if read.table else _columns(assignment)
    new = []
    for student, result in rows.items():
        if student not in read.marks and (result.status != "missing" or not read.table):
            cells = {"student": student, "name": result.name if student == result.student else ""}
            cells |= {
                label(f"{answer.name} answer"): " ".join(answer.text[:ANSWER_SHOWN].split())
                for answer in result.written
            }
            new.append([cells.get(label(column), "") for column in columns])
    if not read.table:
        if not path.exists():
            write_whole(path, csv_bytes([columns, *new]))
    elif new and path.stat().st_mtime_ns == read.table.modified:  # not if saved while we graded
        above = read.table.text if read.table.text[-1] in "\r\n" else f"{read.table.text}\r\n"
        above = f"\ufeff{above}" if read.table.has_bom else above
        write_whole(path, csv_bytes(new, above, read.table.delimiter))


def _columns(assignment: Assignment) -> list[str]:
    names = [question.name for question in assignment.questions]
    return [
        "student",
        "name",
        *names,
        "comment",
        "override",
        "extension_days",
        *(f"{name} answer" for name in names),
    ]


def _read_row(table: Table, row: list[str], line: int, assignment: Assignment) -> Marks:
    def amount(column: str, most: float) -> float | None:
        text = table.cell(row, column)
        value = number(text)
        if text and (value is None or not 0 <= value <= most):
            advice = f"Write a number from 0 to {most:g}, or nothing."
            raise UserError(f"{table.path}, line {line}: {column} is {text!r}. {advice}")
        return value

    scores = {
        question.name: amount(question.name, question.points) for question in assignment.questions
    }
    comment = table.cell(row, "comment")
    return Marks(
        scores={name: score for name, score in scores.items() if score is not None},
        comments={"": comment} if comment else {},
        override=amount("override", assignment.points),
        extension_days=amount("extension_days", 366) or 0,
    )


def _loose(student: str) -> str:
    """A spreadsheet drops leading zeros, and may drop the apostrophe that made a name text."""
    return unicodedata.normalize("NFKC", student).strip().casefold().lstrip("'0")


def _gist(answer: str) -> str:
    """What survives any spreadsheet."""
    return re.sub("[^a-z0-9]", "", answer.lower()) or label(answer)
