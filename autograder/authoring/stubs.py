"""Parts an exercise's source into what students keep and what they write. By default they write the whole body."""

import ast
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .. import markers
from ..errors import AuthorError
from ..judge.assignment import Exercise
from ..sandbox.stubs import BLANK
from .syntax import Definition, decorator, imports_from, marker_arguments, span


class Part(NamedTuple):
    text: str
    blank_at: int | None = None  # the indentation of the blank, if students write this part


@dataclass
class Stub:
    exercise: Exercise
    parts: list[Part]
    helpers: str  # the rest of the cell, which belongs to the solution
    solution: str

    @property
    def student(self) -> str:
        return "\n".join(text if indent is None else " " * indent + BLANK for text, indent in self.parts)

    def with_marks(self, begin: str, end: str) -> str:
        """The solution with another tool's marks around each blank. Helpers go inside, where they are hidden too."""
        lines = []
        for text, indent in self.parts:
            if indent is None:
                lines.append(text)
            else:
                before = textwrap.indent(f"{begin}\n{self.helpers}".strip(), " " * indent)
                lines += [before, text, " " * indent + end]
        return "\n".join(lines)


def read_exercise(source: str, tree: ast.Module, path: Path, line: int) -> Stub | None:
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
    exercise = Exercise(node.name, "function", points(options, path, line), _parameters(node), list(options["returns"]))
    parts = _function_parts(node, lines)
    above, below = lines[: span(node).start], lines[span(node).stop :]
    helpers = ast.unparse(
        ast.Module([other for other in tree.body if other is not node and not imports_from(other, "autograder")], [])
    )
    return Stub(exercise, parts, helpers, "\n".join([*above, *(part.text for part in parts), *below]))


def points(options: dict[str, Any], path: Path, line: int) -> float:
    if not isinstance(options["points"], (int, float)) or options["points"] <= 0:
        raise AuthorError(path, line, "points must be a number above 0")
    return options["points"]


def _parameters(node: ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]


def _header(node: Definition, lines: list[str]) -> tuple[Part, int]:
    """The decorators, the signature and the docstring; and the index of the next line."""
    first = node.body[0]
    end = span(first).start
    while lines[end - 1].strip()[:1] in ("", "#"):  # a comment here is about the solution
        end -= 1
    ours = {i for name in ("exercise", "starter") if (found := decorator(node, name)) for i in span(found)}
    kept = [i for i in range(span(node).start, end) if i not in ours]
    if ast.get_docstring(node) is not None:
        kept, end = [*kept, *span(first)], span(first).stop
    return Part("\n".join(lines[i] for i in kept)), end


def _function_parts(node: ast.FunctionDef, lines: list[str]) -> list[Part]:
    header, start = _header(node, lines)
    return [header, Part("\n".join(lines[start : span(node).stop]), node.body[0].col_offset)]
