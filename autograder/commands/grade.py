"""`autograder grade`."""

import hashlib
import time
from collections import Counter
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from ..authoring.source import Source, load
from ..errors import UserError
from ..intake.notebook import Unreadable, read_cells
from ..intake.submissions import Submission, find_submissions
from ..intake.uploads import list_uploads
from ..judge import batch
from ..judge.grading import Launcher, grade_cells, ungraded
from ..judge.result import Result
from ..judge.watch import SandboxLost
from ..reports.folder import write_grades, write_result
from .launchers import open_launcher


def run(folder: Path, submissions: Path, out: Path, sandboxed: bool, jobs: int | None) -> None:
    began = time.monotonic()
    source = load(folder)
    uploads = [upload for upload in list_uploads(submissions) if out.resolve() not in upload.path.parents]
    found = find_submissions(uploads)
    if not found:
        raise UserError(f"There are no submissions in {submissions}.")
    for name in ("results", "feedback"):
        (out / name).mkdir(parents=True, exist_ok=True)
    launcher = partial(open_launcher, source, sandboxed, [submissions, out], len(found) > 1)
    give_up = lambda item: ungraded(source.assignment, item.student, "error", "The grader kept stopping.")  # noqa: E731
    results = []
    finished = batch.run_all(found, partial(_grade, source), launcher, give_up, jobs or batch.cores())
    for result in tqdm(finished, total=len(found), unit=" submissions", leave=False, disable=None):
        write_result(out, source.assignment, result)
        results.append(result)
    results.sort(key=lambda result: result.student)
    write_grades(out, source.assignment, results)
    counts = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in results).most_common())
    click.echo(f"{counts}, in {time.monotonic() - began:.1f} s. Open {out / 'grades.csv'}")


def _grade(source: Source, launcher: Launcher, submission: Submission) -> Result:
    data = b""
    try:
        data = submission.upload.read()
        result = grade_cells(source.assignment, launcher, submission.student, read_cells(submission.upload.name, data))
    except Unreadable as cause:
        result = ungraded(source.assignment, submission.student, "unreadable", str(cause))
    except SandboxLost:
        raise
    except Exception as error:
        result = ungraded(source.assignment, submission.student, "error", f"The grader failed: {error!r}")
    result.file, result.sha256 = submission.upload.name, hashlib.sha256(data).hexdigest()
    return result
