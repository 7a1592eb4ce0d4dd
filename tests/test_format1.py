"""What the first release wrote still opens: its assignment folder, handout, results and marks."""

import shutil
import subprocess
import sys

import msgspec
import pytest
from helpers import FORWARD_PASS, ROOT, autograder, grades, stored

from autograder.judge.result import Result


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "data" / "format1.zip", tmp_path)
    return tmp_path


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return (
        len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old
    )


@pytest.mark.parametrize("student", ["ada", "bo"])
def test_a_stored_result_is_read_whole(old, student):
    before = stored(old / "graded", student)
    assert before["notes"] and holds(msgspec.to_builtins(msgspec.convert(before, Result)), before)


@pytest.mark.parametrize(
    "assignment", ["solutions/forward_pass", FORWARD_PASS], ids=["its own folder", "today's"]
)
def test_grading_again_keeps_every_score_and_mark(old, assignment):
    before, marks = grades(old / "graded"), (old / "graded/marks.csv").read_bytes()
    words = "grade", assignment, "class", "--out", "graded"
    assert "Ran 1 and kept 1" in autograder(*words, "--student", "bo", cwd=old)
    assert grades(old / "graded") == before and (before["ada"]["score"], before["bo"]["score"]) == (
        "22",
        "12",
    )
    assert "Ran 1 and kept 1" in autograder(*words, cwd=old)
    assert grades(old / "graded") == before and (old / "graded/marks.csv").read_bytes() == marks


def test_a_handout_still_checks_by_itself(old):
    script = "import selfcheck\ndef relu(z): return z.clip(0)\nselfcheck.check('relu')"
    said = subprocess.check_output([sys.executable, "-c", script], cwd=old / "handout", text=True)
    assert "all 4 of 4 checks passed" in said
