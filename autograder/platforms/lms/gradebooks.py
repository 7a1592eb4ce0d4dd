"""An instructor's gradebook export from Canvas, Moodle, Blackboard or Brightspace."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import UserError
from ...intake.spelling import any_spacing
from ...intake.tables import Table, label, number, read_table
from .shapes import Shape, shape_of

_LEFT_ALONE = {"ex", "excused", "exempt", "na"}


@dataclass(eq=False)
class Person:
    row: list[str]
    name: str
    parts: tuple[str, ...]  # of the name, the given name first, where the export tells them apart
    lms_id: str
    keys: list[str]
    submitted: str  # Moodle's worksheet has the times that its download lacks


@dataclass
class Gradebook:
    shape: Shape
    table: Table
    people: list[Person]
    column: int
    points: float

    def is_left_alone(self, person: Person) -> bool:
        locked = label(_cell(person.row, self.shape.locked)) == "no"
        return locked or label(person.row[self.column]) in _LEFT_ALONE


def read_gradebook(
    path: Path, assignment: str, column: str | None, points: float | None
) -> Gradebook:
    wanted = "the columns of a Canvas, Moodle, Blackboard or Brightspace export, in their order"
    table = read_table(path, shape_of, wanted)
    if not (shape := shape_of(table.header, table.rows)):
        raise UserError(f"{path} has rows further down that are not a gradebook's. Remove them.")
    index = _choose_column(table, shape, assignment, column)
    points = points or _points_of(table, shape, index)
    people = [_person(shape, row) for row in table.rows if row != table.header]
    return Gradebook(shape, table, [person for person in people if person.lms_id], index, points)


def _choose_column(table: Table, shape: Shape, assignment: str, asked: str | None) -> int:
    if not shape.titles:
        advice = "Create the assignment in the LMS, and export again."
        if shape.lms == "moodle grades":
            advice = "Export again, with Real ticked among the display types."
        raise UserError(f"{table.path} has no column of grades. {advice}")
    if shape.lms == "moodle" and table.column("Scale") is not None:
        raise UserError(
            f"{table.path} is graded on a scale. Set the assignment's grade type to Point."
        )
    if shape.lms == "moodle":  # a worksheet is for one assignment, and imports into no other
        return min(shape.titles)
    wanted = any_spacing(asked or assignment)
    by_header = [i for i in shape.titles if asked and any_spacing(table.header[i]) == wanted]
    found = by_header or [i for i, title in shape.titles.items() if any_spacing(title) == wanted]
    if len(found) == 1:
        return found[0]
    choices = "".join(f"\n  {table.header[i].strip()}" for i in found or shape.titles)
    question = f"Which column of {table.path} is {assignment}?"
    raise UserError(f"{question} Pass --column with one of:{choices}")


def _points_of(table: Table, shape: Shape, column: int) -> float:
    header = table.header[column].strip()
    texts = re.findall(r"(?i)Max ?Points: *([0-9.,]+)", header)
    if shape.lms == "canvas":  # its row of points possible is nobody's
        texts = [row[column] for row in table.rows if not _cell(row, shape.own_id)]
    elif shape.lms == "moodle":
        texts = [_cell(row, shape.maximum) for row in table.rows]
    elif match := re.search(r"\[[^\[\]0-9]*([0-9][0-9.,]*)\s*([^\[\]]*)\]\s*\|", header):
        texts = [match[1]]
        if label(match[2]) != "score":  # Blackboard reads an upload as the column is displayed
            raise UserError(
                f"{header!r} is shown as {match[2]!r}, and may not take points. Pass --points 100 "
                f"if it takes percentages, or --points {match[1]} if it takes scores. For any "
                "other kind, set its primary display to Score, and download it again."
            )
    plain = (text for text in texts if not re.fullmatch(r"\d{1,3}[.,]\d{3}", text.strip()))
    if points := next(filter(None, map(number, plain)), None):  # 1,000 might be 1 or 1000
        return points
    raise UserError(f"{table.path} does not say plainly what {header!r} is out of. Pass --points.")


def _person(shape: Shape, row: list[str]) -> Person:
    names = [name for column in shape.names if (name := _cell(row, column))]
    parts = tuple(reversed(names[0].split(",", 1))) if len(names) == 1 else tuple(names)
    keys = [key for column in shape.other_ids if (key := as_id(row[column]))]
    own_id = as_id(_cell(row, shape.own_id))
    if shape.lms == "moodle":
        own_id = "".join(re.findall(r"[0-9]+$", own_id))
    elif shape.lms != "canvas":
        own_id = own_id or "".join(keys[:1])
    return Person(row, " ".join(names), parts, own_id, keys, _cell(row, shape.submitted))


def as_id(cell: str) -> str:
    """Brightspace puts # before an id, and a spreadsheet may have taken it for a number."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell.strip().removeprefix("#"))


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column].strip()
