"""`grade` writes only where it owns."""

import shutil

import pytest
from helpers import FORWARD_PASS, ROOT, autograder, grades, save, work

BACKPROP = ROOT / "solutions" / "backprop"


def snapshot(folder):
    return {
        p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns)
        for p in (folder, *folder.rglob("*"))
    }


@pytest.fixture
def notebook(source, tmp_path):
    return save(tmp_path / "cy.ipynb", work(source))


@pytest.mark.parametrize(
    "name", ["grades.csv", "notes.txt", "results/ada.json", "feedback/ada.html"]
)
def test_an_instructors_own_folder_is_refused_untouched(notebook, tmp_path, name):
    save(tmp_path / "out" / name, '{"mine": 1}')
    before = snapshot(tmp_path / "out")
    said = autograder("grade", FORWARD_PASS, notebook, "--out", tmp_path / "out", ok=False)
    assert "did not make" in said and snapshot(tmp_path / "out") == before


@pytest.mark.parametrize("released", [False, True])
def test_another_assignments_folder_is_refused_untouched(notebook, tmp_path, released):
    out = tmp_path / "graded"
    if released:
        shutil.unpack_archive(ROOT / "tests/data/format1.zip", tmp_path)
    else:
        autograder("grade", FORWARD_PASS, save(tmp_path / "ada.ipynb", "{}"), "--out", out)
        shutil.rmtree(out / "results")
    before = snapshot(out)
    assert "the grades of forward_pass" in autograder(
        "grade", BACKPROP, notebook, "--out", out, ok=False
    )
    assert snapshot(out) == before
    autograder("grade", FORWARD_PASS, notebook, "--out", out)
    assert grades(out)["cy"]["score"] == "20"


def test_a_run_that_graded_nobody_leaves_the_folder_free(notebook, tmp_path):
    save(tmp_path / "out" / ".DS_Store", "")
    autograder(
        "grade", BACKPROP, save(tmp_path / "a.zip", "PK"), "--out", tmp_path / "out", ok=False
    )
    autograder("grade", FORWARD_PASS, notebook, "--out", tmp_path / "out")
    assert grades(tmp_path / "out")["cy"]["score"] == "20"
