"""Grades one student's files. Whatever is in them, there is a result."""

import hashlib
import logging
from functools import partial

from ..assignment.model import Assignment
from ..intake.uploads import Upload
from ..intake.work import Work, find_work
from ..runners.watch import SandboxLost
from .grading import Judge, grade_cells, ungraded
from .relevance import effort
from .result import Result


def pick_work(assignment: Assignment, uploads: list[Upload]) -> Work:
    return find_work(uploads, assignment.name, partial(effort, assignment))


def grade_files(judge: Judge, student: str, uploads: list[Upload]) -> Result:
    work = Work()
    try:
        work = pick_work(judge.assignment, uploads)
        if work.cells is None:
            result = ungraded(judge.assignment, student, "unreadable", work.problem)
        else:
            result = grade_cells(judge, student, work.cells)
    except SandboxLost:
        raise
    except Exception as error:
        reason = f"The grader failed ({type(error).__name__})."
        result = ungraded(judge.assignment, student, "error", reason)
        logging.getLogger(__name__).exception("The grader failed on %s", student)
    result.file, result.files, result.rivals = work.name, work.files, work.rivals
    result.sha256 = hashlib.sha256(work.data).hexdigest() if work.name else ""
    return result
