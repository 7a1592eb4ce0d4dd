"""Makes what students get, and the executed solution, from one source."""

import tempfile
from pathlib import Path
from typing import Any

from ..errors import AuthorError
from ..files import write_whole
from ..intake.notebook import Cell
from ..judge.checks import fault_in
from ..judge.marking import mark, run_on_reference
from ..student.bundle import unpack
from . import notebooks, support
from .leaks import refuse_leaks
from .recording import make_bundle
from .slips import refuse_slips_in_lesson
from .source import Source, run_answers


def release_files(source: Source, standalone: bool = False) -> dict[str, bytes]:
    """Everything that a student gets, proved and free of leaks, by its path in the release folder."""
    refuse_slips_in_lesson(source.lesson)
    _prove(source)
    cells, own, data = source.lesson.untouched(), make_bundle(source), data_files(source)
    texts = {f"cell {number} of the notebook": cell.source for number, cell in enumerate(cells, start=1)}
    refuse_leaks(source, texts | own | {name: raw.decode(errors="replace") for name, raw in data.items()})
    _prove_bundle(source, own)
    name, beside = f"{source.assignment.name}.ipynb", support.support_files(own) | data
    if not standalone:
        return {name: notebooks.to_bytes(notebooks.new_notebook(cells)), **beside}
    first = next(index for index, cell in enumerate(cells) if cell.kind == "code")
    notebook = notebooks.new_notebook([*cells[:first], Cell("code", support.unpacking_cell(beside)), *cells[first:]])
    notebook.cells[first].metadata = {"cellView": "form", "jupyter": {"source_hidden": True}}  # folded away
    return {name: notebooks.to_bytes(notebook)}


def data_files(source: Source) -> dict[str, bytes]:
    paths = sorted(path for path in (source.folder / "data").rglob("*") if path.is_file())
    names = {path.relative_to(source.folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if "/." not in name}


def build_standalone(source: Source, destination: Path) -> list[Path]:
    [notebook] = release_files(source, standalone=True).values()
    write_files(destination, {f"{source.assignment.name}_standalone.ipynb": notebook})
    return [destination / f"{source.assignment.name}_standalone.ipynb"]


def build(source: Source, destination: Path) -> list[Path]:
    files = release_files(source)
    name = f"{source.assignment.name}.ipynb"
    solution = _executed(source, files, source.lesson.answered())
    try:
        _executed(source, files, source.lesson.untouched())
    except AuthorError as error:
        path, line, problem = error.args
        raise AuthorError(path, line, f"{problem}, while the stubs are untouched. Guard it with ready().") from None
    last_words = solution.cells[-1].outputs[-1].data["text/plain"]
    if "ready to hand in" not in last_words:
        raise AuthorError(
            source.lesson.path, 1, f"the solution notebook does not pass its own last cell:\n{last_words}"
        )
    write_files(destination, files)
    write_whole(source.folder / "solution.ipynb", notebooks.to_bytes(solution))
    return [destination / name, source.folder / "solution.ipynb"]


def _executed(source: Source, files: dict[str, bytes], cells: list[Cell]) -> Any:
    notebook = notebooks.new_notebook(cells)
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), files | {f"{source.assignment.name}.ipynb": notebooks.to_bytes(notebook)})
        notebooks.execute(notebook, source.lesson, Path(scratch))
    return notebook


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, data)


def _prove(source: Source) -> None:
    """A second, fresh run of the reference earns full marks on the same inputs, and the stubs earn none."""
    assignment, lesson = source.assignment, source.lesson
    for check in assignment.checks:
        again = run_on_reference(assignment, check, assignment.reference)
        if [call.request for call in again.calls] != check.requests:
            raise fault_in(check, f"{check.name} makes other inputs each time: seed them inside the check")
    for verdict in mark(assignment, run_answers(lesson, assignment.handout, {})):
        if verdict.failure:
            raise fault_in(verdict.check, f"the reference fails {verdict.check.name} on a second run")
    for verdict in mark(assignment, run_answers(lesson, assignment.handout, assignment.handout.stubs)):
        if not verdict.failure:
            raise fault_in(verdict.check, f"the untouched stub passes {verdict.check.name}")


def _prove_bundle(source: Source, bundle: dict[str, str]) -> None:
    """Cut loose from the rest of checks.py, each public check still asks what it asked."""
    asked = {check.name: check.requests for check in unpack(bundle, source.folder).checks}
    for check in source.assignment.checks:
        if check.public and asked[check.name] != check.requests[: len(asked[check.name])]:
            raise fault_in(check, f"{check.name} makes other inputs when it runs alone: make them inside the check")
