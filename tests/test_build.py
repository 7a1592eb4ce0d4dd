import ast
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from helpers import ASSIGNMENTS, ROOT, autograder, edit

from autograder.assignment.source import load
from autograder.authoring.release import proved_release
from autograder.errors import AuthorError


def comparable(name, data):
    """Compression, the layout of rewritten code and the last bit of a number may differ from one machine to another."""
    if not name.endswith(".zip"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {
            name: archive.read(name)
            for name in archive.namelist()
            if not name.endswith("recorded.json")
        }
    return {
        name: ast.dump(ast.parse(data)) if name.endswith(".txt") else data
        for name, data in members.items()
    }


@pytest.mark.parametrize("folder", ASSIGNMENTS, ids=lambda folder: folder.name)
def test_what_is_committed_is_not_stale(folder):
    """If this fails, run `autograder build`."""
    source, release = load(folder), ROOT / "assignments" / folder.name
    paths = [
        path
        for path in release.rglob("*")
        if path.is_file() and not re.search("__pycache__|_standalone", str(path))
    ]
    committed = {
        path.relative_to(release).as_posix(): comparable(path.name, path.read_bytes())
        for path in paths
    }
    assert committed == {
        name: comparable(name, data) for name, data in proved_release(source).items()
    }
    nbformat.validate(nbformat.read(release / f"{folder.name}.ipynb", 4))
    solution = nbformat.read(folder / "solution.ipynb", 4)
    assert [cell.source for cell in solution.cells] == [
        cell.source for cell in source.lesson.answered()
    ]
    assert all(cell.execution_count for cell in solution.cells if cell.cell_type == "code")
    assert "image/png" in json.dumps(solution)


def test_a_build_is_reproducible(editable, tmp_path):
    def build():
        autograder("build", cwd=tmp_path)
        return [
            path.read_bytes()
            for path in (editable / "solution.ipynb", *sorted(tmp_path.glob("assignments/*/*")))
        ]

    first = build()
    assert first == build() and b"0.5054" in first[0]


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "lesson.py",
            "1 / (1 + np.exp(-clipped))",
            "1 / (1 + np.exp(-z))",
            "fails on the reference",
        ),
        ("lesson.py", "You need no loop.", "Try np.maximum(0,z).", "solution code would leak"),
        (
            "lesson.py",
            "You need no loop.",
            "See test_relu_extremes.",
            "hidden check test_relu_extremes would leak",
        ),
        ("lesson.py", "@exercise(points=4)", "@exercize(points=4)", "write exercise, not exercize"),
        ("lesson.py", "@exercise(points=4)", "@exercise(pts=4)", r"lesson.py:\d+: exercise\(\)"),
        (
            "checks.py",
            "relu.agrees_on(np.array([[7, -12, 0], [-1, 1, 2**40 + 1]]))",
            "relu.defaults()",
            "stub passes",
        ),
        ("checks.py", "numbers(13, 7)", "np.random.rand(7)", "seed them"),
    ],
)
def test_a_faulty_source_is_not_built(editable, file, old, new, complaint):
    edit(editable / file, old, new)
    with pytest.raises(AuthorError, match=complaint):
        proved_release(load(editable))


def test_a_failing_lesson_cell_stops_the_build_before_anything_is_written(editable, tmp_path):
    edit(editable / "lesson.py", "sizes = [2, 4, 3, 1]", "sizes = [2]")
    assert "this cell raises IndexError" in autograder("build", editable, ok=False)
    assert not (tmp_path / "assignments").exists()


def test_the_wheel_and_the_source_archive_hold_no_solutions(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True
    )
    for archive, kind in zip(sorted(tmp_path.iterdir()), ("zip", "gztar"), strict=True):
        shutil.unpack_archive(archive, tmp_path / kind, kind)
        names = [path.as_posix() for path in (tmp_path / kind).rglob("*")]
        assert any(name.endswith("templates/feedback.html") for name in names)
        assert not [name for name in names if "forward_pass" in name]
