"""From a download and a gradebook export to the upload. The students are simulated."""

import csv
import io
import zipfile

import pytest
from helpers import FORWARD_PASS, autograder, grades, mistake, save, work

from autograder.errors import UserError
from autograder.platforms.lms.gradebooks import read_gradebook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5500),Forward pass (5501),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"One, Student",40117,S1,one,A,9.50,{},90
"Two, Student",40552,S2,two,A,7.00,{},80
"=Three, Student",40553,S3,three,A,,12.00,70
"Four, Student",40554,S4,four,A,,EX,70
"""
MOODLE = """\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)
Participant 3104,Student One,Submitted,{},50.00,Yes,"Friday, 27 February 2026, 9:43 PM",-
Participant 3105,Student Two,Submitted,{},50.00,Yes,"Sunday, 1 March 2026, 9:43 AM",-
Participant 3106,Student Three,No submission,,50.00,Yes,-,-
"""
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 50 Score] |66","HW 1 [Total Pts: 50 Score] |660001"
"One","Student","one","","","{}"
"Two","Student","two","","","{}"
"Three","Student","three","","",""
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator
#S1,#one,One,Student,{},#
#S2,#two,Two,Student,{},#
#S3,#three,Three,Student,,#
"""
COURSES = {
    "canvas": (CANVAS, "onestudent_40117_8800231_a.ipynb", "twostudent_LATE_40552_8800978_a.ipynb"),
    "moodle": (
        MOODLE,
        "Student One_3104_assignsubmission_file/a.ipynb",
        "Student Two_3105_assignsubmission_file/a.ipynb",
    ),
    "blackboard": (
        BLACKBOARD,
        "HW 1_one_attempt_2026-02-27-21-43-04_a.ipynb",
        "HW 1_two_attempt_2026-03-01-09-43-04_a.ipynb",
    ),
    "brightspace": (
        BRIGHTSPACE,
        "1-2 - Student One - Feb 27, 2026 943 PM/a.ipynb",
        "2-2 - Student Two - Mar 1, 2026 943 AM/a.ipynb",
    ),
}


@pytest.fixture
def day(source, tmp_path):
    """Sets up a download with one right and one wrong submission, and returns a function that grades it."""

    def set_up(book, *names, assignment=FORWARD_PASS):
        for number, name in enumerate(names):
            save(
                tmp_path / "in" / name,
                work(source, **(mistake(source, "no_bias") if number == 1 else {})),
            )
        save(tmp_path / "book.csv", book.format("", ""))
        words = (
            "grade",
            assignment,
            tmp_path / "in",
            "--gradebook",
            tmp_path / "book.csv",
            "--out",
            tmp_path / "out",
        )
        return lambda *more, **options: autograder(*words, *more, **options)

    return set_up


def uploaded(tmp_path):
    return (tmp_path / "out" / "gradebook.csv").read_text()


def mark(tmp_path, **columns):
    """Fill columns of marks.csv from the top, among those who handed in."""
    path = tmp_path / "out" / "marks.csv"
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    for column, values in columns.items():
        for row, value in zip(
            [row for row in rows if row["why_relu answer"]], values, strict=False
        ):
            row[column] = value
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return path


@pytest.mark.parametrize("lms", COURSES)
def test_only_the_assignments_column_changes(day, tmp_path, lms):
    book, run = COURSES[lms][0], day(*COURSES[lms])
    assert "are marked: 2." in run() and uploaded(tmp_path) == book.format("", "")
    assert "missing" in {row["status"] for row in grades(tmp_path / "out").values()}
    run("--provisional")
    assert uploaded(tmp_path) == book.format("50.00", "27.50")
    marks = mark(tmp_path, why_relu=["2", "0"])
    before = marks.read_bytes()
    assert "Ran 0 and kept 2" in run()
    assert uploaded(tmp_path) == book.format("50.00", "25.00") and marks.read_bytes() == before


@pytest.mark.parametrize(
    ("lms", "names"),
    [
        (
            "canvas",
            ["onestudent_40117_8800231_feedback.html", "twostudent_40552_8800978_feedback.html"],
        ),
        (
            "moodle",
            [
                f"Student {name}_assignsubmission_file/feedback.html"
                for name in ("One_3104", "Two_3105")
            ],
        ),
    ],
)
def test_the_feedback_zip(day, tmp_path, lms, names):
    day(*COURSES[lms])()
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as archive:
        assert archive.namelist() == names and b"never adds the biases" in archive.read(names[1])


@pytest.mark.parametrize(
    ("lms", "late_score"),
    [("canvas", "9.9"), ("moodle", "8.8"), ("blackboard", "8.8"), ("brightspace", "8.8")],
)
def test_the_late_policy_and_an_extension(day, tmp_path, editable, lms, late_score):
    """Due at 22:00 in New York. The second student is a day and a half late, or on Canvas just flagged."""
    save(
        editable / "assignment.toml",
        "timezone = 'America/New_York'\n[late]\ndue = 2026-02-28T03:00:00Z\npercent_per_day = 10",
    )
    run = day(*COURSES[lms], assignment=editable)
    run()
    assert [row["score"] for row in grades(tmp_path / "out").values() if row["score"]] == [
        "20",
        late_score,
    ]
    mark(tmp_path, extension_days=["", "1,5"])
    assert f"{late_score} -> 11" in run()


def test_unknown_lateness_is_said(source, editable, tmp_path):
    save(editable / "assignment.toml", "[late]\npercent_per_day = 10")
    said = autograder(
        "grade", editable, save(tmp_path / "ada.ipynb", work(source)), "--out", tmp_path / "out"
    )
    assert "Lateness is unknown" in said and grades(tmp_path / "out")["ada"]["score"] == "20"


def test_doubtful_matches_are_listed_and_not_uploaded(day, tmp_path):
    book = BRIGHTSPACE.replace("Three,Student", "Two,Student")
    said = day(book, "student one.ipynb", "Student Two.ipynb", "nobody.ipynb", "S1.ipynb")(
        "--provisional"
    )
    for text in (
        "Matches several students",
        "nobody: Matches no student",
        "matches several submissions",
    ):
        assert text in said
    assert uploaded(tmp_path) == book.format("", "")


def test_a_groups_mark_goes_to_each_member(day, tmp_path):
    book = MOODLE.replace("Status", "Group").replace("Submitted", "Team Red")
    run = day(book, "Team Red_3106_assignsubmission_file/a.ipynb")
    run()
    mark(tmp_path, why_relu=["1"])
    run()
    assert uploaded(tmp_path) == book.format("47.73", "47.73")


def test_an_excused_student_stays_excused(day, tmp_path):
    day(CANVAS, "fourstudent_40554_8800231_a.ipynb")("--provisional")
    assert uploaded(tmp_path) == CANVAS.format("", "")


def test_semicolons_and_decimal_commas_come_back_as_they_went(day, tmp_path):
    book = "Student;ID;Section;HW (1)\n    Points Possible;;;50,00\nOne, Élève;40117;A;{}\nTwo;40552;A;{}\n"
    day(book, *COURSES["canvas"][1:])("--provisional")
    assert uploaded(tmp_path) == book.format("50,00", "27,50")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: f"Spring term\n\n{text}\n,,,\n".encode(),
        lambda text: (
            text.replace("Student,ID", " STUDENT , id ").replace("\n", "\r\n").encode("utf-8-sig")
        ),
    ],
)
def test_a_gradebook_however_it_was_saved(tmp_path, resave):
    path = save(tmp_path / "book.csv", resave(CANVAS.format("", "").replace("One", "Élève")))
    book = read_gradebook(path, "forward_pass", None, None)
    assert (book.column, book.points, [person.name for person in book.people][:2]) == (
        6,
        50,
        ["Élève, Student", "Two, Student"],
    )


def test_a_translated_moodle_worksheet(tmp_path):
    text = (
        MOODLE.format("", "")
        .replace("Identifier", "ID-Nr")
        .replace("Grade", "Bewertung")
        .replace("Participant", "Teilnehmer/in")
    )
    book = read_gradebook(save(tmp_path / "book.csv", text), "forward_pass", None, None)
    assert (book.column, book.points, book.people[0].lms_id) == (3, 50, "3104")


def test_what_is_ambiguous_is_asked_about(tmp_path):
    path = save(
        tmp_path / "book.csv",
        CANVAS.format("", "").replace("Forward pass", "HW 1").replace("Quiz", "HW 10"),
    )
    with pytest.raises(UserError, match=r"(?s)--column.*HW 10.*HW 1 "):
        read_gradebook(path, "forward_pass", None, None)
    assert read_gradebook(path, "forward_pass", "hw 1", None).column == 6
    with pytest.raises(UserError, match="--points"):
        read_gradebook(
            save(path, BRIGHTSPACE.replace("MaxPoints:50", "")), "forward_pass", None, None
        )


def test_comments_overrides_and_mistyped_marks(day, tmp_path):
    run = day(*COURSES["canvas"])
    run()
    mark(tmp_path, why_relu=["two"])
    assert "why_relu is 'two'. Write a number from 0 to 2" in run(ok=False)
    mark(tmp_path, why_relu=["1,5"], override=["", "15"], comment=["Well <argued>"])
    run()
    rows = grades(tmp_path / "out")
    assert [(row["score"], row["max_score"]) for row in rows.values() if row["score"]] == [
        ("21.5", "22"),
        ("15", "22"),
    ]
    assert "Well &lt;argued&gt;" in (tmp_path / "out/feedback/onestudent_40117.html").read_text()


def test_another_assignments_only_column_is_not_written_over(tmp_path):
    text = "Student,ID,Section,Midterm (12)\n    Points Possible,,,100\nOne,1,A,{}\n"
    assert (
        read_gradebook(
            save(tmp_path / "book.csv", text.format("")), "forward_pass", None, None
        ).column
        == 3
    )
    with pytest.raises(UserError, match="--column"):
        read_gradebook(save(tmp_path / "book.csv", text.format(55)), "forward_pass", None, None)


@pytest.mark.parametrize(
    ("book", "file", "matched"),
    [
        (
            BRIGHTSPACE.replace("One,Student", "शर्मा,कमल"),
            "1-2 - कमला शर्मा - Feb 27, 2026 943 PM/a.ipynb",
            False,
        ),
        (
            BRIGHTSPACE.replace("One,Student", "Wei,Li").replace("Two,Student", "Li,Wei"),
            "1-2 - Li Wei - Feb 27, 2026 943 PM/a.ipynb",
            True,
        ),
        (
            MOODLE.replace("Student One", "Élève Un"),
            "Eleve Un_3104_assignsubmission_file/a.ipynb",
            True,
        ),
        (
            BLACKBOARD.replace('"two"', '"s_one"'),
            "HW_1_s_one_attempt_2026-02-27-21-43-04_a.ipynb",
            False,
        ),
    ],
    ids=["vowel signs", "name order", "accents", "no receipt"],
)
def test_similar_names(day, tmp_path, book, file, matched):
    day(book, file)("--provisional")
    assert uploaded(tmp_path) == book.format("50.00" * matched, "")


def test_marks_saved_as_excels_plain_csv(source, tmp_path):
    words = (
        "grade",
        FORWARD_PASS,
        save(tmp_path / "王伟_103.ipynb", work(source, why_relu="σ → no")),
        "--out",
        tmp_path / "out",
    )
    autograder(*words)
    marks = tmp_path / "out" / "marks.csv"
    marks.write_bytes(
        marks.read_text("utf-8-sig").replace("103,,", "103,,2").encode("cp1252", "replace")
    )
    assert (
        "attention" not in autograder(*words)
        and grades(tmp_path / "out")["王伟_103"]["score"] == "22"
    )
