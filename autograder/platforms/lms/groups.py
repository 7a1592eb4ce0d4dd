"""Who is in which group: from a column of the gradebook, or from a table of its own."""

from collections import defaultdict
from pathlib import Path

from ...errors import UserError
from ...intake.spelling import any_case
from ...intake.tables import label, read_table
from .gradebooks import Gradebook, Person, as_id

Groups = dict[str, list[Person]]

_GROUP = "group_name", "Group", "Team"
_MEMBER = "canvas_user_id", "login_id", "Username", "Email", "Email address", "user_id", "ID"


def in_column(book: Gradebook, column: int) -> Groups:
    groups = defaultdict(list)
    for person in book.people:
        if name := person.row[column].strip():
            groups[name].append(person)
    return dict(groups)


def read_groups(path: Path, book: Gradebook) -> Groups:
    """Canvas's export of a group set, or any table with a group and an id for each student."""

    def is_header(header: list[str], rows: list[list[str]]) -> bool:
        labels = set(map(label, header))
        return all(labels.intersection(map(label, titles)) for titles in (_GROUP, _MEMBER))

    table = read_table(
        path, is_header, "a group_name column, and a canvas_user_id, username or email"
    )
    by_own_id = book.shape.lms == "canvas" and table.column(*_MEMBER) == table.column(_MEMBER[0])
    known = defaultdict(set)
    for person in book.people:
        for key in [person.lms_id] if by_own_id else person.keys:
            known[any_case(key)].add(person)
    group_of: dict[Person, str] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        key, group = as_id(table.cell(row, *_MEMBER)), table.cell(row, *_GROUP)
        people = known.get(any_case(key), set()) if group else set()
        if len(people) > 1:
            raise UserError(f"{path}, line {line}: several students have the id {key}.")
        for person in people:
            if group_of.setdefault(person, group) != group:
                problem = (
                    f"{key} is in {group_of[person]} too. Export only this assignment's groups."
                )
                raise UserError(f"{path}, line {line}: {problem}")
    if not group_of:
        raise UserError(f"{path} puts no student of {book.table.path} in a group.")
    groups = defaultdict(list)
    for person, group in group_of.items():
        groups[group].append(person)
    return dict(groups)
