"""The same class as an ordinary nbgrader course, with `assert` tests and none of our code."""

import csv
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from autograder.authoring.ipynb import METADATA
from autograder.authoring.simulate import saved_outputs

from .common import seconds

TESTS = {
    "relu": """\
assert np.array_equal(relu(np.array([-1.0, 2.5])), [0, 2.5])
### BEGIN HIDDEN TESTS
assert np.array_equal(relu(np.array([[3, -4], [0, 9]])), [[3, 0], [0, 9]])
### END HIDDEN TESTS""",
    "sigmoid": """\
assert np.allclose(sigmoid(np.zeros((2, 3))), 0.5)
### BEGIN HIDDEN TESTS
with np.errstate(over="raise"):
    assert np.allclose(sigmoid(np.array([-1000.0, 1000.0])), [0, 1])
### END HIDDEN TESTS""",
    "forward_pass": """\
layers = [np.ones((3, 2)), np.ones((1, 3))], [np.ones((3, 1)), np.ones((1, 1))]
trace, _ = forward_pass(np.ones(2), *layers)
assert [a.shape for a in trace] == [(2, 1), (3, 1), (1, 1)]
### BEGIN HIDDEN TESTS
assert np.allclose(trace[-1], 0.9999546021312976)
### END HIDDEN TESTS""",
}


def time_nbgrader(source, students, course, cores):
    """Seconds for autograde, generate_feedback and export, over one course for each core."""
    shares = {course / f"core{core}": students[core::cores] for core in range(cores)}
    for folder, share in shares.items():
        make_course(source, share, folder)

    def grade(folder):
        for step in (["autograde", "hw"], ["generate_feedback", "hw"], ["export"]):
            seconds("nbgrader", *step, cwd=folder)

    began = time.perf_counter()
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(grade, shares))
    elapsed = time.perf_counter() - began
    for folder, share in shares.items():
        with open(folder / "grades.csv") as file:
            scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
        assert all(student.mistake or scores[f"s{student.number}"] == 20 for student in share), (
            scores
        )
    return elapsed


def make_course(source, students, course):
    """Each notebook holds just the code cells that we run for that student."""
    notebook = new_notebook(metadata=METADATA)
    for cell in source.lesson.of("exercise"):
        answer = f"### BEGIN SOLUTION\n{cell.solution}\n### END SOLUTION"
        points = source.lesson.exercises[cell.name].points
        test = flags(f"test_{cell.name}", grade=True, locked=True, points=points)
        notebook.cells.append(new_code_cell(answer, metadata=flags(cell.name, solution=True)))
        notebook.cells.append(new_code_cell(TESTS[cell.name], metadata=test))
    save(notebook, course / "source/hw/hw.ipynb")
    config = "c = get_config()\nc.CourseDirectory.course_id = 'bench'\n"
    (course / "nbgrader_config.py").write_text(config)
    seconds("nbgrader", "generate_assignment", "hw", cwd=course)
    release = nbformat.read(course / "release/hw/hw.ipynb", as_version=4)
    outputs = saved_outputs(source)
    for student in students:
        work = as_handed_in(source, student, outputs, release)
        save(work, course / f"submitted/s{student.number}/hw/hw.ipynb")


def as_handed_in(source, student, outputs, release):
    released = {cell.metadata.nbgrader.grade_id: cell for cell in release.cells}
    running = {
        cell.number for cell in source.assignment.handout.program(student.cells(source)).cells
    }
    saved = nbformat.reads(student.notebook(source, outputs).decode(), 4).cells
    work = new_notebook(metadata=release.metadata)
    for number, (cell, given) in enumerate(zip_longest(saved, source.lesson.cells), start=1):
        if given and given.role == "exercise":
            cell.metadata = released[given.name].metadata
            work.cells += [cell, released[f"test_{given.name}"]]
        elif given and given.role == "tools":
            work.cells.append(new_code_cell("ready = lambda *names: True"))
        elif cell.cell_type == "markdown" or number in running:
            work.cells.append(cell)
    return work


def flags(grade_id, **chosen):
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    return {"nbgrader": {**plain, "grade_id": grade_id, **chosen}}


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
