"""The gradebook that goes back to the LMS, and which of its grades it changes."""

import csv
import re
from typing import NamedTuple

from ...intake.tables import number
from ...reports.spreadsheet import csv_text
from .gradebooks import Gradebook, Person


class Change(NamedTuple):
    person: Person
    before: str
    after: str


def new_grades(book: Gradebook, shares: dict[Person, float]) -> dict[Person, str]:
    mark = _decimal_mark(book)
    return {who: f"{share * book.points:.2f}".replace(".", mark) for who, share in shares.items()}


def changes(book: Gradebook, grades: dict[Person, str]) -> list[Change]:
    """Where the export had another grade. Words such as Needs Grading are not one."""
    found = (Change(who, who.row[book.column].strip(), new) for who, new in grades.items())
    return [
        each
        for each in found
        if _is_grade(each.before) and number(each.before) != number(each.after)
    ]


def filled_in(book: Gradebook, grades: dict[Person, str]) -> bytes:
    """The same table, with these grades, and without a column of groups that was added to it."""
    table = book.table
    by_row = {id(person.row): grade for person, grade in grades.items()}
    added = [] if book.shape.lms == "moodle" else book.shape.groups
    rows = []
    for original in (table.header, *table.rows):
        row = list(original)
        row[book.column] = by_row.get(id(original), row[book.column])
        rows.append([cell for column, cell in enumerate(row) if column not in added])
    text = csv_text(
        rows,
        delimiter=";" if table.delimiter == ";" else ",",
        quoting=csv.QUOTE_ALL if re.match(r'"[^"]*"."', table.text) else csv.QUOTE_MINIMAL,
        lineterminator="\r\n" if "\r" in table.text else "\n",
    )
    return text.encode("utf-8-sig" if table.has_bom else "utf-8")


def _is_grade(cell: str) -> bool:
    return bool(re.search(r"\d", cell)) or bool(re.fullmatch(r"(?i)[A-F][+-]?|(in)?complete", cell))


def _decimal_mark(book: Gradebook) -> str:
    """That of the column's own numbers, or else of the other grades. No other cell is evidence."""
    shape = book.shape
    own = [book.column, *filter(None, [shape.maximum])]
    # A column of Blackboard's may hold any text.
    others = [i for i in shape.titles if not re.search(r"[:\s]0\s[^\[]*\]", book.table.header[i])]
    for columns in (own, others):
        cells = (row[column].strip() for row in book.table.rows for column in columns)
        if marks := {m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])\d{1,2}", cell))}:
            return "," if marks == {","} else "."
    return "."
