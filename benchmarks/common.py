"""Timing whole commands."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.authoring.simulate import saved_outputs, simulate
from autograder.files import write_files

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions"
FORWARD_PASS = SOLUTIONS / "forward_pass"


def seconds(*command, cwd=None):
    began = time.perf_counter()
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - began


def peak_megabytes(*command, every=0.02):
    """The largest resident size of any one process. Looking this often slows the command."""
    root = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    peak = 0
    while root.poll() is None:
        with suppress(psutil.Error):
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
        time.sleep(every)
    if root.returncode:
        raise SystemExit(f"{command} failed.")
    return peak / 2**20


def write_class(source, folder, size, seed):
    outputs = saved_outputs(source)
    students = list(simulate(source, size, seed))
    write_files(
        folder,
        {f"s{student.number:05}.ipynb": student.notebook(source, outputs) for student in students},
    )
    return students
