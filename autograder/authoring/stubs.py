"""Makes the student's cell and the solution's cell from an exercise's source."""

import ast
from pathlib import Path
from typing import Any

from .. import markers
from ..errors import AuthorError
from ..judge.assignment import Exercise
from .syntax import decorator, marker_arguments, span

BLANK = "...  # your code here"


def read_exercise(source: str, tree: ast.Module, path: Path, line: int) -> tuple[Exercise, str, str] | None:
    """The exercise in this cell, its stub and its solution. Helpers beside it stay out of the stub."""
    marked = [(node, marker) for node in tree.body if (marker := decorator(node, "exercise"))]
    if not marked:
        return None
    node, marker = marked[-1]
    line += marker.lineno - 1
    if len(marked) > 1:
        raise AuthorError(path, line, "each exercise needs a cell of its own")
    options = marker_arguments(marker, markers.exercise, path, line)
    if not isinstance(node, ast.FunctionDef) or node.body[0].lineno == node.lineno:
        raise AuthorError(path, line, "an exercise is a def, with its body on lines of its own")
    lines = source.split("\n")
    parameters = [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]
    exercise = Exercise(node.name, "function", points(options, path, line), parameters, list(options["returns"]))
    solution = [text for index, text in enumerate(lines) if index not in span(marker)]
    return exercise, "\n".join(_function_stub(node, lines)), "\n".join(solution)


def points(options: dict[str, Any], path: Path, line: int) -> float:
    if not isinstance(options["points"], (int, float)) or options["points"] <= 0:
        raise AuthorError(path, line, "points must be a number above 0")
    return options["points"]


def _function_stub(node: ast.FunctionDef, lines: list[str]) -> list[str]:
    first = node.body[0]
    header = lines[node.lineno - 1 : span(first).start]
    while header[-1].strip()[:1] in ("", "#"):  # a comment here is about the solution
        header.pop()
    docstring = [lines[index] for index in span(first)] if ast.get_docstring(node) is not None else []
    return [*header, *docstring, " " * first.col_offset + BLANK]
