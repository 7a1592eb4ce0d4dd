"""Downloads as each LMS lays them out. The students are simulated."""

import io
import json
import random
import zipfile
from datetime import datetime
from itertools import permutations
from pathlib import Path

import nbformat
import pytest
from helpers import ASSIGNMENTS, code, save, solution, work
from hypothesis import given
from hypothesis import strategies as st
from nbconvert import PythonExporter

from autograder.assignment.source import load
from autograder.authoring.ipynb import notebook_bytes
from autograder.errors import UserError
from autograder.files import make_zip
from autograder.intake.cells import Cell, Unreadable, read_cells
from autograder.intake.layouts import sort_download
from autograder.intake.times import spelt_time
from autograder.intake.uploads import Upload, list_uploads
from autograder.judge.grading import grade_cells
from autograder.judge.work import pick_work

HW = "forward_pass.ipynb"
MANIFEST = """---
submission_900001:
  :submitters:
  - :name: Student One
    :sid: '001'
    :email: one@example.edu
  - :name: Student Two
    :email: two@example.edu
  :created_at: 2026-02-27 06:58:05.746365000 Z
  :results:
    tests:
    - output: |-
        a

        b
  :history:
  - :score: 1
...
---
submission_900002:
  :submitters:
  :created_at: 2026-02-27 06:58:05.746365000 Z
"""
DOWNLOADS = {
    "canvas": (
        [
            f"one_40117_8800231_{HW}",
            "李two_LATE_40552_8800978_1_2_hw.ipynb",
            f"team_7_40600_8800979_{HW}",
            "one_40117_text.html",
            f"LATE_anon_k3Xp9_8800412_{HW}",
        ],
        {"one_40117": 2, "李two_40552": 1, "team_7_40600": 1, "anon_k3Xp9": 1},
    ),
    "moodle": (
        [
            f"Same Name_3104_assignsubmission_file_/a/{HW}",
            f"Same Name_3105_assignsubmission_file/{HW}",
            f"Élève_3106_assignsubmission_file_{HW}",
            "Élève_3106_assignsubmission_onlinetext_/onlinetext.html",
        ],
        {"Same Name_3104": 1, "Same Name_3105": 1, "Élève_3106": 2},
    ),
    "blackboard": (
        [
            f"HW_1_s_one_attempt_2026-02-27-21-43-04_{HW}",
            f"HW_1_s_one_attempt_2026-02-28-09-00-00_{HW}",
            "HW_1_s_one_attempt_2026-02-28-09-00-00.txt",
            f"HW_1_s_two_attempt_2026-02-27-21-43-04_{HW}",
        ],
        {"s_one": 1, "s_two": 1},
    ),
    "brightspace": (
        [
            f"51001-204400 - One Two-Three - Feb 27, 2026 943 PM/{HW}",
            f"51001-204400 - One Two-Three - Feb 27, 2026 1005 AM/{HW}",
            f"51002-204400 - Four - 27 February 2026 2143 - {HW}",
            "index.html",
        ],
        {"One Two-Three_51001": 1, "Four_51002": 1},
    ),
    "gradescope": (
        ["submission_metadata.yml", f"submission_900001/{HW}", f"submission_900002/{HW}"],
        {"one@example.edu": 1, "two@example.edu": 1, "submission_900002": 1},
    ),
    "nbgrader": (
        [
            f"one/forward_pass/{HW}",
            "one/forward_pass/timestamp.txt",
            "one/other/a.ipynb",
            f"two/forward_pass/{HW}",
        ],
        {"one": 1, "two": 1},
    ),
    "folders": (
        [f"one/{HW}", "one/selfcheck.py", f"two/deep/{HW}", "three.ipynb"],
        {"one": 2, "two": 1, "three": 1},
    ),
    "files": (
        [
            "a.b.ipynb.json",
            "Ada.ipynb",
            "ada.ipynb",
            "ada.py",
            "ada (1).ipynb",
            "selfcheck.zip",
            ".DS_Store",
        ],
        {"a.b": 1, "Ada": 1, "ada": 2, "ada (1)": 1},
    ),
}


def content_of(name):
    receipt = "Name: Student One (s_one)\nAssignment: HW_1"
    return {
        "yml": MANIFEST,
        "txt": receipt if "attempt" in name else "2026-02-27 21:43:04.180678 UTC",
    }.get(name[-3:], "{}")


def sort(tmp_path, names, zipped=False, layout=None):
    files = {name: content_of(name).encode() for name in names}
    if zipped:
        return sort_download(
            list_uploads(save(tmp_path / "all.zip", make_zip(files))), "forward_pass", layout
        )
    for name, data in files.items():
        save(tmp_path / name, data)
    return sort_download(list_uploads(tmp_path), "forward_pass", layout)


@pytest.mark.parametrize("wrapper", ["", "export/all/"])
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_layout_is_recognised_and_every_file_accounted_for(tmp_path, layout, zipped, wrapper):
    names, expected = DOWNLOADS[layout]
    names = [wrapper + name for name in names] + [
        "__MACOSX/._x",
        f"{wrapper}.ipynb_checkpoints/a-checkpoint.ipynb",
    ]
    download = sort(tmp_path, names, zipped)
    assert download.layout == layout
    assert {each.student: len(each.uploads) for each in download.submissions} == expected
    placed = [name for each in download.submissions for name in each.file_names()]
    assert {*placed, *(record.name for record in download.skipped)} == set(names)


@pytest.mark.parametrize(("layout", "kept"), [("blackboard", "02-28"), ("brightspace", "943 PM")])
def test_the_latest_attempt_counts(tmp_path, layout, kept):
    first = sort(tmp_path, DOWNLOADS[layout][0]).submissions[0]
    assert kept in first.uploads[0].name and "superseded" in [
        record.fate for record in first.set_aside
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_2026_1001_ada.ipynb", "hw_2026_1002_bo.ipynb"],
        ["ada_2026_03_hw.ipynb", "bo_2026_03_hw.ipynb", "bo_2026_04_hw.ipynb"],
        ["class/ada.ipynb", "class/bo.ipynb"],
        ["one_40117_8800231_a.ipynb", "two_40118_8800232_a.ipynb", "emailed.ipynb"],
    ],
)
def test_two_students_never_collapse(tmp_path, names):
    assert len(sort(tmp_path, names).submissions) == len(names)


@pytest.mark.parametrize(
    ("layout", "names", "students"),
    [
        ("blackboard", ["HW_user_Tentative_2027-02-27-21-43-04_a.ipynb"], ["user"]),
        (
            "blackboard",
            [f"HW_{u}_尝试_2027-02-27-21-43-04_a_b.ipynb" for u in ("a", "b_c")],
            ["a", "b_c"],
        ),
        ("files", [f"cs_hw_{u}_2027-02-27-21-43-04_a.ipynb" for u in ("ada", "bo")], None),
        ("brightspace", ["1-2 - Élève - 27 févr. 2027 21 h 43/a.ipynb"], ["Élève_1"]),
        ("brightspace", ["1-2 - Un - Deux - 2027-02-27 2143 - a.ipynb"], ["Un - Deux_1"]),
        (
            "brightspace",
            [
                f"1-2 - {name} - Feb {day}, 2027 943 PM/a.ipynb"
                for name, day in (("B", 3), ("A - Longer Name", 9))
            ],
            ["A - Longer Name_1"],
        ),
        ("canvas", ["one_7_31_a.ipynb", "one_7_32_helper.py", "one_7_33_b.pdf"], ["one_7"]),
        ("canvas", ["one_40117_8800231_a.ipynb", "one_40117_8800232_b.ipynb"], ["one_40117"]),
        ("canvas", ["one_7_31_a.ipynb", "one_LATE_7_31_a.ipynb"], ["one_7"]),
        ("files", ["Group 1.1", "Group 1.2.ipynb"], ["Group 1.1", "Group 1.2"]),
    ],
)
def test_a_layout_is_known_by_its_shape(tmp_path, layout, names, students):
    download = sort(tmp_path, names)
    assert download.layout == layout
    assert [each.student for each in download.submissions] == (students or [n[:-6] for n in names])


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 27 February 2026, 9:43 PM",
        "Feb 27, 2026 943 PM",
        "Freitag, 27. Februar 2026, 21:43",
        "27 févr. 2026 21 h 43",
        "27 de feb. de 2026 943 p. m.",
        "divendres, 27 de febrer 2026, 21:43",
        "perjantai, 27. helmikuuta 2026, 21:43",
        "пятница, 27 февраля 2026, 21:43",
        "2026年02月27日 星期五 下午9:43",
        "2026-02-27 21:43:00",
        "27/02/2026 21:43",
        "2/27/2026 9:43 PM",
    ],
)
def test_a_time_in_any_language(text):
    assert spelt_time(text) == datetime(2026, 2, 27, 21, 43)


@pytest.mark.parametrize(
    "text",
    ["-", "01/02/2026 21:43", "27 listopada 2026, 21:43", "27 Feb 2026", "27 Feb 2026 9:43 XM"],
)
def test_a_time_that_is_not_plain_is_unknown(text):
    """Listopad is October in Croatian, and November in Polish."""
    assert spelt_time(text) is None


def test_git_conflict_markers_are_named(source, tmp_path):
    conflict = b'<<<<<<< HEAD\n "a": 1,\n=======\n "a": 2,\n>>>>>>> main\n "cells"'
    data = notebook_bytes(work(source)).replace(b' "cells"', conflict, 1)
    assert "git conflict markers" in pick(source, tmp_path, {HW: data}).problem


def test_a_student_number_in_a_file_name_is_not_taken_for_a_canvas_id(tmp_path):
    assert sort(tmp_path, ["one_40117_8800231_202612345_hw.ipynb"]).submissions[0].lms_id == "40117"


def test_folders_that_may_be_sections_are_asked_about(tmp_path):
    names = ["am/ada.ipynb", "am/bo.ipynb", "pm/cy.ipynb", "pm/di.ipynb"]
    with pytest.raises(UserError, match="--layout files"):
        sort(tmp_path, names)
    assert [each.student for each in sort(tmp_path, names, layout="files").submissions][:2] == [
        "am/ada",
        "am/bo",
    ]


PIECES = [
    "_",
    "/",
    "12",
    "40117",
    "LATE",
    "a",
    "é",
    ".ipynb",
    "_attempt_2026-02-27-21-43-04",
    "_assignsubmission_file",
    " - ",
    "anon_",
]


@given(st.sets(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join), max_size=6))
def test_no_name_loses_a_file_or_doubles_a_student(names):
    try:
        download = sort_download(
            [Upload(name, Path("absent")) for name in sorted(names)], "forward_pass"
        )
    except UserError:
        return
    placed = [name for each in download.submissions for name in each.file_names()]
    assert sorted(placed + [record.name for record in download.skipped]) == sorted(names)
    assert len({each.student for each in download.submissions}) == len(download.submissions)


@given(st.integers(0, 10**6))
def test_a_damaged_notebook_is_read_or_refused_with_a_cause(source, seed):
    dice, data = random.Random(seed), bytearray(notebook_bytes(work(source)[:4]))
    start = dice.randrange(len(data))
    data[start : start + dice.randrange(40)] = dice.choice(
        [b"", b"null", b"[", b"\xff", b'"cells": 1,']
    )
    try:
        assert all(isinstance(cell.source, str) for cell in read_cells("a.ipynb", bytes(data)))
    except Unreadable as cause:
        assert str(cause).endswith(".")


def pick(source, tmp_path, files):
    for name, data in files.items():
        save(tmp_path / name, data)
    return pick_work(source.assignment, list_uploads(tmp_path)).file


def test_the_work_is_found_by_content(source, tmp_path):
    right, blank = notebook_bytes(work(source)), notebook_bytes(source.lesson.untouched())
    inner = {
        "作業/答え.txt": right,
        HW: blank,
        "selfcheck.py": b"x",
        ".ipynb_checkpoints/a.ipynb": right,
        "n.pdf": b"%PDF",
    }
    save(tmp_path / "mine.zip", make_zip(inner))
    save(tmp_path / "export.py", solution(source, "relu"))
    found = pick_work(source.assignment, list_uploads(tmp_path))
    assert found.file.name == "mine.zip/作業/答え.txt"
    assert sorted(record.fate for record in found.records) == [
        "graded",
        *["skipped"] * 4,
        "superseded",
    ]


def test_a_blank_handout_beside_damaged_work_is_not_a_zero(source, tmp_path):
    found = pick(
        source,
        tmp_path,
        {HW: source.lesson.untouched(), "mine.ipynb": notebook_bytes(work(source))[:999]},
    )
    assert (found.name, found.cells) == ("mine.ipynb", None) and "cut short" in found.problem


def test_saved_images_do_not_get_in_the_way(source, tmp_path):
    notebook = json.loads(notebook_bytes(work(source)))
    notebook["cells"][1]["outputs"] = [
        {"data": {"image/png": "A" * 10**6, "text/plain": ["1,"] * 5 * 10**6}}
    ]
    assert pick(source, tmp_path, {HW: json.dumps(notebook)}).cells == work(source)


def link_in_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        entry = zipfile.ZipInfo(HW)
        entry.external_attr = 0o120777 << 16
        archive.writestr(entry, "../other.ipynb")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: make_zip({"../a.ipynb": b"{}"}), "leads out"),
        (lambda: make_zip({"/a.ipynb": b"{}"}), "leads out"),
        (link_in_zip, "symbolic link"),
        (lambda: make_zip({"a.ipynb": bytes(65 << 20)}), "larger than 64 MB"),
        (lambda: make_zip({f"{n}": b"" for n in range(5001)}), "more than 5,000 files"),
        (
            lambda: make_zip(
                {"a.zip": make_zip({"b.zip": make_zip({"c.zip": make_zip({HW: b"{}"})})})}
            ),
            "nested",
        ),
        (lambda: make_zip({HW: b"{}"})[:40], "damaged"),
    ],
)
def test_hostile_archives_are_refused(source, tmp_path, make, cause):
    found = pick(source, tmp_path, {"a.zip": make()})
    assert found.cells is None and cause in found.problem


def test_a_link_is_never_followed(source, tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / HW).symlink_to(save(tmp_path / "bo.ipynb", work(source)))
    assert "symbolic link" in pick(source, tmp_path / "ada", {}).problem


def prose(*texts):
    return [Cell("markdown", text) for text in texts]


@pytest.mark.parametrize(
    ("rewrite", "text"),
    [
        (lambda question, blank: prose(question, blank), ""),
        (lambda question, blank: prose(question, f"{blank}\nMine."), "Mine."),
        (lambda question, blank: prose(question, "Mine.", "More."), "Mine.\n\nMore."),
        (lambda question, blank: prose(question, blank, "Mine."), "Mine."),
        (lambda question, blank: prose(f"{question}\n\nMine."), "Mine."),
        (lambda question, blank: prose("**your answer (why_relu):** Mine."), "Mine."),
        (lambda question, blank: prose(question) + code("# Mine."), "Mine."),
        (
            lambda question, blank: prose(question, blank) + code("print(1)") + prose("Mine."),
            "Mine.",
        ),
    ],
)
def test_a_written_answer_is_found_without_metadata(source, grade, rewrite, text):
    *above, question, blank, closing, last = source.lesson.untouched()
    assert (
        grade([*above, *rewrite(question.source, blank.source), closing, last]).written[0].text
        == text
    )


def test_an_exported_script_keeps_its_score_and_its_written_answer(source, grade):
    cells = work(
        source,
        before=["%matplotlib inline"],
        why_relu="**Your answer (why_relu):**\n\nMine.\n\nMore.",
    )
    script, _ = PythonExporter().from_notebook_node(
        nbformat.reads(notebook_bytes(cells).decode(), 4)
    )
    result = grade(read_cells("a.py", script.encode()))
    assert (result.score, result.notes, result.written[0].text) == (20, [], "Mine.\n\nMore.")


def test_an_archive_entry_without_a_name(source, tmp_path):
    archive = make_zip({"Q": b"", HW: notebook_bytes(work(source))}).replace(b"QPK", b"\0PK")
    assert pick(source, tmp_path, {"a.zip": archive}).cells


def test_a_script_as_colab_exports_it(source, grade):
    def exported(cell):
        if cell.source.startswith("def relu"):
            return (
                "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# "
                + cell.source.replace("\n", "\n# ")
            )
        return cell.source if cell.kind == "code" else f'"""{cell.source}\n"""'

    cells = work(source, why_relu="**Your answer (why_relu):** Mine.")
    result = grade(read_cells("a.py", "\n\n".join(map(exported, cells)).encode()))
    assert (result.score, result.notes, result.written[0].text) == (20, [], "Mine.")


@pytest.mark.parametrize(
    ("set_work", "handed_in"), list(permutations(ASSIGNMENTS, 2)), ids=lambda folder: folder.name
)
def test_work_for_another_assignment_gets_no_score(judge_of, set_work, handed_in):
    lesson = load(handed_in).lesson
    for cells in (lesson.answered(), lesson.untouched()):
        result = grade_cells(judge_of(set_work), "ada", cells)
        assert result.score is None and "another assignment" in result.reason


def test_a_stranger_that_shares_one_name_is_flagged(source, grade):
    result = grade(code(solution(source, "sigmoid"), "def predict(x):\n    return sigmoid(x)"))
    assert result.score == 6 and "another assignment" in result.reason
