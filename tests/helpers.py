import csv
import json
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from autograder.assignment.source import load
from autograder.authoring.ipynb import notebook_bytes
from autograder.authoring.release import proved_release
from autograder.files import write_files
from autograder.intake.cells import Cell

ROOT = Path(__file__).resolve().parent.parent
FORWARD_PASS = ROOT / "solutions" / "forward_pass"
ASSIGNMENTS = sorted(path.parent for path in ROOT.glob("solutions/*/lesson.py"))
FULL = {"relu": 4, "sigmoid": 6, "forward_pass": 10}


def autograder(*words, cwd=ROOT, ok=True, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "autograder", *map(str, words)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600, **options)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def code(*sources):
    return [Cell("code", source) for source in sources]


def work(source, before=(), after=(), **answers):
    """The handed-out notebook, answered rightly except where told, with the student's own cells around it."""
    return [*code(*before), *source.lesson.answered(answers), *code(*after)]


def lesson(folder, *cells, checks, **files):
    """A small assignment. A cell that starts with "# demo" is tagged."""
    imports = "import numpy as np\nfrom autograder import answer, choice, exercise, mistake, public, ready, solution, starter, weight\n"
    marks = ['# %% tags=["demo"]' if cell.startswith("# demo") else "# %%" for cell in cells]
    texts = [imports + cells[0], *cells[1:]]
    save(folder / "lesson.py", "\n".join(f"{m}\n{t}" for m, t in zip(marks, texts, strict=True)))
    for name, text in {"checks": checks, **files}.items():
        save(folder / f"{name}.py", imports + text)
    return folder


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = notebook_bytes(content) if isinstance(content, list) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def scores(result):
    return {exercise.name: exercise.score for exercise in result.exercises}


def solution(source, name):
    return next(cell.solution for cell in source.lesson.cells if cell.name == name)


def mistake(source, name):
    [found] = [answer for answer in source.mistakes if answer.name == name]
    return {found.exercise: found.source}


def grades(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def stored(out, student):
    return json.loads((out / "results" / f"{student}.json").read_bytes())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def run_in_kernel(cells, folder):
    """Each code cell's outputs, from a real kernel."""
    notebook = nbformat.reads(notebook_bytes(cells).decode(), 4)
    NotebookClient(notebook, timeout=120, allow_errors=True).execute(cwd=str(folder))
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def text_of(outputs):
    return "\n".join(
        o.get("text") or o.get("evalue") or o.get("data", {}).get("text/plain", "") for o in outputs
    )


def exercise(source, options="points=1"):
    return f"@exercise({options})\n{source}"


def in_its_handout(folder, cells, tmp_path):
    """The text that these cells print, in a real kernel, beside the handout's files."""
    write_files(tmp_path / "handout", proved_release(load(folder)))
    return [text_of(outputs) for outputs in run_in_kernel(cells, tmp_path / "handout")]
