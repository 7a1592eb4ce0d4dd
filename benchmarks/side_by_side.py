"""`make bench`: one simulated class, graded by us and by the real nbgrader on the same cores."""

import csv
import random
import shutil
import statistics
import tempfile
from pathlib import Path

import click

from autograder.assignment.source import load
from autograder.authoring.simulate import simulate
from autograder.runners.pool import cores

from . import platforms
from .common import FORWARD_PASS, peak_megabytes, seconds, write_class
from .plain_nbgrader import time_nbgrader


@click.command()
@click.option("--students", default=1000, show_default=True)
@click.option(
    "--sample", default=48, show_default=True, help="How many of them nbgrader is timed on."
)
@click.option(
    "--seed",
    default=lambda: random.randrange(10**6),
    type=int,
    help="[default: a new class each time]",
)
def main(students, sample, seed):
    print(f"{students} simulated submissions (seed {seed}), {cores()} cores", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        work, source = Path(scratch), load(FORWARD_PASS)
        everyone = write_class(source, work / "class", students, seed)
        print("With the lesson's demo cells left out on both sides:")
        against_nbgrader(source, everyone, sample, work / "class", work / "tagged", runs=3)
        grade = "autograder", "grade", FORWARD_PASS, work / "class", "--out", work / "watched"
        print(f"  largest process: {peak_megabytes(*grade):.0f} MB")
        print(f"  the unchanged class again: {seconds(*grade):.2f} s")
        print("With no cell tagged, and so every cell run on both sides:")
        untagged = without_tags(source, work / "solutions")
        against_nbgrader(untagged, everyone, sample, work / "class", work / "untagged", runs=1)
        against_otter(source, work)


def against_nbgrader(source, everyone, sample, submissions, work, runs):
    """nbgrader runs between our own runs, so that a machine whose speed drifts favours neither."""
    grade = "autograder", "grade", source.folder, submissions, "--out"
    times = [seconds(*grade, work / "run0")]
    confirm(everyone, work / "run0")
    _, few, more = (  # the first only fills the disk's cache
        time_nbgrader(source, everyone[:size], work / f"nbgrader{number}", cores())
        for number, size in enumerate((cores(), cores(), sample))
    )
    times += [seconds(*grade, work / f"run{number}") for number in range(1, runs)]
    each = (more - few) / (sample - cores())  # start-up is counted once, not for each sample
    ours, theirs = statistics.median(times), few + each * (len(everyone) - cores())
    print(f"  autograder grade: {ours:.1f} s (runs: {', '.join(f'{t:.1f}' for t in times)})")
    print(f"  nbgrader: {theirs:.0f} s, from {sample} in {more:.1f} s")
    print(f"  ratio: {theirs / ours:.1f}", flush=True)


def without_tags(source, solutions):
    lesson = shutil.copytree(source.folder, solutions / source.folder.name) / "lesson.py"
    lesson.write_text(lesson.read_text().replace(' tags=["demo"]', ""))
    return load(lesson.parent)


def against_otter(source, work):
    """One submission, whole command, for three kinds of student."""
    package, handout = platforms.otter_package(source, work / "otter")
    kinds = {
        "right": (False, 1),
        "with a mistake": (True, 1),
        "with a mistake and a plot": (True, 2),
    }
    for label, kind in kinds.items():
        student = next(
            s for s in simulate(source, 100) if (bool(s.mistake), len(s.own_cells)) == kind
        )
        path = platforms.fill_in(
            handout, student.answers, work / "one" / handout.name, student.own_cells
        )
        root = platforms.gradescope_root(
            source.folder, work / label, {path.name: path.read_bytes()}
        )
        ours = statistics.median(seconds("autograder", "gradescope", root) for _ in range(5))
        theirs = statistics.median(
            seconds("otter", "run", "-a", package, "-o", work, path) for _ in range(3)
        )
        print(f"one submission, {label}: gradescope {ours:.2f} s, otter run {theirs:.2f} s")


def confirm(students, out):
    """A fast run counts only if it was right."""
    with open(out / "grades.csv") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(students) == len(list((out / "feedback").iterdir()))
    for student, row in zip(students, rows, strict=True):
        assert (row["score"] == row["max_score"]) == (student.mistake is None), row


if __name__ == "__main__":
    main()
