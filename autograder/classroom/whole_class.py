"""Grades a class: whoever needs it afresh, and the rest from their stored results."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from ..assignment.source import Source
from ..errors import UserError
from ..intake.layouts import TITLES
from ..intake.submissions import Submission
from ..judge.grading import Judge, ungraded
from ..judge.opening import open_judge
from ..judge.result import Result
from ..judge.submission import grade_files
from ..reports import charts
from ..runners import pool
from ..words import counted
from . import reuse
from .folder import Output, file_stems
from .gather import Classroom, gather
from .options import Options
from .ownership import claimed
from .publish import publish

Progress = Callable[[Iterable[Result], int], Iterable[Result]]  # passes on that many results


@dataclass
class Tally:
    results: list[Result] = field(default_factory=list)
    graded: int = 0
    waiting: int = 0  # never graded, and not picked by --student
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def grade_class(
    source: Source, options: Options, say: Callable[[str], object], progress: Progress
) -> Tally:
    with claimed(options.out, source.assignment.name, say):
        classroom = gather(source, options)
        count = counted(len(classroom.download.submissions), "submission")
        say(f"Found {TITLES[classroom.download.layout]}: {count}.")
        students = (submission.student for submission in classroom.roster.submissions)
        output = Output(options.out, source.assignment, file_stems(students))
        tally = _grade_everyone(classroom, output, options, progress)
        output.write_moves(tally.moved)
        tally.remarks = publish(classroom, output, tally.results, options)
    return tally


def _grade_everyone(
    classroom: Classroom, output: Output, options: Options, progress: Progress
) -> Tally:
    source, tally = classroom.source, Tally()
    submissions = {submission.student: submission for submission in classroom.roster.submissions}
    scores_before: dict[str, float | None] = {}

    def finish(result: Result, stored: Result | None) -> None:
        student = result.student
        result = classroom.settled(submissions[student], result)
        if result != stored or not output.page(student).exists():
            output.store(result)
        if scores_before.get(student, result.score) != result.score:
            tally.moved[student] = scores_before[student], result.score
        tally.results.append(result.in_brief())

    ours = [options.submissions, options.out, *options.tables()]
    conditions = reuse.conditions(source, options.sandboxed, ours)
    chosen = _chosen(submissions, options.students)
    to_grade = []
    for student, submission in submissions.items():
        if stored := output.stored(student):
            scores_before[student] = stored.score
        if not submission.uploads:
            missing = ungraded(source.assignment, student, "missing", "No file was handed in.")
            finish(missing, stored)
        elif student in chosen:
            to_grade.append(submission)
        elif stored and stored.inputs == reuse.inputs_of(submission, conditions):
            finish(stored, stored)
        elif chosen and stored and reuse.is_of_this_work(source.assignment, stored, submission):
            finish(stored, stored)  # with other work, it would take that work's time and lateness
        elif chosen and not stored:
            tally.waiting += 1
        else:
            to_grade.append(submission)
    tally.graded = len(to_grade)
    graded = pool.run_all(
        to_grade,
        partial(_grade, conditions),
        partial(open_judge, source, options.sandboxed, ours),
        partial(_give_up, source),
        options.jobs or pool.cores(),
    )
    with closing(graded):
        for result in progress(graded, len(to_grade)):
            charts.get_ready()
            finish(result, None)
    tally.results.sort(key=lambda result: result.student)
    return tally


def _grade(conditions: bytes, judge: Judge, submission: Submission) -> Result:
    inputs = reuse.inputs_of(submission, conditions)  # first: the file may change meanwhile
    result = grade_files(judge, submission.student, submission.uploads)
    result.inputs = inputs if result.status != "error" else ""
    return result


def _give_up(source: Source, submission: Submission) -> Result:
    reason = "The grader stopped each time that it tried."
    return ungraded(source.assignment, submission.student, "error", reason)


def _chosen(submissions: dict[str, Submission], wanted: tuple[str, ...]) -> set[str]:
    chosen = set()
    for text in wanted:
        similar = [
            student
            for student, own in submissions.items()
            if text.casefold() in map(str.casefold, (student, own.name, own.lms_id, *own.keys))
        ]
        if text not in submissions and len(similar) != 1:
            matches = ", ".join(similar) or "nobody"
            raise UserError(f"--student {text} matches {matches}. Use a name from grades.csv.")
        chosen.add(text if text in submissions else similar[0])
    return chosen
