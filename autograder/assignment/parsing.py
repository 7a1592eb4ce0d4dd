"""A student's cell or module as statements, each with the names that it uses and defines."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..sandbox.scopes import Names, names_of
from ..sandbox.statements import MAY_START_A_STATEMENT

MAX_PARSED = 100_000  # characters
MAX_REMEMBERED = 5000
UNREAD = "_unread"  # a package that stands for a statement too long to be read
_WRAPPING_MAGIC = re.compile(r"\A%%(time|capture|prun)\b.*")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IN_PLACE = {"append", "extend", "insert", "add", "update", "sort", "remove", "pop", "fill", "fit"}


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    lines: list[str]  # of its whole cell or module

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines[self.node.lineno - 1 : self.node.end_lineno])

    @cached_property
    def names(self) -> Names:
        return names_of(self.node)

    @cached_property
    def parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """What each of its imports, or plain assignments, makes a name stand for."""
        found: dict[str, list[str]] = {}
        for part in self.parts:
            if isinstance(part, ast.Import):
                for alias in part.names:
                    whole = alias.name if alias.asname else alias.name.partition(".")[0]
                    found.setdefault(alias.asname or whole, []).append(f":{whole}")
            elif isinstance(part, ast.ImportFrom):
                module = "." * part.level + (f"{part.module}." if part.module else "")
                for alias in part.names:
                    found.setdefault(alias.asname or alias.name, []).append(
                        f":{module}{alias.name}"
                    )
            elif isinstance(part, ast.Assign) and isinstance(target := part.targets[0], ast.Name):
                found.setdefault(target.id, []).extend(filter(None, [_chain(part.value)]))
        return found

    @cached_property
    def chains(self) -> list[tuple[int, str]]:
        """Each name that it reads, with any attributes after it, and its line."""
        inner = {id(part.value) for part in self.parts if isinstance(part, ast.Attribute)}
        found = ((part, _chain(part)) for part in self.parts if id(part) not in inner)
        return sorted((getattr(part, "lineno", 1), chain) for part, chain in found if chain)

    @cached_property
    def changes(self) -> set[str]:
        """The names that it alters without defining them, as `found.append(x)` does."""
        if isinstance(self.node, DEFINITIONS):
            return set()
        altered = [
            p
            for p in self.parts
            if isinstance(p, (ast.Subscript, ast.Attribute)) and isinstance(p.ctx, ast.Store)
        ]
        called = [
            p.value.func
            for p in self.parts
            if isinstance(p, ast.Expr) and isinstance(p.value, ast.Call)
        ]
        in_place = [f for f in called if isinstance(f, ast.Attribute) and f.attr in _IN_PLACE]
        return {_root(each) for each in (*altered, *in_place)}


def parsed(source: str) -> list[Statement]:
    """What does not parse does not run either."""
    return (_remembered if len(source) < MAX_REMEMBERED else _statements)(source)


def _statements(source: str) -> list[Statement]:
    python = _WRAPPING_MAGIC.sub("", source)
    if python.startswith("%%"):
        return []
    python = re.sub(r"(?m)^%run +(?:-\w+ +)*(\w+)(?:\.py)? *$", r"from \1 import *", python)
    python = re.sub(r"(?m)(^[ \t]*|= *)%(?:time|prun) +", r"\1", python)
    python = re.sub(r"(?m)^([ \t]*)[%!][A-Za-z].*", r"\1pass", python)
    body = _parse(python) if len(python) <= MAX_PARSED else []
    above = 0
    for piece in () if body else MAY_START_A_STATEMENT.split(python):
        nodes = _parse(piece if len(piece) <= MAX_PARSED else _outline(piece))
        body += [ast.increment_lineno(node, above) for node in nodes]
        above += piece.count("\n")
    lines = source.split("\n")
    return [Statement(node, lines) for node in body]


_remembered = lru_cache(maxsize=256)(_statements)


def _outline(statement: str) -> str:
    """The judge is not confined, so it parses nothing huge. Pasted data needs no reading."""
    name = re.match(r"(?:def |class )? *(\w*)", statement)
    is_data = not re.search(r"\b(for|while|import|def|class|lambda|eval|exec)\b", statement)
    return "" if not name else f"{name[1]} = 0" if is_data else f"import {UNREAD} as {name[1]}"


def _parse(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _chain(node: ast.AST) -> str:
    """As "np.linalg.solve", or nothing if it is not a name that is read and its attributes."""
    names = []
    match node:
        case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
            node, names = owner, [name]
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    is_read = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    return ".".join([getattr(node, "id", ""), *reversed(names)]) if is_read else ""


def _root(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return getattr(node, "id", "")
