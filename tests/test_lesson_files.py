"""Modules, images and packages: the author's on the way out, and the student's on the way in."""

import base64
import json
import subprocess
import sys
import zipfile

import pytest
from helpers import (
    FORWARD_PASS,
    ROOT,
    autograder,
    exercise,
    grades,
    lesson,
    save,
    solution,
    stored,
    work,
)

from autograder.assignment.source import load
from autograder.authoring.ipynb import notebook_bytes
from autograder.authoring.release import proved_release, standalone_notebook
from autograder.errors import UserError
from autograder.files import make_zip, write_files
from autograder.judge.grading import grade_cells

PNG = (ROOT / "docs/feedback.png").read_bytes()
SCALE = exercise("def scale(x):\n    return gauges.unit() * x")
CHECK = "import gauges\n@public\ndef test_scale(scale):\n    assert scale(2) == 2 * gauges.unit()"


def test_a_students_modules_come_with_their_notebook_and_nobody_elses(source, tmp_path):
    notebook = notebook_bytes(
        work(source, relu="from layers.simple import relu", sigmoid="from mine import sigmoid")
    )
    mine = f"import numpy as np\n{solution(source, 'sigmoid')}".encode()
    package = {"layers/__init__.py": b"", "layers/simple.py": b"def relu(z):\n    return z.clip(0)"}
    files = {
        "ada_1_10_hw.ipynb": notebook,
        "ada_1_11_mine-1.py": mine,
        "ada_1_12_layers.zip": make_zip(package),
        "bo_2_20_all.zip": make_zip(
            {
                f"week/{n}": data
                for n, data in {"hw.ipynb": notebook, "mine.py": mine, **package}.items()
            }
        ),
        "cy_3_30_hw.ipynb": notebook,
        "di_4_40_hw.ipynb": notebook_bytes(work(source, relu="from mine import relu")),
        "di_4_41_mine.py": b"def relu(z):\n    return z[99]",
    }
    write_files(tmp_path / "in", files)
    autograder("grade", FORWARD_PASS, tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1)
    rows = grades(tmp_path / "out")
    assert [(row["relu"], row["sigmoid"]) for row in rows.values()] == [
        ("4", "6"),
        ("4", "6"),
        ("0", "0"),
        ("0", "6"),
    ]
    assert {record["fate"] for record in stored(tmp_path / "out", "ada_1")["files"]} == {"graded"}
    assert (
        "mine.py, line 2, in relu: return z[99]"
        in stored(tmp_path / "out", "di_4")["exercises"][0]["feedback"]["where"]
    )


@pytest.fixture
def folder(tmp_path):
    made = lesson(
        tmp_path / "units", "import gauges\nopen('img/shown.png').close()", SCALE, checks=CHECK
    )
    save(made / "gauges.py", "from deep.base import ONE\ndef unit():\n    return 3 * ONE")
    save(made / "deep/base.py", "ONE = 1")
    save(made / "private.py", "KEY = 5")
    for name in ("shown", "in prose", "unused"):
        save(made / f"img/{name}.png", PNG)
    with open(made / "lesson.py", "a") as file:
        file.write(
            '\n# %% [markdown]\n# ![a](img/in%20prose.png) <img width=9 src="img/in prose.png"> `![b](no.png)`'
        )
    return made


def test_what_the_lesson_uses_reaches_the_student_and_nothing_else(folder, judge_of):
    files = proved_release(source := load(folder))
    assert sorted(files) == [
        "deep/base.py",
        "gauges.py",
        "img/shown.png",
        "selfcheck.py",
        "selfcheck.zip",
        "units.ipynb",
    ]
    for notebook in (files["units.ipynb"], standalone_notebook(source)):
        assert notebook.count(b"data:image/png;base64," + base64.b64encode(PNG)) == 2
    own_copy = {"gauges.py": "def unit():\n    return 3\ndef more():\n    return 3"}
    cells = work(source, scale="def scale(x):\n    return gauges.more() * x")
    assert [
        grade_cells(judge_of(folder), "ada", cells, modules).score for modules in ({}, own_copy)
    ] == [0, 1]


def test_a_picture_that_was_pasted_into_the_lesson(tmp_path):
    autograder("new", "pasted", "--notebook", cwd=tmp_path)
    path = tmp_path / "solutions/pasted/lesson.ipynb"
    notebook, picture = json.loads(path.read_bytes()), base64.b64encode(PNG).decode()
    notebook["cells"][0] |= {
        "source": "# Hi ![x](attachment:a.png)",
        "attachments": {"a.png": {"image/png": picture}},
    }
    path.write_text(json.dumps(notebook, indent=1))
    assert (
        load(path.parent).lesson.untouched()[0].source
        == f"# Hi ![x](data:image/png;base64,{picture})"
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("lesson.py", "\n# ![c](img/lost.png)", "img/lost.png, which is not there"),
        ("lesson.py", "\n# %%\nimport checks", "would hand out checks.py"),
        ("assignment.toml", "files = ['*.py']", "would hand out checks.py"),
        ("assignment.toml", "files = ['notes.pdf']", "'notes.pdf', which is not there"),
        ("checks.py", "\n    import pandas", "list it in requirements.txt"),
        ("checks.py", "\n    private.KEY\nimport private", "does nothing"),
        (
            "checks.py",
            "\n    assert private.KEY\nimport private",
            "private.py, which students do not get",
        ),
        ("gauges.py", "\ndef hint(x):\n    return gauges.unit() * x", "leak through gauges.py"),
    ],
)
def test_what_would_be_missing_or_leak_is_refused(folder, name, text, cause):
    with open(folder / name, "a") as file:
        file.write(text)
    with pytest.raises(UserError, match=cause):
        proved_release(load(folder))


def test_the_packages_reach_gradescope_otter_and_the_student(tmp_path):
    checks = "import scipy.special\n@public\ndef test_size(size):\n    assert size('ab') == scipy.special.comb(2, 1)"
    folder = lesson(
        tmp_path / "needs",
        "import dateutil",
        exercise("def size(x):\n    return len(x)"),
        checks=checks,
    )
    save(folder / "requirements.txt", "# for the checks\nSciPy>=1.10")
    autograder("export", "gradescope", folder, "--out", tmp_path / "upload.zip")
    assert (
        zipfile.ZipFile(tmp_path / "upload.zip")
        .read("requirements.txt")
        .endswith(b"\nSciPy>=1.10\npython-dateutil\n")
    )
    autograder("export", "otter", folder, "--out", tmp_path / "otter")
    assert r"\"SciPy>=1.10\", \"python-dateutil\"" in (tmp_path / "otter/needs.ipynb").read_text()
    write_files(tmp_path / "handout", files := proved_release(load(folder)))
    assert files["requirements.txt"].split()[2:] == [b"python-dateutil", b"scipy"]
    script = "import sys; sys.modules['scipy'] = None\nimport selfcheck; selfcheck.check('size')"
    said = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path / "handout", text=True
    )
    assert "This assignment needs scipy" in said and "%pip install scipy" in said
