"""`autograder grade`."""

import time
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from ..authoring.source import Source, load
from ..errors import UserError
from ..intake.layouts import TITLES
from ..intake.submissions import Submission
from ..judge.grading import ungraded
from ..judge.result import Result, counted
from ..reports import charts
from ..reports.folder import Output, claimed, file_stems
from ..supervisor.batch import cores
from . import regrade, summary
from .classroom import Classroom, Options, gather
from .hand_back import hand_back
from .launchers import open_launcher


def run(folder: Path, options: Options) -> None:
    began = time.monotonic()
    source = load(folder)
    _refuse_to_overwrite_input(options)
    with claimed(options.out, click.echo):
        classroom = gather(source, options)
        click.echo(
            f"Found {TITLES[classroom.download.layout]}: {counted(len(classroom.download.submissions), 'submission')}."
        )
        submissions = {submission.student: submission for submission in classroom.roster.submissions}
        output = Output(options.out, source.assignment, file_stems(submissions))
        tally = summary.Tally()
        results = _results(source, classroom, submissions, output, options, tally)
        output.write_moves(tally.moved)
        lines = hand_back(classroom, output, results, options)
    summary.say(results, tally, lines, time.monotonic() - began)
    click.echo(f"Open {options.out / 'report.html'}")


def _results(
    source: Source,
    classroom: Classroom,
    submissions: dict[str, Submission],
    output: Output,
    options: Options,
    tally: summary.Tally,
) -> list[Result]:
    results: dict[str, Result] = {}
    scores_before: dict[str, float | None] = {}

    def finish(result: Result, stored: Result | None) -> None:
        student = result.student
        result = classroom.settled(submissions[student], result)
        if result != stored or not output.page(student).exists():
            output.store(result)
        if scores_before.get(student, result.score) != result.score:
            tally.moved[student] = scores_before[student], result.score
        results[student] = result.in_brief()

    conditions = regrade.conditions(source, options.sandboxed)
    chosen = _chosen(submissions, options.students)
    to_grade = []
    for student, submission in submissions.items():
        if stored := output.stored(student):
            scores_before[student] = stored.score
        if not submission.uploads:
            finish(ungraded(source.assignment, student, "missing", "No file was handed in."), stored)
        elif student in chosen:
            to_grade.append(submission)
        elif stored and (chosen or stored.inputs == regrade.inputs_of(submission, conditions)):
            finish(stored, stored)
        elif chosen:
            tally.waiting += 1
        else:
            to_grade.append(submission)
    tally.graded = len(to_grade)
    launcher = partial(open_launcher, source, options.sandboxed, [options.submissions, options.out], len(to_grade))
    with closing(regrade.grade_all(source, to_grade, conditions, launcher, options.jobs or cores())) as graded:
        for result in graded:
            charts.get_ready()
            finish(result, None)
    return [results[student] for student in sorted(results)]


def _chosen(submissions: dict[str, Submission], wanted: tuple[str, ...]) -> set[str]:
    chosen = set()
    for text in wanted:
        similar = [
            student
            for student, own in submissions.items()
            if text.casefold() in map(str.casefold, (student, own.name, own.lms_id, *own.keys))
        ]
        if text not in submissions and len(similar) != 1:
            raise UserError(f"--student {text} matches {', '.join(similar) or 'nobody'}. Use a name from grades.csv.")
        chosen.add(text if text in submissions else similar[0])
    return chosen


def _refuse_to_overwrite_input(options: Options) -> None:
    out = options.out.resolve()
    if out == options.submissions.resolve():
        raise UserError("--out is the folder of submissions, which is never written to. Choose another.")
    if options.gradebook and options.gradebook.resolve() in (out / "gradebook.csv", out / "grades.csv"):
        raise UserError(f"{options.gradebook} would be written over. Move your export out of {options.out}.")
