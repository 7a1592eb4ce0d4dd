"""`make compare`: each known answer gets the same score from us, nbgrader and otter."""

import csv
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.assignment.source import load
from autograder.runners.pool import cores

from . import platforms
from .common import SOLUTIONS, seconds


def compare(source, work):
    name = source.assignment.name
    students = {
        f"wrong_{answer.name}": {answer.exercise: answer.source} for answer in source.mistakes
    }
    students |= {
        f"right_{answer.name}": {answer.exercise: answer.source} for answer in source.alternatives
    }
    package, handout = platforms.otter_package(source, work / "otter")

    def by_otter(student):
        answers = platforms.right_answers(source) | students[student]
        path = platforms.fill_in(handout, answers, work / "class" / student / handout.name)
        return platforms.otter_score(platforms.otter_results(package, path))

    def by_nbgrader(core):
        course = platforms.nbgrader_course(
            source, work / f"course{core}", dict(list(students.items())[core :: cores()])
        )
        seconds("nbgrader", "autograde", name, cwd=course)
        return platforms.nbgrader_scores(course)

    with ThreadPoolExecutor(cores()) as pool:
        otter = dict(zip(students, pool.map(by_otter, students), strict=True))
        nbgrader = {
            student: score
            for share in pool.map(by_nbgrader, range(cores()))
            for student, score in share.items()
        }
    seconds("autograder", "grade", source.folder, work / "class", "--out", work / "out")
    with open(work / "out" / "grades.csv") as file:
        ours = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    differing = [
        student for student in students if not ours[student] == nbgrader[student] == otter[student]
    ]
    for student in differing:
        print(f"  {student}: {ours[student]}, nbgrader {nbgrader[student]}, otter {otter[student]}")
    print(f"{name}: {len(students) - len(differing)} of {len(students)} score the same", flush=True)
    return not differing


if __name__ == "__main__":
    agreed = []
    for folder in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(SOLUTIONS.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            agreed.append(compare(load(folder), Path(scratch)))
    sys.exit(not all(agreed))
