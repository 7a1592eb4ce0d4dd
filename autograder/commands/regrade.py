"""Grades whoever needs it, and reuses the stored result of anybody whose work, assignment and grader are unchanged."""

import hashlib
import sys
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..authoring.source import Source
from ..intake.notebook import Unreadable
from ..intake.submissions import Submission
from ..intake.work import CLUTTER, MAX_TOTAL_BYTES
from ..judge.grading import ungraded
from ..judge.result import Result
from ..judge.submission import grade_files
from ..supervisor import batch
from ..supervisor.watch import Launcher

PACKAGE = Path(__file__).parent.parent
tqdm.monitor_interval = 0  # no thread, since workers are forked


def conditions(source: Source, sandboxed: bool) -> bytes:
    """Everything but the submission that a result depends on. The late policy is applied afresh on every run."""
    code = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html"), *source.folder.glob("*.py"), source.lesson.path]
    data = filter(Path.is_file, (source.folder / "data").rglob("*"))
    facts = source.assignment.tolerance, source.assignment.limits, sandboxed, sys.version, np.__version__
    digest = hashlib.sha256(repr(facts).encode())
    for path in sorted({*code, *data}):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()


def inputs_of(submission: Submission, conditions: bytes) -> str:
    digest, size = hashlib.sha256(conditions), 0
    for upload in submission.uploads:
        try:
            data = b"" if size > MAX_TOTAL_BYTES or CLUTTER.search(upload.name) else upload.read()
        except Unreadable as cause:
            data = str(cause).encode()
        size += len(data)
        digest.update(f"{upload.name}\0{len(data)}\0".encode())
        digest.update(data)
    return digest.hexdigest()


def grade_all(
    source: Source, submissions: list[Submission], conditions: bytes, launcher: Callable[[], Launcher], jobs: int
) -> Generator[Result, None, None]:
    def give_up(submission: Submission) -> Result:
        return ungraded(source.assignment, submission.student, "error", "The grader stopped each time that it tried.")

    with closing(batch.run_all(submissions, partial(_grade, source, conditions), launcher, give_up, jobs)) as finished:
        yield from tqdm(finished, "Grading", len(submissions), leave=False, unit=" submissions", disable=None)


def _grade(source: Source, conditions: bytes, launcher: Launcher, submission: Submission) -> Result:
    inputs = inputs_of(submission, conditions)  # first, so that a file which changes meanwhile is graded again
    result = grade_files(source.assignment, launcher, submission.student, submission.uploads)
    result.inputs = inputs if result.status != "error" else ""
    return result
