"""Writes the class's tables and report, and whatever goes back to the LMS or to nbgrader."""

import json

from ..files import write_whole
from ..judge.final_score import Marks
from ..judge.result import Result
from ..judge.work import pick_work
from ..platforms.lms import upload
from ..platforms.nbgrader import course as nbgrader_course
from ..platforms.nbgrader.autograded import write_autograded
from ..reports import insights
from ..reports.report import report_page
from ..reports.spreadsheet import csv_bytes
from ..words import counted
from . import earlier_rows
from .folder import Output
from .gather import Classroom
from .hand_back import write_feedback_zip
from .marks_file import add_rows
from .options import Options

MAX_LISTED = 10


def publish(
    classroom: Classroom, output: Output, results: list[Result], options: Options
) -> list[str]:
    """Returns lines for the summary."""
    rows = {each.student: each.group or each.student for each in classroom.roster.submissions}
    output.write_grades(results)
    output.write_ledger(results, classroom.download.skipped)
    by_row = {rows[result.student]: result for result in results}
    add_rows(output.folder / "marks.csv", output.assignment, classroom.marks_file, by_row)
    if classroom.people:
        earlier_rows.remember(output.folder, classroom.people)
    problems = [(who, "roster", text) for who, text in classroom.roster.problems.items()]
    problems += [(who, "marks.csv", text) for who, text in classroom.marks_file.problems.items()]
    for result in results:
        row, marks_file = rows[result.student], classroom.marks_file
        changed = marks_file.changed_answers(row, result)
        for earlier in classroom.earlier_names.get(row, ()):
            marked = marks_file.marks.get(earlier, Marks()).scores
            changed += [
                name for name in marks_file.changed_answers(earlier, result) if name in marked
            ]
        for name in dict.fromkeys(changed):
            text = (
                f"The answer to {name} is no longer the one in marks.csv. "
                "Mark it from the report, and clear the old."
            )
            problems.append((result.student, "marks.csv", text))
    concerns = [(r.student, *concern) for r in results for concern in insights.concerns(r)]
    attention = problems + concerns
    report = report_page(output.assignment, results, output.stems, attention)
    write_whole(output.folder / "report.html", report)
    lines = [f"  {who}: {text}" for who, _, text in problems[:MAX_LISTED]]
    if attention:
        students = {who for who, _, _ in attention}
        lines.insert(0, f"Need attention: {len(students)}. The report lists them.")
    if unknown := [r.late.note for r in results if r.late and r.late.unknown]:
        lines.append(f"{unknown[0]} No penalty was given to {len(unknown)}.")
    lines += classroom.roster.remarks
    lines += write_feedback_zip(classroom, output, results)
    lines += _gradebook(classroom, output, results, options.provisional)
    return lines + _nbgrader(classroom, output, results)


def _gradebook(
    classroom: Classroom, output: Output, results: list[Result], provisional: bool
) -> list[str]:
    book = classroom.book
    if not book:
        if (output.folder / "gradebook.csv").exists():
            return [
                "gradebook.csv is from an earlier run. Pass --gradebook to bring it up to date."
            ]
        return []
    shares, held_back, left_alone = {}, 0, 0
    for result in results:
        person = classroom.roster.people.get(result.student)
        if person and result.score is not None:
            if book.is_left_alone(person):
                left_alone += 1
            elif result.pending and not provisional:
                held_back += 1
            else:
                shares[person] = min(1, result.score / result.max_score) if result.max_score else 1
    new = upload.new_grades(book, shares)
    write_whole(output.folder / "gradebook.csv", upload.filled_in(book, new))
    column = book.table.header[book.column].strip()
    grades = counted(len(shares), "grade")
    lines = [f"gradebook.csv has {grades} in {column!r}, out of {book.points:g}."]
    if left_alone:
        lines.append(f"  Left as they were, being excused, unassigned or locked: {left_alone}.")
    if held_back:
        lines.append(
            f"  Left as they were, until their written answers are marked: {held_back}. "
            "--provisional fills them in from what is marked so far."
        )
    return lines + _replaced(output, upload.changes(book, new))


def _replaced(output: Output, changes: list[upload.Change]) -> list[str]:
    rows = [(person.lms_id, person.name, before, after) for person, before, after in changes]
    header = "id", "name", "before", "after"
    write_whole(output.folder / "replaced.csv", csv_bytes([header, *rows]))
    if not rows:
        return []
    lines = [f"Uploading it would change {counted(len(rows), 'existing grade')}:"]
    lines += [f"  {name} ({key}): {old} -> {new}" for key, name, old, new in rows[:MAX_LISTED]]
    if len(rows) > MAX_LISTED:
        lines.append("  ... and the rest in replaced.csv")
    return lines


def _nbgrader(classroom: Classroom, output: Output, results: list[Result]) -> list[str]:
    course = classroom.course
    if not course:
        return []
    nbgrader_course.write_scores(course, results)
    template = json.loads((course.folder("source") / f"{course.name}.ipynb").read_bytes())
    uploads = {
        submission.student: submission.uploads for submission in classroom.roster.submissions
    }
    for result in filter(lambda result: result.exercises, results):
        cells = pick_work(output.assignment, uploads[result.student]).file.cells or []
        write_autograded(course, template, output.stored(result.student) or result, cells)
    return ["nbgrader's gradebook and autograded/ are up to date."]
