"""A student's hand-in, and what its download says about it."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from .cells import FileRecord
from .uploads import Upload


@dataclass
class Submission:
    student: str  # unique, and the same from one download to the next
    uploads: list[Upload] = field(default_factory=list)
    name: str = ""
    lms_id: str = ""  # its id in the gradebook of the LMS that it came from
    keys: tuple[str, ...] = ()  # other ids: a login, an email address, a student number
    submitted: datetime | None = None  # without a zone if the download gives none
    flagged_late: bool | None = None
    group: str = ""  # the row of marks.csv that it shares with the other members
    return_as: str = ""  # the name under which the LMS takes a feedback file back
    set_aside: list[FileRecord] = field(default_factory=list)

    def file_names(self) -> list[str]:
        return [upload.name for upload in self.uploads] + [record.name for record in self.set_aside]


@dataclass
class Download:
    layout: str
    submissions: list[Submission]
    skipped: list[FileRecord]


def latest_attempts(attempts: list[Submission]) -> list[Submission]:
    """Join each attempt's files, and keep each student's last. Untimed attempts count as one."""
    by_student: dict[str, list[Submission]] = {}
    for attempt in attempts:
        by_student.setdefault(attempt.student, []).append(attempt)
    chosen = []
    for own in by_student.values():
        times = [attempt.submitted for attempt in own if attempt.submitted]
        last = max(times) if len(times) == len(own) else None
        counted = [attempt for attempt in own if last in (None, attempt.submitted)]
        uploads = [upload for attempt in counted for upload in attempt.uploads]
        submission = replace(counted[0], uploads=uploads)
        submission.set_aside = [record for attempt in own for record in attempt.set_aside] + [
            FileRecord(upload.name, "superseded", "A later attempt counts.")
            for attempt in own
            if last not in (None, attempt.submitted)
            for upload in attempt.uploads
        ]
        chosen.append(submission)
    return chosen
