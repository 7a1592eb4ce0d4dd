"""Small helpers for reading authors' Python."""

import ast
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..errors import AuthorError
from ..sandbox.scopes import names_of

Definition = ast.FunctionDef | ast.ClassDef


def read_source(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise AuthorError(
            path, error.object.count(b"\n", 0, error.start) + 1, "save this file as UTF-8"
        ) from None


def parse(source: str, path: Path, first_line: int = 1) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise AuthorError(
            path, first_line + (error.lineno or 1) - 1, f"SyntaxError: {error.msg}"
        ) from None


def is_marker(node: ast.AST | None, name: str) -> bool:
    """Whether this is `name` or `name(...)`."""
    callee = node.func if isinstance(node, ast.Call) else node
    return isinstance(callee, ast.Name) and callee.id == name


def decorator(node: ast.AST, name: str) -> ast.expr | None:
    return next(
        (found for found in getattr(node, "decorator_list", ()) if is_marker(found, name)), None
    )


def marker_arguments(
    node: ast.expr, marker: Callable[..., object], path: Path, line: int
) -> dict[str, Any]:
    """The arguments of a marker such as `exercise(points=3)`, read without running the file."""
    args, keywords = (node.args, node.keywords) if isinstance(node, ast.Call) else ([], [])
    try:
        bound = inspect.signature(marker).bind(*args, **{str(k.arg): k.value for k in keywords})
        given = {
            name: ast.literal_eval(value)
            for name, value in bound.arguments.items()
            if name != "value"
        }
    except TypeError as error:
        raise AuthorError(path, line, f"{marker.__name__}(): {error}") from None
    except ValueError:
        raise AuthorError(
            path, line, f"{marker.__name__}() takes plain numbers and text only"
        ) from None
    bound.apply_defaults()
    return {**bound.arguments, **given}


def span(node: ast.stmt | ast.expr) -> range:
    """The indexes of a node's lines, decorators included."""
    first = min([node.lineno, *(found.lineno for found in getattr(node, "decorator_list", ()))])
    return range(first - 1, node.end_lineno or first)


def names_used(node: ast.AST) -> set[str]:
    return {found.id for found in ast.walk(node) if isinstance(found, ast.Name)}


def needed_by(roots: Iterable[ast.AST], statements: list[ast.stmt]) -> list[ast.stmt]:
    """Those of the statements that the roots depend on, directly or not, in their order."""
    bound = {statement: names_of(statement).bound for statement in statements}
    chosen: set[ast.stmt] = set()
    waiting = list(roots)
    while waiting:
        used = names_used(waiting.pop())
        found = [
            statement
            for statement in statements
            if statement not in chosen and bound[statement] & used
        ]
        chosen.update(found)
        waiting += found
    return [statement for statement in statements if statement in chosen]


def imports_from(node: ast.stmt, *modules: str) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module in modules
