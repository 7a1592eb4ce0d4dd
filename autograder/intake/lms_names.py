"""Reads the file names in each LMS's bulk download. None means: not one of its names."""

import os
import re
from contextlib import suppress
from datetime import datetime

from ..errors import UserError
from .cells import FileRecord, Unreadable
from .submissions import Submission
from .times import spelt_time
from .uploads import Upload

_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]{5})_([0-9]+_.+|text\.html|link\.html)")
_MOODLE = re.compile(r"(.+?)_([0-9]+)_assignsubmission_[a-z]+(_|$)")
_BLACKBOARD = re.compile(r"(.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(_.*|\.txt)")
_BRIGHTSPACE = re.compile(
    r"([0-9]+)-[0-9]+ - (.+?) - ([^-]{0,30}[0-9]{4},? [0-9]{3,4}(?:\s?[APap]\.?[Mm]\.?)?)( - .*)?"
)


def canvas(part: str, upload: Upload) -> Submission | None:
    if match := _CANVAS_ANONYMOUS.fullmatch(part):
        back = ""
        if match[3][0].isdigit():
            back = f"{match[2]}_{match[3].partition('_')[0]}_feedback.html"
        return Submission(match[2], [upload], flagged_late=bool(match[1]), return_as=back)
    words = part.split("_")
    is_number = [word.isascii() and word.isdigit() for word in words]
    starts = [i for i in range(1, len(words) - 2) if is_number[i] and is_number[i + 1]]
    if len(words) > 2 and is_number[-2] and words[-1] in ("text.html", "link.html") and not starts:
        starts = [len(words) - 2]
    if not starts:
        return None
    # Take the first two numbers, as Canvas does; but a short one before them ends a name (team_7).
    at = starts[0]
    if len(words[at]) <= 2 and at + 1 in starts and len(words[at + 1]) > 2:
        at += 1
    late = at > 1 and words[at - 1].upper() == "LATE"
    name = "_".join(words[: at - 1] if late else words[:at])
    # On the way back Canvas takes the first two numbers, so the name must hold none.
    back = f"{re.sub('[0-9_]', '', name) or 'group'}_{words[at]}_{words[at + 1]}_feedback.html"
    back = back if is_number[at + 1] else ""
    return Submission(
        f"{name}_{words[at]}", [upload], name, words[at], flagged_late=late, return_as=back
    )


def moodle(part: str, upload: Upload) -> Submission | None:
    if not (match := _MOODLE.match(part)):
        return None
    back = f"{part}/feedback.html" if match[0] == part else f"{match[0]}feedback.html"
    return Submission(f"{match[1]}_{match[2]}", [upload], match[1], match[2], return_as=back)


def blackboard(part: str, upload: Upload) -> Submission | None:
    """The student is "<title>_<username>" for now: either may hold underscores."""
    if match := _BLACKBOARD.fullmatch(part):
        with suppress(ValueError):
            when = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
            attempt = Submission(match[1], [upload], submitted=when)
            return _read_receipt(attempt) if match[3] == ".txt" else attempt
    return None


def _read_receipt(attempt: Submission) -> Submission:
    receipt = attempt.uploads.pop()
    attempt.set_aside.append(FileRecord(receipt.name, "skipped", "It is Blackboard's receipt."))
    with suppress(Unreadable):
        first_line = receipt.read()[:500].decode("utf-8-sig", "replace").partition("\n")[0].strip()
        match = re.fullmatch(r"[^:]*: *(.*) \((.+)\)", first_line)
        if match and attempt.student.endswith(f"_{match[2]}"):
            attempt.name, attempt.lms_id = match.groups()
    return attempt


def name_blackboard_students(attempts: list[Submission]) -> None:
    """By their receipts, or else by what follows the title that all the files share."""
    receipts = {
        attempt.student: (attempt.name, attempt.lms_id) for attempt in attempts if attempt.lms_id
    }
    titles = {whole.removesuffix(username) for whole, (_, username) in receipts.items()}
    if len(titles) > 1:
        problem = f"This Blackboard download mixes assignments: {', '.join(sorted(titles))}."
        raise UserError(f"{problem} Grade one at a time.")
    shared = os.path.commonprefix([attempt.student for attempt in attempts])  # noqa: RUF071
    title = min(titles) if titles else shared[: shared.rfind("_") + 1]
    for attempt in attempts:
        words = attempt.student.split("_")
        without_receipt = "", attempt.student.removeprefix(title)
        attempt.name, attempt.lms_id = receipts.get(attempt.student, without_receipt)
        attempt.student, attempt.keys = attempt.lms_id, (attempt.lms_id,)
        if not titles:  # a guess, so the roster gets every reading
            attempt.lms_id = ""
            attempt.keys = tuple("_".join(words[i:]) for i in range(1, len(words)))


def brightspace(part: str, upload: Upload) -> Submission | None:
    if not (match := _BRIGHTSPACE.fullmatch(part)):
        return None
    with_colon = re.sub(r"([0-9]{1,2})([0-9]{2})(\s?[APap]\.?[Mm]\.?)?$", r"\1:\2\3", match[3])
    when = spelt_time(with_colon)
    return Submission(f"{match[2]}_{match[1]}", [upload], match[2], submitted=when)
