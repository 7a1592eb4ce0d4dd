"""Parts an exercise into what students keep and what they write: by default, the whole body."""

import ast
import re
import textwrap
from pathlib import Path
from typing import Any

from .. import markers
from ..errors import AuthorError
from .model import Exercise
from .stub import Part, Stub
from .syntax import Definition, decorator, imports_from, is_marker, marker_arguments, span


def read_exercises(source: str, tree: ast.Module, path: Path, line: int) -> list[Stub]:
    """Each takes the lines down to its own last, and the last takes the rest of the cell too."""
    marked = [(node, marker) for node in tree.body if (marker := _marker_of(node))]
    lines, found, start = source.split("\n"), [], 0
    for node, marker in marked:
        stop = len(lines) if node is marked[-1][0] else span(node).stop
        own = [other for other in tree.body if start <= span(other).start < stop]
        place = path, line + marker.lineno - 1
        if any(
            other is not node and span(node).stop > span(other).start >= span(node).start
            for other in own
        ):
            raise AuthorError(*place, "put each exercise on lines of its own")
        reading = _definition if isinstance(node, Definition) else _variable
        exercise, parts = reading(node, marker, source, *place)
        found.append(
            _with_its_lines(exercise, parts, node, own, dict(enumerate(lines[start:stop], start)))
        )
        start = stop
    return found


def _with_its_lines(
    exercise: Exercise, parts: list[Part], node: ast.stmt, own: list[ast.stmt], left: dict[int, str]
) -> Stub:
    """`left` has its lines by their index. Starter code leaves them, and markers are rewritten."""
    stub, lines, helpers = (
        Stub(exercise, [], "", ""),
        [left.get(i, "") for i in range(max(left) + 1)],
        [],
    )

    def rewrite(statement: ast.stmt, new: list[Part]) -> None:
        for index in span(statement):
            del left[index]
        if new:
            left[span(statement).start] = "\n".join(part.text for part in new)

    for other in own:
        if other is node or imports_from(other, "autograder"):
            rewrite(other, parts if other is node else [])
            stub.parts += parts if other is node else []
        elif not is_starter(other):
            helpers.append(other)
        else:
            given = _starter_parts(other, lines)
            has_blanks = exercise.kind == "variable" and any(
                part.blank_at is not None for part in given
            )
            rewrite(other, given if has_blanks else [])
            if has_blanks:
                stub.parts += given
            else:
                texts = stub.before if other.lineno < node.lineno else stub.after
                texts.append("\n".join(part.student for part in given))
    if helpers and not stub.parts:  # `x = answer(x)`, below code that students must write
        name = exercise.variable or exercise.name
        stub.parts = [Part(f"{name} = {name}", 0)]
    stub.helpers = ast.unparse(ast.Module(helpers, []))
    stub.solution = "\n".join(left[index] for index in sorted(left)).strip("\n")
    return stub


def _definition(
    node: Any, marker: ast.expr, source: str, path: Path, line: int
) -> tuple[Exercise, list[Part]]:
    options, lines = marker_arguments(marker, markers.exercise, path, line), source.split("\n")
    definitions = [part for part in (node, *node.body) if isinstance(part, Definition)]
    if any(part.body[0].lineno == part.lineno for part in definitions):
        raise AuthorError(path, line, "put the body of each def on lines of its own")
    is_class = isinstance(node, ast.ClassDef)
    exercise = Exercise(
        node.name,
        "class" if is_class else "function",
        points(options, path, line),
        _parameters(node),
        list(options["returns"]),
        **_rules(options, path, line),
    )
    return exercise, _class_parts(node, lines) if is_class else _function_parts(node, lines)


def _variable(
    node: Any, marker: ast.expr, source: str, path: Path, line: int
) -> tuple[Exercise, list[Part]]:
    is_choice = is_marker(marker, "choice")
    options = marker_arguments(marker, markers.choice if is_choice else markers.answer, path, line)
    name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""
    if not name.isidentifier():
        raise AuthorError(path, line, "write: name = answer(value, points=...)")
    if is_choice:
        several = isinstance(options["value"], (ast.List, ast.Tuple, ast.Set))
        more: dict[str, Any] = {"options": list(options["among"]), "several": several}
    else:
        more = _rules(options, path, line)
    known_as = options.get("name") or name
    more["variable"] = name if known_as != name else ""
    exercise = Exercise(known_as, "variable", points(options, path, line), [], [], **more)
    value = ast.get_source_segment(source, options["value"]) or ""
    if not (value[0] in "[({" and value[-1] in "])}"):  # only brackets can hold line breaks
        value = ast.unparse(options["value"])
    has_blanks = any(map(is_solution_block, ast.walk(ast.parse(source))))
    # `total = answer(total, ...)` only marks what the starter code above it has made.
    return exercise, [] if value == name and has_blanks else [Part(f"{name} = {value}", 0)]


def _rules(options: dict[str, Any], path: Path, line: int) -> dict[str, Any]:
    only, forbid, must_use = (
        [each] if isinstance(each, str) else each
        for each in (options["only"], options["forbid"], options["must_use"])
    )
    if not all(isinstance(name, str) for name in (*(only or ()), *forbid, *must_use)):
        raise AuthorError(path, line, "only, forbid and must_use take lists of names, in quotes")
    return {
        "no_loops": bool(options["no_loops"]),
        "only": None if only is None else list(only),
        "forbid": {name: name for name in forbid},
        "must_use": {name: name for name in must_use},
    }


def _marker_of(node: ast.stmt) -> ast.expr | None:
    value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
    if isinstance(value, ast.Call) and is_marker(value, "answer"):
        return value
    if (
        isinstance(value, ast.Call)
        and is_marker(value, "choice")
        and any(keyword.arg == "points" for keyword in value.keywords)
    ):
        return value  # and not random's own
    return decorator(node, "exercise")


def is_solution_block(node: ast.AST) -> bool:
    return isinstance(node, ast.With) and is_marker(node.items[0].context_expr, "solution")


def is_starter(node: ast.AST) -> bool:
    is_block = isinstance(node, ast.With) and is_marker(node.items[0].context_expr, "starter")
    return is_block or bool(decorator(node, "starter"))


def points(options: dict[str, Any], path: Path, line: int) -> float:
    if not isinstance(options["points"], (int, float)) or options["points"] < 0:
        raise AuthorError(path, line, "points must be a number, 0 or more")
    return options["points"]


def _starter_parts(node: ast.stmt, lines: list[str]) -> list[Part]:
    if not isinstance(node, ast.With):
        marker = decorator(node, "starter")
        return _kept([lines[i] for i in span(node) if not marker or i not in span(marker)])
    margin = node.body[0].col_offset
    parts, start = _around_blanks(node, lines, node.lineno)
    parts += _kept(lines[start : span(node).stop])
    return [
        Part(re.sub(rf"(?m)^ {{0,{margin}}}", "", text), at and at - margin) for text, at in parts
    ]


def _around_blanks(node: ast.stmt, lines: list[str], start: int) -> tuple[list[Part], int]:
    """From `start` to the end of its last solution block; and the index of the next line."""
    parts = []
    blocks = (
        part for part in ast.walk(node) if isinstance(part, ast.With) and is_solution_block(part)
    )
    for block in sorted(blocks, key=lambda block: block.lineno):
        body = textwrap.dedent("\n".join(lines[block.lineno : block.end_lineno]))
        parts += _kept(lines[start : block.lineno - 1])
        parts.append(Part(textwrap.indent(body, " " * block.col_offset), block.col_offset))
        start = span(block).stop
    return parts, start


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
    blanks, start = _around_blanks(node, lines, start)
    rest = lines[start : span(node).stop]
    if blanks or decorator(node, "starter"):
        return [header, *blanks, *_kept(rest)]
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
