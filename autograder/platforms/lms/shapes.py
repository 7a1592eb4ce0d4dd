"""Tells which LMS a gradebook is from, and where its parts are, whatever its language."""

import re
from dataclasses import dataclass, field
from typing import Literal
from unicodedata import normalize

from ...intake.tables import label, number

Lms = Literal["canvas", "moodle", "moodle grades", "blackboard", "brightspace"]
Rows = list[list[str]]

_IDS = "ID|SIS User ID|SIS Login ID|Username|Student ID|OrgDefinedId|Email|Email address|ID number"
_CANVAS = re.compile(r"(.*?)\s*\([0-9]+\)")
_BLACKBOARD = re.compile(r"(?!.*total pts: up to)(.*?)\s*(\[[^\[]*\])?\s*\|\s*[0-9]+", re.I)
_BRIGHTSPACE = re.compile(r"(.*?)\s*Points Grade\s*(<.*>)?", re.I)
_MOODLE_ITEM = re.compile(r"[^:]+: (.*) \([^()]+\)")
_MOODLE_GRADES = re.compile(r"[^:]+: (.*) \((?!percentage|letter|feedback)[^()]+\)", re.I)


@dataclass
class Shape:
    """Each part is the number of a column."""

    lms: Lms
    titles: dict[int, str]  # of the columns that take grades
    own_id: int | None  # what the LMS's import goes by
    names: list[int]  # given name first
    other_ids: list[int]
    groups: list[int] = field(default_factory=list)  # several, if only the download can tell
    maximum: int | None = None
    locked: int | None = None
    submitted: int | None = None


def shape_of(header: list[str], rows: Rows) -> Shape | None:
    labels = set(map(label, header))
    if "id" in labels and labels & {"student", "lastname"}:
        return _labelled("canvas", header, _CANVAS, "ID")
    if worksheet := _worksheet(header, rows):
        return worksheet
    has_points_grade = any("pointsgrade" in text for text in labels)
    if "orgdefinedid" in labels or ("username" in labels and has_points_grade):
        return _labelled("brightspace", header, _BRIGHTSPACE, "Username", "OrgDefinedId")
    is_blackboards = "lastname" in labels or _titles(header, _BLACKBOARD)
    if "username" in labels and is_blackboards and not _titles(header, _MOODLE_ITEM):
        return _labelled("blackboard", header, _BLACKBOARD, "Username")
    if titles := {i: title for i, title in _titles(header, _BLACKBOARD).items() if i > 2}:
        return Shape("blackboard", titles, 2, [1, 0], [2, 3], _group_column(header))
    titles = _titles(header, _MOODLE_GRADES)
    emails = _emails(rows, min(_titles(header, _MOODLE_ITEM), default=0))
    if emails and emails[0] > 1:
        ids = [*_columns(header, *_IDS.split("|")), *emails]
        return Shape("moodle grades", titles, emails[0], [0, 1], ids, _group_column(header))
    return None


def _labelled(lms: Lms, header: list[str], grades: re.Pattern[str], *own_id: str) -> Shape:
    names = _columns(header, "Student", "Full name")[:1]
    names = names or _columns(header, "First Name", "Last Name", "Surname")
    ids = _columns(header, *_IDS.split("|"))
    own = _columns(header, *own_id)[0]
    return Shape(lms, _titles(header, grades), own, names, ids, _group_column(header))


def _worksheet(header: list[str], rows: Rows) -> Shape | None:
    """Moodle translates every header, but keeps their order:

    identifier, [name, email, ...], status, [dates], [group], [marker], grade, maximum,
    [workflow], changeable, submitted, ...
    """
    if {"identifier", "grade"} <= set(map(label, header)):
        shape = _labelled("moodle", header, re.compile("(grade)", re.I), "Identifier")
        shape.maximum, shape.locked, shape.submitted = (
            next(iter(_columns(header, title)), None)
            for title in ("Maximum Grade", "Grade can be changed", "Last modified (submission)")
        )
        return shape
    rows = [row for row in rows if row != header]
    starts = {re.sub(r"[0-9]+$", "#", row[0].strip()) for row in rows}
    if len(starts) != 1 or not re.fullmatch(r"\D+#", starts.pop()) or re.search(r"\d", header[0]):
        return None
    columns = [[row[i].strip() for row in rows] for i in range(len(header))]
    maximum = max((i for i in range(3, len(header) - 2) if _is_maximum(columns, i)), default=None)
    if maximum is None or not all(header[: maximum + 3]):
        return None
    grade = maximum - 1
    has_names = grade > 2 and 2 * len(set(columns[1])) > len(rows)  # anonymous marking has none
    dated = (i for i in range(maximum + 2, len(header)) if all(map(_is_time, columns[i])))
    return Shape(
        "moodle",
        {grade: header[grade]},
        own_id=0,
        names=[1] if has_names else [],
        other_ids=_emails(rows, grade),
        groups=[i for i in (grade - 1, grade - 2) if i > 1],
        maximum=maximum,
        submitted=next(dated, None),
    )


def _is_maximum(columns: Rows, i: int) -> bool:
    """One number throughout, after the grades, and before words and then times."""
    is_constant = len(set(columns[i])) == 1 and bool(number(columns[i][0]))
    grades = all(cell in ("", "-") or number(cell) is not None for cell in columns[i - 1])
    words = all(re.fullmatch(r"\D+", cell) for cell in columns[i + 1])
    times = any(all(map(_is_time, column)) for column in columns[i + 2 : i + 4])
    return is_constant and grades and words and times


def _is_time(cell: str) -> bool:
    return cell == "-" or len(re.findall(r"\d+", cell)) > 2


def _emails(rows: Rows, before: int) -> list[int]:
    return [i for i in range(before) if any(re.fullmatch(r"\S+@\S+", r[i].strip()) for r in rows)]


def _titles(header: list[str], pattern: re.Pattern[str]) -> dict[int, str]:
    matches = (pattern.fullmatch(normalize("NFKC", cell[:500]).strip()) for cell in header)
    return {i: match[1] for i, match in enumerate(matches) if match}


def _group_column(header: list[str]) -> list[int]:
    return _columns(header, "Group", "Group name", "Team")[:1]


def _columns(header: list[str], *titles: str) -> list[int]:
    labels = list(map(label, header))
    return [labels.index(wanted) for wanted in map(label, titles) if wanted in labels]
