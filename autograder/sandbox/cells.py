"""Splits a notebook cell into Python statements, forgiving magics and syntax errors."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

MAGICS_THAT_RUN_CODE = {"time", "timeit", "capture", "prun", "debug", "memit", "python", "python3"}
MAX_PIECES_IN_A_STATEMENT = 200
_CELL_MAGIC = re.compile(r"\A((?:\s*#.*\n)*\s*)%%(\w+)(.*)")
_MAY_START_A_STATEMENT = re.compile(r"(?m)^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")


def statements(source: str) -> Iterator[ast.stmt | SyntaxError]:
    """Yield each top-level statement, or the error that stands in its place."""
    try:
        found: Iterable[ast.stmt | SyntaxError] = ast.parse(source).body
    except SyntaxError:
        found = _salvage(source)
    for node in found:
        if isinstance(node, ast.Import):  # one missing package should not cost the others on its line
            yield from (ast.copy_location(ast.Import([name]), name) for name in node.names)
        else:
            yield node


def _salvage(source: str) -> Iterator[ast.stmt | SyntaxError]:
    magic = _CELL_MAGIC.match(source)
    if magic and magic[2] in MAGICS_THAT_RUN_CODE:
        yield from statements(magic[1] + source[magic.end() :])
        return
    try:
        body = ast.parse(_translate(source)).body
    except SyntaxError:
        yield from _piece_by_piece(source)
    else:
        yield from body


def _translate(source: str) -> str:
    """Turn magics and shell lines into calls of get_ipython(), keeping the line numbers."""
    with suppress(ImportError, RuntimeError, SyntaxError):  # a student's own machine may have no IPython
        from IPython.core.inputtransformer2 import TransformerManager

        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        source = "\n" * blank_lines + TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
    return source


def _piece_by_piece(source: str) -> Iterator[ast.stmt | SyntaxError]:
    """Cut at unindented lines, and join neighbours until they parse, so that one typo costs one statement."""
    pieces = _MAY_START_A_STATEMENT.split(source)
    start = lines_above = 0
    while start < len(pieces):
        taken, found = _first_statements(pieces[start : start + MAX_PIECES_IN_A_STATEMENT])
        if isinstance(found, SyntaxError):
            found.lineno = (found.lineno or 1) + lines_above
            found.filename = pieces[start]  # lets the caller see what the statement meant to define
            yield found
        else:
            yield from ast.increment_lineno(found, lines_above).body
        lines_above += sum(piece.count("\n") for piece in pieces[start : start + taken])
        start += taken


def _first_statements(pieces: list[str]) -> tuple[int, ast.Module | SyntaxError]:
    errors = []
    for taken in range(1, len(pieces) + 1):
        text = "".join(pieces[:taken])
        try:
            return taken, ast.parse(_translate(text) if taken == 1 else text)
        except SyntaxError as error:
            if "unicodeescape" in error.msg and text.startswith('"""'):  # prose with LaTeX, as Colab exports it
                return taken, ast.Module([], [])
            errors.append(error)
            if not (text.startswith("@") or re.search("never closed|unterminated|EOF", error.msg)):
                break
    return 1, errors[0]


class Shell:
    """What get_ipython() returns: magics that wrap Python run it, and shell lines do nothing."""

    def __init__(self, namespace: dict[str, object]) -> None:
        self._namespace = namespace

    def run_line_magic(self, name: str, line: str) -> object:
        if name == "pylab":
            exec("from pylab import *; import numpy, matplotlib", self._namespace)
        if name not in ("time", "prun"):
            return None
        is_expression = isinstance(ast.parse(line).body[-1], ast.Expr) and ";" not in line
        return eval(compile(line, "<magic>", "eval" if is_expression else "exec"), self._namespace)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in MAGICS_THAT_RUN_CODE:
            exec(body, self._namespace)
        elif name in ("writefile", "file"):
            *options, path = line.split()
            with open(path, "a" if options else "w", encoding="utf-8") as file:
                file.write(body)

    def __getattr__(self, name: str) -> object:
        return lambda *args, **kwargs: None
