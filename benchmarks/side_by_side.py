"""`make bench`: one simulated class, graded by us and by the real nbgrader on the same cores."""

import csv
import random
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
    source = load(FORWARD_PASS)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        everyone = write_class(source, work / "class", students, seed)
        grade = "autograder", "grade", FORWARD_PASS, work / "class", "--out"
        peak = peak_megabytes(*grade, work / "watched")
        runs = [seconds(*grade, work / f"run{number}") for number in range(3)]
        confirm(everyone, work / "run0")
        ours = statistics.median(runs)
        print(f"{students} simulated submissions (seed {seed}), {cores()} cores")
        print(
            f"autograder grade: {ours:.2f} s (runs: {', '.join(f'{run:.2f}' for run in runs)}), peak {peak:.0f} MB"
        )
        for label, with_figures in (
            ("the same notebooks", True),
            ("without the lesson's own cells", False),
        ):
            few, more = (
                time_nbgrader(
                    source, everyone[:size], work / f"nb{size}{with_figures}", cores(), with_figures
                )
                for size in (cores(), sample)
            )
            each = (more - few) / (
                sample - cores()
            )  # start-up is counted once, not once for each sample
            theirs = few + each * (students - cores())
            print(
                f"nbgrader, {label}: {theirs:.0f} s, from {sample} in {more:.1f} s: {theirs / ours:.0f} times ours"
            )
        again = seconds(*grade, work / "run0")
        print(f"the unchanged class again: {again:.2f} s, {again / ours:.0%} of the first run")
        against_otter(source, work)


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
        print(
            f"one submission, {label}: gradescope {ours:.2f} s, otter run {theirs:.2f} s: {theirs / ours:.1f} times"
        )


def confirm(students, out):
    """A fast run counts only if it was right."""
    with open(out / "grades.csv") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(students) == len(list((out / "feedback").iterdir()))
    for student, row in zip(students, rows, strict=True):
        assert (row["score"] == row["max_score"]) == (student.mistake is None), row


if __name__ == "__main__":
    main()
