"""`autograder demo`."""

from pathlib import Path

from ..authoring.build import write_files
from ..authoring.simulate import notebook_bytes, simulate
from ..authoring.source import load
from . import grade


def run(folder: Path, out: Path, size: int, sandboxed: bool) -> None:
    source = load(folder)
    files = {f"student{s.number:04}.ipynb": notebook_bytes(s.cells(source)) for s in simulate(source, size)}
    write_files(out / "class", files)
    grade.run(folder, out / "class", out / "graded", sandboxed, None)
