"""`make differential`: the grader beside a real kernel, on simulated lessons and notebooks.

No notebook may get fewer marks than the kernel's state earns, nor more without a named repair.
"""

import random
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from autograder.assignment.source import load
from autograder.authoring.kernel import run_in_kernel
from autograder.authoring.release import release_files
from autograder.checks.verdicts import run_checks
from autograder.intake.cells import read_cells
from autograder.judge.feedback import Run
from autograder.judge.grading import grade_cells
from autograder.judge.opening import open_judge
from autograder.runners import pool
from autograder.sandbox.messages import Report

from . import habits
from .common import SOLUTIONS

NOTEBOOKS_FOR_A_LESSON = 40


def compare(files, judge, trial):
    """How the grader's marks stand to the kernel's, and the notebook if that is a fault."""
    name, cells = trial
    with run_in_kernel(cells, files, judge.assignment.handout.stubs) as kernel:
        earned = Run(Report(), run_checks(judge.key, kernel))
    result = grade_cells(judge, name, cells)
    scores = {exercise.name: exercise.score for exercise in result.exercises}
    gains = [scores.get(each, 0) - earned.score(each) for each in judge.assignment.exercises]
    if min(gains) < 0:
        finding = "FEWER MARKS"
    elif max(gains) > 0 and not result.repairs:
        finding = "MORE MARKS, WITH NO REPAIR"
    elif grade_cells(replace(judge, shortcuts=False), name, cells) != result:
        finding = "ANOTHER RESULT WITHOUT SHORTCUTS"
    else:
        return ("repaired" if max(gains) > 0 else "less than full" if earned.failed else "full"), ""
    listing = "\n# %%\n".join(cell.source for cell in cells if cell.kind == "code")
    return finding, f"{name}: {finding}: {gains}\n{result.notes}\n{listing}"


def compare_all(source, trials, jobs):
    opener = partial(open_judge, source, True)
    with closing(opener()) as judge:
        files = release_files(source, judge)
    gave_up = lambda trial: ("GAVE UP", trial[0])  # noqa: E731
    return list(pool.run_all(trials, partial(compare, files), opener, gave_up, jobs))


def simulated(source, seeds):
    return [(f"seed {n}", habits.student_notebook(random.Random(n), source)) for n in seeds]


def _batches(notebooks, first_seed, scratch):
    """Each sixth lesson is one of the real assignments."""
    real = sorted(SOLUTIONS.iterdir())
    last_seed = first_seed + notebooks
    for count, seed in enumerate(range(first_seed, last_seed, NOTEBOOKS_FOR_A_LESSON)):
        if count % 6 == 2:
            source = load(real[count // 6 % len(real)])
        else:
            source = load(habits.write_lesson(random.Random(seed), scratch / f"lesson{seed}"))
        yield source, simulated(source, range(seed, min(seed + NOTEBOOKS_FOR_A_LESSON, last_seed)))


def _written(folder):
    for own in sorted((folder / "notebooks").iterdir()):
        home = SOLUTIONS if (SOLUTIONS / own.name).exists() else folder / "solutions"
        paths = sorted(own.glob("*.ipynb"))
        notebooks = [(path.name, read_cells(path.name, path.read_bytes())) for path in paths]
        yield load(home / own.name), notebooks


@click.command()
@click.option("--notebooks", default=1000, show_default=True)
@click.option("--seed", default=1000, show_default=True)
@click.option(
    "--written", type=Path, help="A folder of notebooks/NAME/ and solutions/NAME/ to use."
)
def main(notebooks, seed, written):
    findings = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        batches = _written(written) if written else _batches(notebooks, seed, Path(scratch))
        for source, trials in batches:
            for finding, fault in compare_all(source, trials, pool.cores()):
                findings[finding] += 1
                if fault:
                    print(f"\n===== {source.assignment.name}, {fault}")
            print(source.assignment.name, dict(findings), flush=True)
    raise SystemExit(any(finding.isupper() for finding in findings))


if __name__ == "__main__":
    main()
