"""The files that students get, proved and free of leaks."""

import ast
import re
from contextlib import closing
from dataclasses import replace

from ..assignment.checks_file import fault_in
from ..assignment.handed_out import local_modules
from ..assignment.lint import lint_lesson
from ..assignment.source import Source
from ..errors import AuthorError
from ..intake.cells import Cell
from ..judge.grading import Judge
from ..judge.opening import open_judge
from ..student.bundle import unpack
from . import ipynb, selfcheck_files
from .leaks import refuse_leaks
from .recording import code_of_students, make_bundle, packages_of_students


def proved_release(source: Source) -> dict[str, bytes]:
    with closing(open_judge(source, sandboxed=False)) as judge:
        return release_files(source, judge)


def release_files(source: Source, judge: Judge) -> dict[str, bytes]:
    """By path in the handed-out folder."""
    lint_lesson(source.lesson)
    _prove_checks(source, judge)
    cells, bundle, data = (
        source.lesson.untouched(),
        make_bundle(source, judge),
        handed_out_files(source),
    )
    texts = {f"cell {number} of the notebook": c.source for number, c in enumerate(cells, start=1)}
    _refuse_private_imports(source)
    encoded = {name: text.encode(errors="replace") for name, text in (texts | bundle).items()}
    encoded["the public checks"] = encoded.pop("checks.txt")  # as the author knows them
    refuse_leaks(source, data | encoded)
    _prove_bundle(source, judge, bundle)
    notebook = {f"{source.assignment.name}.ipynb": ipynb.notebook_bytes(cells)}
    if packages := dict.fromkeys(packages_of_students(source).values()):
        notebook["requirements.txt"] = "\n".join(["numpy", "matplotlib", *packages, ""]).encode()
    return notebook | selfcheck_files.support_files(bundle) | data


def standalone_notebook(source: Source) -> bytes:
    """Its first code cell unpacks the other files."""
    beside = proved_release(source)
    del beside[f"{source.assignment.name}.ipynb"]
    cells = source.lesson.untouched()
    first = next(index for index, cell in enumerate(cells) if cell.kind == "code")
    cells.insert(first, Cell("code", selfcheck_files.unpacking_cell(beside)))
    notebook = ipynb.new_notebook(cells)
    folded_away = {"cellView": "form", "jupyter": {"source_hidden": True}}
    notebook["cells"][first]["metadata"] = folded_away
    return ipynb.to_bytes(notebook)


def handed_out_files(source: Source) -> dict[str, bytes]:
    paths = sorted(
        each for path in source.assignment.files.values() for each in (path, *path.rglob("*"))
    )
    names = {path.relative_to(source.folder).as_posix(): path for path in paths if path.is_file()}
    return {
        name: path.read_bytes()
        for name, path in names.items()
        if not re.search(r"/\.|__pycache__", name)
    }


def _refuse_private_imports(source: Source) -> None:
    trees = [ast.parse(text) for text in code_of_students(source)]
    if private := sorted(
        local_modules(source.folder, trees).keys() - source.assignment.files.keys()
    ):
        problem = f"a public check or a rule imports {private[0]}, which students do not get"
        raise AuthorError(
            source.folder / "checks.py", 1, f"{problem}. List it under files in assignment.toml"
        )


def _prove_checks(source: Source, judge: Judge) -> None:
    """Each asks the same of the reference every time, and no stub passes it."""
    program = source.assignment.handout.program
    judge = replace(judge, key=replace(judge.key, passes=None))
    for verdict in judge.run(program(source.lesson.answered())).verdicts:
        check = verdict.check
        if [call.request for call in verdict.calls] != judge.key.rehearsals[check.name].requests:
            problem = f"{check.name} makes other inputs each time: seed them inside the check"
            raise fault_in(check, problem)
    for verdict in judge.run(program(source.lesson.untouched())).verdicts:
        if not verdict.failure and verdict.check.points:
            raise fault_in(verdict.check, f"the untouched stub passes {verdict.check.name}")


def _prove_bundle(source: Source, judge: Judge, bundle: dict[str, str]) -> None:
    """Cut loose from the rest of checks.py, each public check still asks what it asked."""
    alone = unpack(bundle, source.folder).rehearsals
    for check in (check for check in source.assignment.checks if check.public):
        asked = alone[check.name].requests
        if asked != judge.key.rehearsals[check.name].requests[: len(asked)]:
            problem = "makes other inputs when it runs alone: make them inside the check"
            raise fault_in(check, f"{check.name} {problem}")
