"""An instructor's gradebook export from Canvas, Moodle, Blackboard or Brightspace."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import UserError
from ...intake.tables import Table, label, number, read_table
from ...reports.spreadsheet import csv_text

_LEFT_ALONE = {"ex", "excused", "exempt", "na"}
_ID_COLUMNS = (
    "ID|SIS User ID|SIS Login ID|Username|Student ID|OrgDefinedId|Email|Email address|ID number"
)
_GRADE_HEADERS = {
    "canvas": re.compile(r"(.*?)\s*\([0-9]+\)"),
    "blackboard": re.compile(r"(?!.*total pts: up to)(.*?)\s*(\[.*\])?\s*\|\s*[0-9]+", re.I),
    "brightspace": re.compile(r"(.*?)\s*Points Grade\s*(<.*>)?", re.I),
    "moodle": re.compile(r"(Grade)"),
    "moodle grades": re.compile(r"Assignment: (.*) \(Real\)", re.I),
}


@dataclass(eq=False)
class Person:
    row: list[str]
    name: str
    lms_id: str
    keys: list[str]
    group: str
    submitted: str  # Moodle's worksheet has the times that its download lacks


@dataclass
class Gradebook:
    lms: str
    table: Table
    people: list[Person]
    column: int
    points: float

    def is_left_alone(self, person: Person) -> bool:
        locked = label(self.table.cell(person.row, "Grade can be changed")) == "no"
        return locked or label(person.row[self.column]) in _LEFT_ALONE


def read_gradebook(
    path: Path, assignment: str, column: str | None, points: float | None
) -> Gradebook:
    wanted = "the columns of a Canvas, Moodle, Blackboard or Brightspace export"
    table = read_table(path, _lms_of, wanted)
    lms = _lms_of(table.header, table.rows[:5])
    assert lms
    index = _choose_column(table, lms, assignment, column)
    points = points or _points_of(table, lms, index)
    if not points:
        title = table.header[index].strip()
        raise UserError(f"{path} does not say what {title!r} is out of. Pass --points.")
    people = [_person(table, lms, row) for row in table.rows if row != table.header]
    return Gradebook(lms, table, [person for person in people if person.lms_id], index, points)


def filled_in(book: Gradebook, shares: dict[Person, float]) -> bytes:
    """The same table, with these people's shares of the points in the assignment's column."""
    table = book.table
    commas = any(
        re.fullmatch(r"[0-9]+,[0-9]{1,2}", cell.strip()) for row in table.rows for cell in row
    )
    point = "," if commas else "."
    changed = {
        id(person.row): f"{share * book.points:.2f}".replace(".", point)
        for person, share in shares.items()
    }
    rows = [list(row) for row in table.rows]
    for row, original in zip(rows, table.rows, strict=True):
        row[book.column] = changed.get(id(original), row[book.column])
    text = csv_text(
        [table.header, *rows],
        delimiter=";" if table.delimiter == ";" else ",",
        quoting=csv.QUOTE_ALL if re.match(r'"[^"]*"."', table.text) else csv.QUOTE_MINIMAL,
        lineterminator="\r\n" if "\r" in table.text else "\n",
    )
    return text.encode("utf-8-sig" if table.has_bom else "utf-8")


def _lms_of(header: list[str], rows: list[list[str]]) -> str | None:
    labels = set(map(label, header))
    if "id" in labels and labels & {"student", "lastname"}:
        return "canvas"
    if {"identifier", "grade"} <= labels:
        return "moodle"
    has_points_grade = any("pointsgrade" in text for text in labels)
    if "orgdefinedid" in labels or ("username" in labels and has_points_grade):
        return "brightspace"
    if "emailaddress" in labels and any(text.endswith("real") for text in labels):
        return "moodle grades"
    if {"username", "lastname"} <= labels:
        return "blackboard"
    # Moodle translates its worksheet's headers, but each row starts with "<participant> <number>".
    starts = {re.sub(r"[0-9]+$", "#", row[0].strip()) for row in rows}
    translated = (
        len(header) >= 8
        and all(header)
        and len(starts) == 1
        and re.fullmatch(r"\D+#", starts.pop())
    )
    if translated and not re.search("[0-9]", header[0]) and _maximum_column(rows):
        return "moodle"
    return None


def _maximum_column(rows: list[list[str]]) -> int | None:
    """In Moodle's worksheet it follows the grade, and is the last with one number throughout."""
    same = [
        i
        for i, cells in enumerate(zip(*rows, strict=False))
        if len(set(cells)) == 1 and number(cells[0])
    ]
    return same[-1] if same else None


def _choose_column(table: Table, lms: str, assignment: str, asked: str | None) -> int:
    titles = {
        i: match[1]
        for i, cell in enumerate(table.header)
        if (match := _GRADE_HEADERS[lms].fullmatch(cell.strip()))
    }
    if lms == "moodle":
        titles = {table.column("Grade") or (_maximum_column(table.rows) or 1) - 1: "Grade"}
    graded = []
    if len(titles) == 1:
        graded = [row for row in table.rows if _person(table, lms, row).lms_id]
    wanted = label(asked or assignment)
    tests: list[Callable[[int], bool]] = [
        lambda i: label(table.header[i]) == wanted,
        lambda i: label(titles[i]) == wanted,
        lambda i: re.search(rf"{re.escape(wanted)}(?![0-9])", label(titles[i])) is not None,
        # The only column may be another assignment's, so it is trusted only while it is empty.
        lambda i: (
            not asked
            and len(titles) == 1
            and (lms == "moodle" or not any(number(row[i]) is not None for row in graded))
        ),
    ]
    for test in tests:
        if len(found := list(filter(test, titles))) == 1:
            return found[0]
        if found:
            break
    choices = "".join(f"\n  {table.header[i].strip()}" for i in titles)
    if not choices:
        advice = "Create the assignment in the LMS, and export again."
        raise UserError(f"{table.path} has no column of grades. {advice}")
    question = f"Which column of {table.path} is this assignment?"
    raise UserError(f"{question} Pass --column with one of:{choices}")


def _points_of(table: Table, lms: str, column: int) -> float | None:
    if lms == "canvas":
        possible = (row for row in table.rows if "pointspossible" in map(label, row))
        return next((number(row[column]) for row in possible), None)
    if lms == "moodle":
        maximum = table.column("Maximum Grade") or column + 1
        return next(filter(None, (number(row[maximum]) for row in table.rows)), None)
    match = re.search(r"(?i)(?:Total Pts|Max ?Points): *([0-9.,]+)", table.header[column])
    return number(match[1]) if match else None


def _person(table: Table, lms: str, row: list[str]) -> Person:
    parts = table.cell(row, "First Name"), table.cell(row, "Last Name", "Surname")
    name = table.cell(row, "Student", "Full name") or " ".join(filter(None, parts))
    keys = [
        key for column in _ID_COLUMNS.split("|") if (key := table.cell(row, column).lstrip("#"))
    ]
    if lms == "canvas":
        own_id = table.cell(row, "ID")
    elif lms == "moodle":
        own_id = "".join(re.findall(r"[0-9]+$", row[table.column("Identifier") or 0].strip()))
        if not name and table.column("Identifier") is None:
            name = row[1].strip()
    else:
        own_id = table.cell(row, "Username").lstrip("#") or "".join(keys[:1])
    group = table.cell(row, "Group", "Group name", "Team")
    # A spreadsheet may have taken an id for a number.
    own_id, *keys = (key.removesuffix(".0") for key in (own_id, *keys))
    return Person(row, name, own_id, keys, group, table.cell(row, "Last modified (submission)"))
