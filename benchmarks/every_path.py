"""`make bench-paths`: every other thing that a user waits for, on small and large inputs."""

import base64
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.assignment.source import load
from autograder.authoring.ipynb import notebook_bytes
from autograder.authoring.simulate import simulate
from autograder.files import write_files

from . import platforms
from .common import FORWARD_PASS, SOLUTIONS, peak_megabytes, seconds, write_class

CHECK_CELLS = """
import sys, time
ready = lambda *names: False
exec(sys.stdin.read())
began = time.perf_counter()
import selfcheck
times = [time.perf_counter() - began]
for name in sys.argv[1:]:
    began = time.perf_counter()
    selfcheck.check(name)
    times.append(time.perf_counter() - began)
print(times[0], max(times[1:]), file=sys.stderr)
"""


def report(label, *command, runs=1):
    """`{}` in the command stands for a new folder on each run."""
    with tempfile.TemporaryDirectory() as scratch:
        times = [
            seconds("autograder", *(str(word).replace("{}", f"{scratch}/{n}") for word in command))
            for n in range(runs)
        ]
    print(f"{label}: {statistics.median(times):.2f} s", flush=True)


def one_assignment(original, work):
    folder = shutil.copytree(original, work / "solutions" / original.name)
    source, name = load(folder), folder.name
    report(f"{name}, build", "build", folder)
    report(f"{name}, verify", "verify", folder)
    for platform in ("gradescope", "nbgrader", "otter"):
        report(f"{name}, export {platform}", "export", platform, folder, "--out", "{}")
    write_class(source, work / name, 1000, seed=random.randrange(10**6))
    report(
        f"{name}, grade one file",
        "grade",
        folder,
        work / name / "s00000.ipynb",
        "--out",
        "{}",
        runs=5,
    )
    report(f"{name}, grade 1,000", "grade", folder, work / name, "--out", "{}")
    cells = [
        cell.solution
        for cell in source.lesson.cells
        if cell.role in ("setup", "exercise") or cell.solution.startswith("def ")
    ]
    done = subprocess.run(
        [sys.executable, "-c", CHECK_CELLS, *source.lesson.exercises],
        input="\n".join([*cells, source.mistakes[0].source]),
        cwd=work / "assignments" / name,
        capture_output=True,
        text=True,
        check=True,
    )
    print(
        "{}, import selfcheck: {:.2f} s; slowest check cell: {:.2f} s".format(
            name, *map(float, done.stderr.split())
        )
    )


def heavy_notebooks(source, work, count=50):
    image = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"image/png": base64.b64encode(random.randbytes(750_000)).decode()},
    }
    for student in simulate(source, count):
        notebook = json.loads(notebook_bytes(student.cells(source)))
        notebook["cells"][-1]["outputs"] = [image] * 20
        write_files(work / "heavy", {f"s{student.number}.ipynb": json.dumps(notebook).encode()})
    report(f"{count} notebooks of 20 MB", "grade", source.folder, work / "heavy", "--out", "{}")
    command = "autograder", "grade", source.folder, work / "heavy", "--out", work / "h"
    print(f"  peak {peak_megabytes(*command):.0f} MB")


def nbgrader_gradebook(source, work):
    course = platforms.nbgrader_course(source, work / "course", {})
    for path in (work / "forward_pass").iterdir():
        write_files(
            course / "submitted" / path.stem / "forward_pass",
            {"forward_pass.ipynb": path.read_bytes()},
        )
    for label in ("1,000 into nbgrader's gradebook", "  and again, unchanged"):
        report(label, "grade", source.folder, course, "--out", work / "course-out")


if __name__ == "__main__":
    report("--help", "--help", runs=9)
    with tempfile.TemporaryDirectory() as scratch:
        for assignment in sorted(SOLUTIONS.iterdir()):
            one_assignment(assignment, Path(scratch))
        heavy_notebooks(load(FORWARD_PASS), Path(scratch))
        nbgrader_gradebook(load(FORWARD_PASS), Path(scratch))
