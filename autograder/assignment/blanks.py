"""Parts an exercise into what students keep and what they write: by default, the whole body."""

import ast
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .. import markers
from ..errors import AuthorError
from ..sandbox.stubs import BLANK
from .model import Exercise
from .syntax import Definition, decorator, imports_from, is_marker, marker_arguments, span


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
        if self.exercise.kind == "variable":
            return f"{self.exercise.name} = {BLANK}"
        return "\n".join(
            text if indent is None else " " * indent + BLANK for text, indent in self.parts
        )

    def with_marks(self, begin: str, end: str) -> str:
        """The solution with another tool's marks around each blank, which hide the helpers too."""
        lines = [f"{self.exercise.name} = ..."] if self.exercise.kind == "variable" else []
        for text, indent in self.parts:
            if indent is None:
                lines.append(text)
            else:
                before = textwrap.indent(f"{begin}\n{self.helpers}".strip(), " " * indent)
                lines += [before, text, " " * indent + end]
        return "\n".join(lines)


def read_exercise(source: str, tree: ast.Module, path: Path, line: int) -> Stub | None:
    marked = [(node, marker) for node in tree.body if (marker := _marker_of(node))]
    if not marked:
        return None
    node, marker = marked[-1]
    line += marker.lineno - 1
    if len(marked) > 1:
        raise AuthorError(path, line, "each exercise needs a cell of its own")
    lines = source.split("\n")
    if isinstance(node, Definition):
        options = marker_arguments(marker, markers.exercise, path, line)
        definitions = [part for part in (node, *node.body) if isinstance(part, Definition)]
        if any(part.body[0].lineno == part.lineno for part in definitions):
            raise AuthorError(path, line, "put the body of each def on lines of its own")
        kind: Any = "class" if isinstance(node, ast.ClassDef) else "function"
        worth = points(options, path, line)
        exercise = Exercise(node.name, kind, worth, _parameters(node), list(options["returns"]))
        if isinstance(node, ast.ClassDef):
            parts = _class_parts(node, lines)
        else:
            parts = _function_parts(node, lines)
    else:
        options = marker_arguments(marker, markers.answer, path, line)
        name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""
        if not name.isidentifier():
            raise AuthorError(path, line, "write: name = answer(value, points=...)")
        exercise = Exercise(name, "variable", points(options, path, line), [], [])
        value = ast.get_source_segment(source, options["value"]) or ""
        if not (value[0] in "[({" and value[-1] in "])}"):  # only brackets can hold line breaks
            value = ast.unparse(options["value"])
        parts = [Part(f"{name} = {value}", 0)]
    above, below = lines[: span(node).start], lines[span(node).stop :]
    others = [
        other for other in tree.body if other is not node and not imports_from(other, "autograder")
    ]
    solution = "\n".join([*above, *(part.text for part in parts), *below])
    return Stub(exercise, parts, ast.unparse(ast.Module(others, [])), solution)


def _marker_of(node: ast.stmt) -> ast.expr | None:
    value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
    if isinstance(value, ast.Call) and is_marker(value, "answer"):
        return value
    return decorator(node, "exercise")


def is_solution_block(node: ast.AST) -> bool:
    return isinstance(node, ast.With) and is_marker(node.items[0].context_expr, "solution")


def points(options: dict[str, Any], path: Path, line: int) -> float:
    if not isinstance(options["points"], (int, float)) or options["points"] <= 0:
        raise AuthorError(path, line, "points must be a number above 0")
    return options["points"]


def _parameters(node: Definition) -> list[str]:
    if isinstance(node, ast.ClassDef):
        return []
    return [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]


def _header(node: Definition, lines: list[str]) -> tuple[Part, int]:
    """The decorators, the signature and the docstring; and the index of the next line."""
    first = node.body[0]
    end = span(first).start
    while lines[end - 1].strip()[:1] in ("", "#"):  # a comment here is about the solution
        end -= 1
    ours = {
        i
        for name in ("exercise", "starter")
        if (found := decorator(node, name))
        for i in span(found)
    }
    kept = [i for i in range(span(node).start, end) if i not in ours]
    if ast.get_docstring(node) is not None:
        kept, end = [*kept, *span(first)], span(first).stop
    return Part("\n".join(lines[i] for i in kept)), end


def _function_parts(node: ast.FunctionDef, lines: list[str]) -> list[Part]:
    """Students write only the `with solution():` blocks, if any. With @starter, nothing."""
    header, start = _header(node, lines)
    parts = [header]
    blocks = sorted(
        (part for part in ast.walk(node) if isinstance(part, ast.With) and is_solution_block(part)),
        key=lambda block: block.lineno,
    )
    for block in blocks:
        body = textwrap.dedent("\n".join(lines[block.lineno : block.end_lineno]))
        parts += _kept(lines[start : block.lineno - 1])
        parts.append(Part(textwrap.indent(body, " " * block.col_offset), block.col_offset))
        start = span(block).stop
    rest = lines[start : span(node).stop]
    if blocks or decorator(node, "starter"):
        return parts + _kept(rest)
    return [header, Part("\n".join(rest), node.body[0].col_offset)]


def _class_parts(node: ast.ClassDef, lines: list[str]) -> list[Part]:
    header, start = _header(node, lines)
    parts = [header]
    for member in node.body:
        if span(member).start >= start:
            parts += _kept([text for text in lines[start : span(member).start] if not text.strip()])
            if isinstance(member, ast.FunctionDef):
                parts += _function_parts(member, lines)
            else:
                parts += _kept([lines[i] for i in span(member)])
            start = span(member).stop
    return parts


def _kept(lines: list[str]) -> list[Part]:
    return [Part("\n".join(lines))] if lines else []
