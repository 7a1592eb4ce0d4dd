"""What `grade` knows of a class beforehand: who handed in what, when, and what is marked."""

import os
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from ..assignment.source import Source
from ..errors import UserError
from ..intake.layouts import sort_download
from ..intake.submissions import Download, Submission
from ..intake.uploads import list_uploads
from ..judge.final_score import Marks, settle
from ..judge.late import days_late, lateness
from ..judge.result import Lateness, Result
from ..judge.work import holds_work
from ..platforms.lms.gradebooks import Gradebook, read_gradebook
from ..platforms.lms.groups import read_groups
from ..platforms.nbgrader import course as nbgrader_course
from . import earlier_rows
from .marks_file import MarksFile, read_marks
from .options import Options
from .roster import Roster, match


@dataclass
class Classroom:
    source: Source
    download: Download
    roster: Roster
    marks_file: MarksFile
    book: Gradebook | None
    course: nbgrader_course.Course | None
    people: earlier_rows.People
    earlier_names: dict[str, list[str]]
    formgrader_marks: dict[str, Marks] = field(default_factory=dict)
    due_dates: dict[str, datetime] = field(default_factory=dict)

    def rows_of(self, submission: Submission) -> list[str]:
        """Of marks.csv. Where two have a mark, the later counts."""
        own = filter(None, (submission.group, submission.student))
        return [name for row in own for name in (*self.earlier_names.get(row, ()), row)]

    def settled(self, submission: Submission, result: Result) -> Result:
        """The result with everything that can change without a regrade."""
        marks = self.formgrader_marks.get(submission.student, Marks())
        for row in self.rows_of(submission):
            marks = marks.overlaid(self.marks_file.marks.get(row, Marks()))
        own = tuple(f"{upload.name}/" for upload in submission.uploads)
        files = [record for record in result.files if f"{record.name}/".startswith(own)]
        files += submission.set_aside
        result = replace(result, name=submission.name, submitted=submission.submitted, files=files)
        return settle(self.source.assignment, result, marks, self._lateness(submission, marks))

    def _lateness(self, submission: Submission, marks: Marks) -> Lateness | None:
        settings = self.source.settings
        if not submission.uploads:
            return None
        if not settings.late:
            if submission.flagged_late:
                return Lateness(0, "Flagged as late; no late policy is set.")
            return None
        due = self.due_dates.get(submission.student) or settings.late.due
        submitted = submission.submitted
        if due and submitted:
            zone = settings.zone() or due.tzinfo
            due = due.replace(tzinfo=due.tzinfo or zone).astimezone(zone)
            due += timedelta(days=marks.extension_days)
            return lateness(settings.late, submitted.replace(tzinfo=submitted.tzinfo or zone), due)
        if submission.flagged_late is None:
            cause = "assignment.toml has no late.due" if submitted else "no time could be read"
            return Lateness(0, f"Lateness is unknown: {cause}.", unknown=True)
        if not submission.flagged_late or marks.extension_days:
            return None
        one_day = days_late(settings.late, 1)
        note = f"Flagged as late, and counted as one day: {one_day.percent:g}% is taken off."
        return replace(one_day, note=note)


def gather(source: Source, options: Options) -> Classroom:
    name, out = source.assignment.name, options.out.resolve()
    course = nbgrader_course.open_course(source, options.submissions)
    uploads = list_uploads(course.submitted if course else options.submissions)
    not_work = tuple(f"{path.resolve()}{os.sep}" for path in (out, *options.tables()))
    uploads = [upload for upload in uploads if not f"{upload.path}{os.sep}".startswith(not_work)]
    if course:
        uploads = [upload for upload in uploads if upload.name.split("/")[1:2] == [name]]
    layout = "nbgrader" if course else options.layout
    is_work = partial(holds_work, source.assignment)
    download = sort_download(uploads, name, layout, is_work)
    if not download.submissions:
        raise UserError(f"There are no submissions in {options.submissions}.")
    book, roster = None, Roster(download.submissions)
    if options.gradebook:
        book = read_gradebook(options.gradebook, name, options.column, options.points)
        groups = read_groups(options.groups, book) if options.groups else None
        roster = match(download, book, groups, is_work)
    _require_a_zone(source, roster.submissions)
    rows = {
        row
        for submission in roster.submissions
        for row in (submission.student, submission.group)
        if row
    }
    people = earlier_rows.people_of(roster, book.shape.lms) if book else {}
    earlier = earlier_rows.earlier_names(out, people, rows)
    marks_file = read_marks(out / "marks.csv", source.assignment, rows.union(*earlier.values()))
    classroom = Classroom(source, download, roster, marks_file, book, course, people, earlier)
    if course:
        classroom.formgrader_marks, classroom.due_dates = nbgrader_course.read_marks(course)
    return classroom


def _require_a_zone(source: Source, submissions: list[Submission]) -> None:
    """The offset of the due time need not be the one that the LMS shows its times in."""
    settings = source.settings
    local = [each.submitted for each in submissions if each.submitted and not each.submitted.tzinfo]
    if local and settings.late and settings.late.due and not settings.timezone:
        raise UserError(
            f"The download's times, such as {local[0]:%Y-%m-%d %H:%M}, have no time zone. Put the "
            f'one that your LMS shows, such as timezone = "America/New_York", on the first line of '
            f"{source.folder / 'assignment.toml'}."
        )
