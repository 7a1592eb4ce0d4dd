"""Grades one student's files. Whatever is in them, there is a result."""

import hashlib
import logging
from functools import partial

from ..intake.uploads import Upload
from ..intake.work import Work, find_work
from ..supervisor.watch import Launcher, SandboxLost
from .assignment import Assignment
from .grading import effort, grade_cells, ungraded
from .result import Result


def pick_work(assignment: Assignment, uploads: list[Upload]) -> Work:
    return find_work(uploads, assignment.name, partial(effort, assignment))


def grade_files(assignment: Assignment, launcher: Launcher, student: str, uploads: list[Upload]) -> Result:
    work = Work()
    try:
        work = pick_work(assignment, uploads)
        if work.cells is None:
            result = ungraded(assignment, student, "unreadable", work.problem)
        else:
            result = grade_cells(assignment, launcher, student, work.cells)
    except SandboxLost:
        raise
    except Exception as error:
        result = ungraded(assignment, student, "error", f"The grader failed ({type(error).__name__}).")
        logging.getLogger(__name__).exception("The grader failed on %s", student)
    result.file, result.files, result.rivals = work.name, work.files, work.rivals
    result.sha256 = hashlib.sha256(work.data).hexdigest() if work.name else ""
    return result
