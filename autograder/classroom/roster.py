"""Matches submissions to the people in a gradebook. When unsure, it says so and matches nobody."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ..intake.submissions import Download, Submission
from ..intake.tables import label
from ..intake.times import spelt_time
from ..platforms.lms.gradebooks import Gradebook, Person


@dataclass
class Roster:
    # One for each group member, and for each absentee.
    submissions: list[Submission] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)  # by student
    problems: dict[str, str] = field(default_factory=dict)


def match(download: Download, book: Gradebook) -> Roster:
    find = _finder(download.layout, book)
    roster = Roster()
    claims: dict[Person, list[str]] = defaultdict(list)
    in_doubt: set[Person] = set()
    for submission in download.submissions:
        people, is_group = find(submission)
        if not is_group and len(people) != 1:
            names = ", ".join(f"{person.name} ({person.lms_id})" for person in people)
            roster.problems[submission.student] = (
                f"Matches several students: {names}." if people else "Matches no student."
            )
            roster.submissions.append(submission)
            in_doubt.update(people)
            continue
        for person in people:
            own = replace(submission, name=person.name or submission.name)
            if is_group:
                member = f"{submission.student} - {_label(person)}"
                own = replace(own, student=member, group=submission.student)
            if download.layout == book.lms == "moodle":
                own.submitted = spelt_time(person.submitted)
            roster.submissions.append(own)
            claims[person].append(own.student)
    for person, students in claims.items():
        if len(students) == 1:
            roster.people[students[0]] = person
        else:
            problem = f"{_label(person)} matches several submissions: {', '.join(students)}."
            roster.problems |= dict.fromkeys(students, problem)
    taken = {submission.student for submission in roster.submissions}
    for person in book.people:
        if person not in claims and person not in in_doubt:
            student = _as_if_submitted(person, download.layout)
            while student in taken:
                student += "_"
            taken.add(student)
            roster.people[student] = person
            roster.submissions.append(Submission(student, name=person.name))
    return roster


def _finder(layout: str, book: Gradebook) -> Callable[[Submission], tuple[list[Person], bool]]:
    def index(keys_of: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        found = defaultdict(list)
        for person in book.people:
            for key in filter(None, set(keys_of(person))):
                found[key].append(person)
        return dict(found)

    by_id = index(lambda person: [person.lms_id.casefold()])
    by_key = index(
        lambda person: map(_key, [*person.keys, *(key.partition("@")[0] for key in person.keys)])
    )
    by_group = index(lambda person: [label(person.group)])
    by_exact_name = index(lambda person: [label("".join(reversed(person.name.split(","))))])
    by_name = index(lambda person: _spellings(person.name))

    def find(submission: Submission) -> tuple[list[Person], bool]:
        name = submission.name or "".join(submission.keys[:1])
        if members := by_group.get(label(name)):
            return members, True
        if submission.lms_id and layout == book.lms:  # then a namesake is somebody else
            people = by_id.get(submission.lms_id.casefold(), [])
            # Moodle numbers groups and participants apart, so their numbers may coincide.
            stranger = layout == "moodle" and any(_is_another(name, person) for person in people)
            return ([] if stranger else people), False
        keyed = (person for key in submission.keys for person in by_key.get(_key(key), ()))
        people = list(dict.fromkeys(keyed))
        has_exact_names = layout in ("brightspace", "gradescope", "moodle")
        exact = by_exact_name.get(label(name)) if has_exact_names else None
        return people or exact or by_name.get(label(name), []), False

    return find


def _is_another(name: str, person: Person) -> bool:
    anonymous = label(name) == label(re.sub("[0-9]", "", person.row[0]))
    if not person.name or anonymous:
        return False
    plain = _unaccented(label(name))
    return not any(_unaccented(text) in plain for text in _spellings(person.name))


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _key(text: str) -> str:
    return text.casefold().lstrip("0")  # a spreadsheet drops leading zeros


def _spellings(name: str) -> set[str]:
    """Given name first or last."""
    words = re.split(r"[\s,]+", name.strip())
    return {label("".join(words[i:] + words[:i])) for i in range(len(words))}


def _label(person: Person) -> str:
    return f"{person.name}_{person.lms_id}" if person.name else person.lms_id


def _as_if_submitted(person: Person, layout: str) -> str:
    """If possible the id that their work would have, so their marks.csv row holds when it comes."""
    if layout == "canvas":
        return f"{label(person.name)}_{person.lms_id}"
    return person.lms_id if layout in ("blackboard", "nbgrader") else _label(person)
