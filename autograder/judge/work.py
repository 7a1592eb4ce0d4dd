"""Picks a student's work out of their files by content, and accounts for every one of them."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..assignment.model import Assignment
from ..intake.cells import FileRecord
from ..intake.handed_in import ReadFile, read_files
from ..intake.uploads import Upload
from .relevance import effort, other_exercises, relevance

_NO_FILE = ReadFile("", b"", None, "Nothing was handed in but support files.")


@dataclass
class Work:
    file: ReadFile = _NO_FILE
    rivals: list[str] = field(default_factory=list)  # other files with as much work in them
    records: list[FileRecord] = field(default_factory=list)


def pick_work(assignment: Assignment, uploads: list[Upload]) -> Work:
    """The file with the most effort; among equals, the last copy of the assignment's notebook."""
    work = Work()
    best: tuple[object, ...] = ()
    efforts: dict[str, int] = {}
    for found in read_files(uploads):
        if isinstance(found, FileRecord):
            work.records.append(found)
            continue
        name, _, cells, problem = found
        reason = problem or "It holds no answer to this assignment."
        work.records.append(FileRecord(name, "skipped", reason))
        efforts[name] = effort(assignment, cells) if cells else 0
        # A damaged notebook outranks a blank one, so that it is reported and not given a zero.
        rank = (
            efforts[name],
            _is_damaged_work(found),
            not problem,
            *_likelihood(name, assignment.name),
        )
        if not best or rank > best:
            best, work.file = rank, found
    for record in work.records:
        if record.name == work.file.name and work.file.cells is not None:
            record.fate, record.reason = "graded", ""
        elif efforts.get(record.name):
            record.fate, record.reason = "superseded", f"{work.file.name} was graded instead."
            if efforts[record.name] == efforts[work.file.name]:
                work.rivals.append(record.name)
    return work


def holds_work(assignment: Assignment, uploads: list[Upload]) -> bool:
    """A blank or damaged notebook is an attempt. Notes, a helper or another week's work are not."""
    return any(
        _is_damaged_work(found)
        or (
            found.cells
            and relevance(assignment, found.cells)
            and not other_exercises(assignment, found.cells)
        )
        for found in read_files(uploads)
        if isinstance(found, ReadFile)
    )


def _is_damaged_work(found: ReadFile) -> bool:
    return bool(found.problem and re.search(r"(?i)\.ipynb(\.\w+)?$|\.zip$", found.name))


def _likelihood(name: str, assignment: str) -> tuple[bool, bool, int, int, str]:
    path = PurePosixPath(name.lower())
    copy = re.search(
        rf"{re.escape(assignment.lower())}(?: ?\((\d{{1,4}})\)|-(\d{{1,4}}))?\.(ipynb|py)",
        path.name,
    )
    number = int(copy[1] or copy[2] or 0) if copy else 0
    return path.suffix != ".py", bool(copy), number, -len(path.parts), name
