"""The output folder of `grade`."""

import hashlib
import re
from pathlib import Path

import msgspec

from ..files import write_whole
from ..judge.assignment import Assignment
from ..judge.result import Result
from .pages import feedback_page
from .spreadsheet import csv_bytes

_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))')


def file_stem(student: str) -> str:
    """The student's id where every system allows it as a file name; otherwise a safe one that no other gets."""
    safe = _UNSAFE.sub("_", student).encode()[:150].decode(errors="ignore")
    return student if safe == student else f"{safe}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"


def write_result(out: Path, assignment: Assignment, result: Result) -> None:
    stem = file_stem(result.student)
    write_whole(out / "feedback" / f"{stem}.html", feedback_page(assignment.title, result))
    write_whole(out / "results" / f"{stem}.json", msgspec.json.format(msgspec.json.encode(result)))


def write_grades(out: Path, assignment: Assignment, results: list[Result]) -> None:
    rows: list[list[object]] = [["student", "status", "score", "max_score", *assignment.exercises, "reason"]]
    for result in results:
        scores = {exercise.name: exercise.score for exercise in result.exercises}
        cells = [scores.get(name) for name in assignment.exercises]
        rows.append([result.student, result.status, result.score, result.max_score, *cells, result.reason])
    write_whole(out / "grades.csv", csv_bytes(rows))
