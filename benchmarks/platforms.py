"""Drives the real nbgrader and otter, and lays out Gradescope's folder, for tests as well."""

import csv
import io
import json
import re
import shutil
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import nbformat

from autograder.assignment.source import load
from autograder.files import write_files
from autograder.platforms.gradescope.export import export

from .common import seconds


def fill_in(handout, answers, path, own_cells=(), written=None):
    """Answer a platform's own student notebook, as a student would."""
    notebook = nbformat.read(handout, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code" and (
            match := re.match(r"(?:#.*\n)*(?:def |class )?(\w+)(\(|:| = \.\.\.)", cell.source)
        ):
            cell.source = answers.get(match[1], cell.source)
        elif written and "**Your answer" in cell.source:
            cell.source = written
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in own_cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def right_answers(source):
    return {name: stub.around(stub.solution) for name, stub in source.lesson.stubs.items()}


def nbgrader_course(source, course, answers_by_student, written=None):
    name = source.assignment.name
    seconds("autograder", "export", "nbgrader", source.folder, "--out", course)
    seconds("nbgrader", "generate_assignment", name, cwd=course)
    for student, answers in answers_by_student.items():
        folder = shutil.copytree(course / "release" / name, course / "submitted" / student / name)
        fill_in(
            folder / f"{name}.ipynb",
            right_answers(source) | answers,
            folder / f"{name}.ipynb",
            written=written,
        )
        (folder / "timestamp.txt").write_text("2026-02-27 21:43:04.180678 UTC")
    return course


def nbgrader_scores(course):
    seconds("nbgrader", "export", cwd=course)
    with open(course / "grades.csv") as file:
        return {row["student_id"]: round(float(row["score"]), 6) for row in csv.DictReader(file)}


def otter_package(source, folder):
    """The autograder zip and the student notebook that `otter assign` makes."""
    name = f"{source.assignment.name}.ipynb"
    seconds("autograder", "export", "otter", source.folder, "--out", folder)
    seconds("otter", "assign", name, "dist", cwd=folder)
    [package] = folder.glob("dist/autograder/*autograder*.zip")
    return package, folder / "dist" / "student" / name


def otter_results(package, submission):
    seconds("otter", "run", "-a", package, "-o", submission.parent, submission)
    return json.loads((submission.parent / "results.json").read_text())


def otter_score(results):
    return round(sum(test.get("score", 0) for test in results["tests"]), 6)


@cache
def gradescope_upload(assignment):
    with tempfile.TemporaryDirectory() as scratch:
        export(load(assignment), Path(scratch, "upload.zip"))
        return Path(scratch, "upload.zip").read_bytes()


def gradescope_root(assignment, root, files, metadata=None):
    zipfile.ZipFile(io.BytesIO(gradescope_upload(assignment))).extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    for name in ("submission", "results"):
        (root / name).mkdir(exist_ok=True)
    write_files(root / "submission", files)
    (root / "submission_metadata.json").write_text(
        json.dumps(metadata or {"created_at": "2026-02-27T21:43:04-08:00"})
    )
    return root
