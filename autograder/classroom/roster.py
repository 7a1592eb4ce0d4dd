"""Joins the submissions to a gradebook's people. When unsure, it says so and joins nobody."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..intake.submissions import Download, HoldsWork, Submission
from ..intake.tables import label
from ..intake.times import spelt_time
from ..platforms.lms.gradebooks import Gradebook, Person
from ..platforms.lms.groups import Groups
from .identity import Identities, Owners

HOW_TO_SAY = "To say whose it is, name it after their login or id."
_IF_NOBODY_MATCHES = {
    "canvas": "Is the download anonymous, or the gradebook another course's?",
    "moodle": "Is the gradebook this very assignment's grading worksheet?",
}
Found = list[tuple[Submission, Owners]]


@dataclass
class Roster:
    # One for each group member, and for each absentee.
    submissions: list[Submission] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)  # by student
    problems: dict[str, str] = field(default_factory=dict)
    group_names: dict[str, str] = field(default_factory=dict)  # by a group's row of marks.csv
    remarks: list[str] = field(default_factory=list)


def match(
    download: Download, book: Gradebook, groups: Groups | None = None, holds_work: HoldsWork = bool
) -> Roster:
    identities, roster = Identities(download, book, groups), Roster()
    found = [(submission, identities.owners(submission)) for submission in download.submissions]
    found = _without_members_notes(found, holds_work)
    alone = {owners.people[0] for _, owners in found if _is_one_student(owners)}
    claims: dict[Person, list[str]] = defaultdict(list)
    for submission, owners in found:
        people = owners.people if _is_one_student(owners) else []
        if owners.group:
            people = [person for person in owners.people if person not in alone]
            roster.group_names[submission.student] = owners.group
        if problem := _problem(owners, people):
            roster.problems[submission.student] = problem
        for person in people:
            own = _for_person(submission, person, bool(owners.group))
            if submission.lms_id and download.layout == book.shape.lms == "moodle":
                own.submitted = spelt_time(person.submitted)
            roster.submissions.append(own)
            claims[person].append(own.student)
        if not people:
            roster.submissions.append(submission)
    for person, students in claims.items():
        if len(students) == 1:
            roster.people[students[0]] = person
        else:
            problem = f"{_label(person)} matches several submissions: {', '.join(students)}."
            roster.problems |= dict.fromkeys(students, f"{problem} Keep one.")
    named = {person for _, owners in found for person in owners.people}
    absent = [person for person in book.people if person not in named]
    _add_absentees(roster, absent, download.layout)
    if absent and download.layout == book.shape.lms == "canvas" and not identities.groups:
        roster.remarks += _signs_of_group_work(identities, found)
    if not claims and download.layout in _IF_NOBODY_MATCHES:
        roster.remarks.append(
            f"No submission matches a student. {_IF_NOBODY_MATCHES[download.layout]}"
        )
    return roster


def _without_members_notes(found: Found, holds_work: HoldsWork) -> Found:
    """A member's own file takes the place of the group's only if it is work."""
    members = {person for _, owners in found if owners.group for person in owners.people}
    return [
        (submission, Owners([], remark="It holds no work, so their group's counts."))
        if _is_one_student(owners)
        and owners.people[0] in members
        and not holds_work(submission.uploads)
        else (submission, owners)
        for submission, owners in found
    ]


def _is_one_student(owners: Owners) -> bool:
    return len(owners.people) == 1 and not owners.group


def _problem(owners: Owners, graded: list[Person]) -> str:
    left_out = ", ".join(f"{p.name} ({p.lms_id})" for p in owners.people if p not in graded)
    if owners.group and left_out:
        return f"Not given to the members who handed in work of their own: {left_out}."
    if left_out:
        return f"Matches several students: {left_out}. {HOW_TO_SAY}"
    return owners.remark if graded else f"{owners.remark or 'Matches no student.'} {HOW_TO_SAY}"


def _for_person(submission: Submission, person: Person, as_member: bool) -> Submission:
    own = replace(submission, name=person.name or submission.name)
    if as_member:
        own.student, own.group = f"{submission.student} - {_label(person)}", submission.student
    return own


def _add_absentees(roster: Roster, absent: list[Person], layout: str) -> None:
    taken = {submission.student for submission in roster.submissions} | roster.group_names.keys()
    for person in absent:
        student = _as_if_submitted(person, layout)
        while student in taken:
            student += "_"
        taken.add(student)
        roster.people[student] = person
        roster.submissions.append(Submission(student, name=person.name))


def _signs_of_group_work(identities: Identities, found: Found) -> list[str]:
    renamed = [
        submission.name
        for submission, owners in found
        if submission.lms_id
        and _is_one_student(owners)
        and not identities.is_named_after(submission, owners.people[0])
    ]
    if 2 * len(renamed) <= len(found):
        return []
    return [
        f"Names such as {renamed[0]} are not students' own. If this is group work, download the "
        "group set's CSV from Canvas and pass it as --groups, so that every member gets the grade."
    ]


def _label(person: Person) -> str:
    return f"{person.name}_{person.lms_id}" if person.name else person.lms_id


def _as_if_submitted(person: Person, layout: str) -> str:
    """If possible the id that their work would have, so their marks.csv row holds when it comes."""
    if layout == "canvas":
        return f"{label(person.name)}_{person.lms_id}"
    return person.lms_id if layout in ("blackboard", "nbgrader") else _label(person)
