"""What submission_metadata.json means for this attempt.

Times come from it, never from the clock: staff can rerun.
"""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ...assignment.settings import Settings
from ...judge.late import lateness
from ...judge.result import Lateness

Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Dates(msgspec.Struct):
    due_date: Time | None = None


class User(msgspec.Struct):
    assignment: Dates | None = None


class Attempt(msgspec.Struct):
    submission_time: Time
    score: float | None = None
    autograder_error: bool | None = False
    results: dict[str, Any] | None = None


class Metadata(msgspec.Struct):
    created_at: Time
    assignment: Dates | None = None
    users: list[User] | None = None
    previous_submissions: list[Attempt] | None = None


def read_metadata(root: Path) -> Metadata:
    data = (root / "submission_metadata.json").read_bytes()
    return msgspec.json.decode(data, type=Metadata, strict=False)


def late(metadata: Metadata, settings: Settings) -> Lateness | None:
    """An extension shows as a student's own due date. A group gets its members' latest."""
    dates = [user.assignment or metadata.assignment for user in metadata.users or [User()]]
    common = metadata.assignment and metadata.assignment.due_date
    dues = [due for entry in dates if (due := (entry and entry.due_date) or common)]
    if not settings.late or not dues:
        return None
    return lateness(settings.late, metadata.created_at, max(dues))


def refusal(metadata: Metadata, settings: Settings) -> dict[str, Any] | None:
    """Past the day's limit, the last results again, so an extra attempt never lowers a score."""
    limit = settings.gradescope.attempts_per_day
    zone = settings.zone() or metadata.created_at.tzinfo
    earlier = [
        attempt
        for attempt in metadata.previous_submissions or ()
        if attempt.submission_time < metadata.created_at and not _was_our_fault(attempt)
    ]
    today = metadata.created_at.astimezone(zone).date()
    days = (attempt.submission_time.astimezone(zone).date() for attempt in earlier)
    if not limit or sum(day == today for day in days) < limit:
        return None
    last = max(earlier, key=lambda attempt: attempt.submission_time)
    message = (
        f"This attempt was not graded: the limit is {limit} a day. Your previous result stands. "
        f"You can submit again after midnight ({metadata.created_at.astimezone(zone).tzname()})."
    )
    return {
        "score": last.score or 0,
        **(last.results or {}),
        "output": message,
        "output_format": "text",
    }


def _was_our_fault(attempt: Attempt) -> bool:
    extra_data = (attempt.results or {}).get("extra_data")
    return bool(attempt.autograder_error) or extra_data == {"status": "error"}
