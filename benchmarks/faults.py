"""`make faults`: one submission in twenty misbehaves, and no other result may change."""

import json
import subprocess
import sys
import tempfile
import textwrap
from contextlib import contextmanager, nullcontext
from pathlib import Path

from autograder.assignment.source import load
from autograder.authoring.ipynb import notebook_bytes
from autograder.files import write_files
from autograder.intake.cells import Cell
from autograder.runners.pool import cores

from .common import FORWARD_PASS, peak_megabytes, seconds, write_class

FAULTS = [
    "while True: pass",
    "import ctypes; ctypes.string_at(0)",
    "while True: print('x' * 9999)",
    "for n in range(10**6): open(f'{n}', 'wb').write(bytes(10**6))",
    "import threading\n"
    "while True: threading.Thread(target=lambda: any(0 for _ in iter(int, 1))).start()",
    "hog = []\nwhile True: hog.append(bytearray(10**7))",
]


def spoil(source, folder, students):
    """Half at the top level, where it must cost nothing, and half inside relu."""
    inside_relu = {}
    for count, student in enumerate(students[::20]):
        fault, inside = FAULTS[count % len(FAULTS)], count // len(FAULTS) % 2 == 1
        text = f"def relu(z):\n{textwrap.indent(fault, '    ')}" if inside else fault
        write_files(
            folder,
            {
                f"s{student.number:05}.ipynb": notebook_bytes(
                    [*student.cells(source), Cell("code", text)]
                )
            },
        )
        inside_relu[f"s{student.number:05}"] = inside
    return inside_relu


def results(out):
    return {path.stem: json.loads(path.read_bytes()) for path in (out / "results").iterdir()}


@contextmanager
def busy_machine():
    spin = "import time\nend = time.time() + 1800\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2 * cores())]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def main(work):
    source = load(FORWARD_PASS)
    students = write_class(source, work / "class", 1000, seed=7)
    grade = "autograder", "grade", FORWARD_PASS, work / "class", "--out"
    seconds(*grade, work / "clean")
    clean, spoilt = results(work / "clean"), spoil(source, work / "class", students)
    for label, jobs, busy in (
        ("one worker", 1, False),
        ("eight workers", 8, False),
        ("a busy machine", cores(), True),
    ):
        with busy_machine() if busy else nullcontext():
            taken = seconds(*grade, work / label, "--jobs", jobs)
        found = results(work / label)
        changed = [
            student
            for student in clean
            if student not in spoilt and found[student] != clean[student]
        ]
        for student, inside in spoilt.items():
            before, after = (
                [exercise["score"] for exercise in run[student]["exercises"]]
                for run in (clean, found)
            )
            # An answer that calls relu by name, or hides its defaults, rightly feels a broken relu.
            fair = (
                after[:2] == [0, before[1]] and after[2] >= before[2] - 2
                if inside
                else after == before
            )
            if not fair:
                changed.append(student)
        print(f"{label}: {taken:.0f} s; {len(spoilt)} misbehave; changed: {changed}", flush=True)
        assert not changed
    print(f"peak {peak_megabytes(*grade, work / 'watched'):.0f} MB")


def everyone_loops(work, size=20):
    source, loop = load(FORWARD_PASS), "while True: pass"
    limits = source.assignment.limits
    relu, answered = f"def relu(z):\n    {loop}", source.lesson.answered
    for label, cells, limit in (
        ("in relu", answered({"relu": relu}), limits.call_seconds),
        ("in a second relu", [*answered(), Cell("code", relu)], limits.call_seconds),
        ("in a cell", [*answered(), Cell("code", loop)], limits.statement_seconds),
    ):
        notebook = notebook_bytes(cells)
        write_files(work / label, {f"s{number}.ipynb": notebook for number in range(size)})
        taken = seconds(
            "autograder", "grade", FORWARD_PASS, work / label, "--out", work / label / "o"
        )
        each = taken * cores() / size
        print(f"an endless loop {label}: {each:.1f} s of a core each, for a limit of {limit:g} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        everyone_loops(Path(scratch))
        main(Path(scratch))
