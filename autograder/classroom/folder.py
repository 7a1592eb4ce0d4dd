"""The output folder of `grade`. Every file in it is whole."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..assignment.model import Assignment
from ..files import write_whole
from ..intake.cells import FileRecord
from ..judge.result import Result
from ..reports.pages import feedback_page
from ..reports.spreadsheet import csv_bytes

_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))')
_read_result = msgspec.json.Decoder(Result).decode


def file_stems(students: Iterable[str]) -> dict[str, str]:
    """Each student's id if every system allows it as a file name, or else a safe, unique one."""
    stems, taken = {}, set()
    for student in sorted(students):
        stem = _UNSAFE.sub("_", student).encode()[:150].decode(errors="ignore")
        folded = unicodedata.normalize("NFC", stem).casefold()
        if stem != student or folded in taken:
            stem += f"-{hashlib.sha256(student.encode()).hexdigest()[:8]}"
        stems[student] = stem
        taken.add(folded)
    return stems


@dataclass
class Output:
    folder: Path
    assignment: Assignment
    stems: dict[str, str]

    def page(self, student: str) -> Path:
        return self.folder / f"feedback/{self.stems[student]}.html"

    def stored(self, student: str) -> Result | None:
        path = self.folder / f"results/{self.stems[student]}.json"
        try:
            result = _read_result(path.read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        is_theirs = (result.assignment, result.student) == (self.assignment.name, student)
        return result if is_theirs else None

    def store(self, result: Result) -> None:
        """The result goes last, since it is what tells the next run that this student is done."""
        write_whole(self.page(result.student), feedback_page(self.assignment.title, result))
        path = self.folder / f"results/{self.stems[result.student]}.json"
        write_whole(path, msgspec.json.format(msgspec.json.encode(result), indent=1))

    def write_grades(self, results: list[Result]) -> None:
        parts = [
            *self.assignment.exercises,
            *(question.name for question in self.assignment.questions),
        ]
        rows: list[list[object]] = [
            ["student", "status", "score", "max_score", *parts, "pending", "name", "late", "reason"]
        ]
        for result in results:
            scores: dict[str, object] = {
                exercise.name: exercise.score for exercise in result.exercises
            }
            scores |= {
                a.name: "pending" if a.score is None and result.pending else a.score
                for a in result.written
            }
            first = result.student, result.status, result.score, result.max_score
            last = result.pending, result.name, result.late and result.late.note, result.reason
            rows.append([*first, *map(scores.get, parts), *last])
        write_whole(self.folder / "grades.csv", csv_bytes(rows))

    def write_ledger(self, results: list[Result], skipped: list[FileRecord]) -> None:
        records = [(r.student, record) for r in results for record in r.files]
        records += [("", record) for record in skipped]
        rows = sorted(
            [record.name, student, record.fate, record.reason] for student, record in records
        )
        header = ["file", "student", "fate", "reason"]
        write_whole(self.folder / "files.csv", csv_bytes([header, *rows]))

    def write_moves(self, moved: dict[str, tuple[float | None, float | None]]) -> None:
        rows = [(student, *moved[student]) for student in sorted(moved)]
        write_whole(self.folder / "moved.csv", csv_bytes([("student", "before", "after"), *rows]))
