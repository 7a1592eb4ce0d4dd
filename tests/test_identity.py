"""Whose submission it is. The students are simulated."""

import random
import re
import tempfile
from pathlib import Path

import pytest
from helpers import save
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.roster import match
from autograder.errors import UserError
from autograder.intake.layouts import sort_download
from autograder.intake.submissions import Download, Submission
from autograder.intake.uploads import Upload
from autograder.platforms.lms.gradebooks import read_gradebook
from autograder.platforms.lms.groups import read_groups
from autograder.reports.spreadsheet import csv_text

STAMP = "2026-02-27-21-43-04"
# Each gives the header and a student's row. A student is (id, login, given name, surname, group).
BOOKS = {
    "canvas": (
        ["Student", "ID", "SIS Login ID", "Section", "Group", "hw (1)"],
        lambda n, login, first, last, group: [f"{last}, {first}", n, login, "A", group, ""],
    ),
    "moodle": (
        [
            "ID",
            "Name",
            "Status",
            "Gruppe",
            "Bewertung",
            "Bestwertung",
            "Änderbar",
            "Abgabe",
            "Zuletzt",
        ],
        lambda n, login, first, last, group: [
            f"Teilnehmer/in{n}",
            f"{first} {last}",
            "Da",
            group,
            "",
            9,
            "Ja",
            "-",
            "-",
        ],
    ),
    "blackboard": (
        [
            "Last Name",
            "First Name",
            "Username",
            "Student ID",
            "Group",
            "hw [Total Pts: 9 Score] |1",
        ],
        lambda n, login, first, last, group: [last, first, login, n, group, ""],
    ),
    "brightspace": (
        ["OrgDefinedId", "Username", "Last Name", "First Name", "Group", "hw Points Grade"],
        lambda n, login, first, last, group: [f"#{n}", f"#{login}", last, first, group, ""],
    ),
}


def book_of(lms, students):
    header, row = BOOKS[lms]
    with tempfile.TemporaryDirectory() as folder:
        path = save(
            Path(folder, "book.csv"), csv_text([header, *(row(*each) for each in students)])
        )
        return read_gradebook(path, "hw", None, 9)


def graded(lms, students, files, layout=None):
    """The file that each student's grade would come from, by their id, and what is asked about."""
    book = book_of(lms, students)
    download = sort_download([Upload(name, Path("absent")) for name in files], "hw", layout)
    roster = match(download, book)
    ids = {person: student[0] for person, student in zip(book.people, students, strict=True)}
    handed_in = (
        each for each in roster.submissions if each.uploads and each.student in roster.people
    )
    found = {ids[roster.people[each.student]]: each.uploads[0].name for each in handed_in}
    return found, " ".join(roster.problems.values())


def test_an_id_outranks_a_name_and_a_name_outranks_a_group():
    students = [
        (1, "a", "Red", "Team", "2"),
        (2, "bo", "B", "Fen", "1"),
        (3, "c", "B", "O", "Red Team"),
    ]
    files = ["1.ipynb", "2.ipynb"]
    assert graded("canvas", students, files)[0] == {1: "1.ipynb", 2: "2.ipynb"}
    files = ["red team.ipynb", "BO.ipynb"]
    assert graded("canvas", students, files)[0] == {1: "red team.ipynb", 2: "BO.ipynb"}


def test_own_work_outranks_the_groups():
    students = [(1, "a", "A", "One", "Red"), (2, "b", "B", "Two", "Red")]
    found, asked = graded("canvas", students, ["Red.ipynb", "b.ipynb"])
    assert found == {1: "Red.ipynb", 2: "b.ipynb"} and "work of their own: Two, B (2)" in asked


@pytest.mark.parametrize("other", ["Group 11", "Group 1 1", "Group 1-1", "Group 1.10"])
def test_groups_that_look_alike(other):
    students = [(1, "a", "A", "One", "Group 1.1"), (2, "b", "B", "Two", other)]
    for lms, file in (
        ("canvas", "group 1.1.ipynb"),
        ("canvas", "group11_1_880_a.ipynb"),
        ("moodle", "Group 1.1_2_assignsubmission_file/a.ipynb"),
        ("blackboard", f"hw_Group 1.1_attempt_{STAMP}_a.ipynb"),
    ):
        assert graded(lms, students, [file])[0] == {1: file}


def test_a_moodle_group_with_a_students_name_and_number_is_asked_about():
    students = [(1, "a", "Li", "Wei", "Red"), (2, "b", "B", "Two", "Li Wei")]
    found, asked = graded("moodle", students, ["Li Wei_1_assignsubmission_file/a.ipynb"])
    assert found == {} and "both a student and a group" in asked


def test_groups_that_moodle_spells_alike_are_asked_about():
    students = [(1, "a", "A", "One", "Team A"), (2, "b", "B", "Two", "Team: A")]
    found, asked = graded("moodle", students, ["Team A_7_assignsubmission_file/a.ipynb"])
    assert found == {} and "several groups: Team A, Team: A" in asked


@pytest.mark.parametrize("name", ["42", "ada", "adaoneil", "Ada ONeil", "Ada O'Néil"])
def test_what_is_only_close_is_asked_about(name):
    students = [("0042", "ada@example.edu", "Ada", "O'Neil", "")]
    found, asked = graded("canvas", students, [f"{name}.ipynb"])
    assert found == {} and "close to O'Neil, Ada (0042)" in asked


@pytest.mark.parametrize(
    ("lms", "names", "file", "owner"),
    [
        ("brightspace", [("कमल", "शर्मा")], "1-2 - कमला शर्मा - Feb 27, 2026 943 PM/a.ipynb", None),
        (
            "brightspace",
            [("Wei", "Li"), ("Li", "Wei")],
            "1-2 - Li Wei - Feb 27, 2026 943 PM/a.ipynb",
            2,
        ),
        (
            "brightspace",
            [("Wei", "Li"), ("Li", "Wei")],
            "1-2 - Li, Wei - Feb 27, 2026 943 PM/a.ipynb",
            1,
        ),
        ("brightspace", [("Wei", "Li"), ("Li", "Wei")], "Li Wei.ipynb", None),
        ("moodle", [("Élève", "O'Un")], "Eleve OUn_1_assignsubmission_file/a.ipynb", 1),
        ("moodle", [("Ann", "Lee")], "Red-Ann Lee_1_assignsubmission_file_/a.ipynb", 1),
        ("moodle", [("Ann", "Lee")], "Teilnehmerin_1_assignsubmission_file/a.ipynb", 1),
        ("moodle", [("Ann", "Lee")], "Joann Lee_1_assignsubmission_file/a.ipynb", None),
        ("moodle", [("Ann", "Lee")], "Ann Lee_9_assignsubmission_file/a.ipynb", None),
        ("blackboard", [("A", "B")], f"hw_s_u1_attempt_{STAMP}_a.ipynb", None),
        ("blackboard", [("A", "B")], f"hw_u1_attempt_{STAMP}_a.ipynb", 1),
    ],
)
def test_similar_names(lms, names, file, owner):
    students = [(n, f"u{n}", *name, "") for n, name in enumerate(names, start=1)]
    assert graded(lms, students, [file])[0] == ({owner: file} if owner else {})


def test_a_student_number_is_not_somebody_elses_canvas_id():
    book = book_of("canvas", [(40117, "cy", "Cy", "Oh", ""), (40552, "di", "Di", "Po", "")])
    submission = Submission("cy@example.edu", name="Cy Oh", keys=("cy@example.edu", "40552"))
    roster = match(Download("gradescope", [submission], []), book)
    assert roster.people["cy@example.edu"].lms_id == "40117"


def test_a_members_note_does_not_take_the_place_of_the_groups_work():
    book = book_of("canvas", [(1, "a", "A", "One", "Red")])
    download = sort_download(
        [Upload(name, Path("absent")) for name in ("Red.ipynb", "a.txt")], "hw"
    )
    roster = match(download, book, holds_work=lambda uploads: uploads[0].name.endswith(".ipynb"))
    assert list(roster.people) == ["Red - One, A_1"]


def test_a_namesake_with_another_email_address_is_somebody_else():
    book = book_of("canvas", [(1, "ada@example.edu", "Ada", "One", "")])
    for email, matches in (("ada@example.edu", True), ("ada2@example.edu", False)):
        submission = Submission(email, name="Ada One", keys=(email,))
        assert (email in match(Download("gradescope", [submission], []), book).people) == matches


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,Red\n1,Blue", "line 3: 1 is in Red too"), ("9,Red", "puts no student")]
)
def test_a_doubtful_table_of_groups_is_refused(tmp_path, rows, cause):
    path = save(tmp_path / "groups.csv", f"canvas_user_id,group_name\n{rows}")
    with pytest.raises(UserError, match=cause):
        read_groups(path, book_of("canvas", [(1, "a", "A", "One", "")]))


GIVEN = ["Li", "Wei", "Ann", "An", "Ann-Marie", "Annmarie", "José", "Jose"]
SURNAMES = ["Li", "Wei", "Lee", "Nlee", "O'Neil", "ONeil"]
LOGINS = [
    "ann",
    "a.nn",
    "a_nn",
    "s_ann",
    "nn",
    "ann@a.example",
    "ann@b.example",
    "1",
    "01",
    "2",
    "11",
    "1.1",
]
GROUPS = [
    "1",
    "2",
    "11",
    "1.1",
    "1 1",
    "Group 1.1",
    "Group 11",
    "Team A",
    "Team_A",
    "Team: A",
    "Li Wei",
    "ann",
]


def simulated_class(dice):
    size = dice.randint(2, 9)
    ids, logins = dice.sample(range(1, 13), size), dice.sample(LOGINS, size)
    groups = dice.sample(GROUPS, 4)
    return [
        (n, login, dice.choice(GIVEN), dice.choice(SURNAMES), dice.choice(groups))
        for n, login in zip(ids, logins, strict=True)
    ]


def file_of(lms, student, as_group, serial):
    """As each LMS's source spells it."""
    n, login, first, last, group = student
    if lms == "canvas":
        name = re.sub(r"\W", "", (group if as_group else f"{last}, {first}").lower())
        return f"{name.replace('_', '')}_{n}_{8800 + serial}_a.ipynb"
    if lms == "moodle":
        name = re.sub("[:']", "", group.replace("_", " ") if as_group else f"{first} {last}")
        return f"{name}_{serial + 1 if as_group else n}_assignsubmission_file/a.ipynb"
    if lms == "blackboard":
        return f"hw_{login}_attempt_{STAMP}_a.ipynb"
    return f"{500 + n}-2 - {first} {last} - Feb 27, 2026 943 PM/a.ipynb"


@settings(max_examples=600)
@given(st.integers(0, 10**9))
def test_no_student_ever_gets_anothers_grade_from_a_download(seed):
    dice = random.Random(seed)
    lms, students = dice.choice(list(BOOKS)), simulated_class(dice)
    as_groups = lms in ("canvas", "moodle") and dice.random() < 0.5
    authors, seen = {}, set()
    for serial, student in enumerate(dice.sample(students, dice.randint(1, len(students)))):
        if not (as_groups and student[4] in seen):
            seen.add(student[4])
            members = [s for s in students if s[4] == student[4]] if as_groups else [student]
            authors[file_of(lms, student, as_groups, serial)] = {member[0] for member in members}
    # Somebody may have left since, if the download can tell their work from everybody else's.
    (_, login, first, last, group), *others = students
    others_groups = {each[4] for each in others}
    can_tell = group in others_groups and others_groups.isdisjoint([login, f"{first} {last}"])
    enrolled = others if can_tell and lms != "brightspace" else students
    found, asked = graded(lms, enrolled, sorted(authors), lms)
    assert all(student in authors[file] for student, file in found.items())
    assert asked or set(found.values()) == set(authors)  # and nobody is dropped in silence


@settings(max_examples=600)
@given(st.integers(0, 10**9))
def test_no_student_ever_gets_anothers_grade_from_typed_file_names(seed):
    """A file is named after an id, a name or a group, unless something higher has that very text."""
    dice = random.Random(seed)
    lms, students = dice.choice(["canvas", "blackboard", "brightspace"]), simulated_class(dice)
    ids = {str(key) for student in students for key in student[:2]}
    names = {" ".join(order) for student in students for order in (student[2:4], student[3:1:-1])}
    authors = {}
    for n, login, first, last, group in dice.sample(students, dice.randint(1, len(students))):
        choices = [(str(n), {n}), (login, {n}), (f"{first} {last}", {n})]
        if group not in ids | names:
            choices.append((group, {each[0] for each in students if each[4] == group}))
        name, owners = dice.choice(choices)
        authors.setdefault(f"{name}.ipynb", owners)
    found, asked = graded(lms, students, sorted(authors), "files")
    assert all(student in authors[file] for student, file in found.items())
    assert asked or set(found.values()) == set(authors)
