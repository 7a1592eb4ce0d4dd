"""Gradebooks and downloads as each LMS writes them. The students are simulated."""

import csv
import io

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
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 50 Score] |66","Forward Pass [Total Pts: 50 Score] |660001"
"One","Student","one","","","{}"
"Two","Student","two","","","{}"
"Three","Student","three","","",""
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,forward pass Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator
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
