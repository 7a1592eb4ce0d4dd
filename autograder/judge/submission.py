"""Grades one student's files. Whatever is in them, there is a result."""

import hashlib
import logging

from ..intake.uploads import Upload
from ..runners.watch import SandboxLost
from .grading import Judge, grade_cells, ungraded
from .result import Result
from .work import Work, pick_work


def grade_files(judge: Judge, student: str, uploads: list[Upload]) -> Result:
    work = Work()
    try:
        work = pick_work(judge.assignment, uploads)
        if work.file.cells is None:
            result = ungraded(judge.assignment, student, "unreadable", work.file.problem)
        else:
            result = grade_cells(judge, student, work.file.cells, work.modules)
    except SandboxLost:
        raise
    except Exception as error:
        reason = f"The grader failed ({type(error).__name__})."
        result = ungraded(judge.assignment, student, "error", reason)
        logging.getLogger(__name__).exception("The grader failed on %s", student)
    result.file, result.files, result.rivals = work.file.name, work.records, work.rivals
    result.sha256 = hashlib.sha256(work.file.data).hexdigest() if work.file.name else ""
    return result
