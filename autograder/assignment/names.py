"""Which global names a cell defines and reads, found without running it. Doubt counts as a read."""

import ast
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..sandbox.scopes import Names, names_of

MAX_PARSED = 20_000  # characters; the judge is not confined, so it parses only what is small
_MAGIC_LINE = re.compile(r"(?m)^([ \t]*)[%!].*")
# These reach only the names that they spell. Others may list variables, or rerun earlier cells.
_PLAIN_MAGICS = "matplotlib|pip|conda|config|load_ext|autoreload|time|timeit|capture|writefile"
_REACHES_ANY_NAME = re.compile(
    r"\b(eval|exec|globals|locals|vars|dir|get_ipython)\(|^\s*global |__main__\b(?!['\"]:)"
    rf"|^\s*%%?(?!%|({_PLAIN_MAGICS})\b)",
    re.MULTILINE,
)
_HISTORY = re.compile(r"In|Out|_+|_(i+|i?\d+|[io]h)")


@dataclass(frozen=True)
class Binding:
    """A top-level statement that defines names."""

    names: set[str]
    uses: set[str]
    # "fixed" is a constant, or a function or class that has nowhere to keep things between calls.
    kind: Literal["import", "fixed", "computed", "remembers"]


@dataclass(frozen=True)
class CellNames:
    bindings: list[Binding]
    binds: set[str]
    uses: set[str]  # every global that it mentions
    reads: set[str]  # those of them that it may read before it has itself defined them
    changes: set[str]  # names with an attribute that it assigns to
    opaque: bool  # it may reach names without spelling them


@lru_cache(maxsize=256)
def names_in(source: str) -> CellNames:
    try:
        if len(source) > MAX_PARSED:
            raise ValueError("too long")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a student's odd escape is not for the terminal
            body = ast.parse(_MAGIC_LINE.sub(r"\1pass", source)).body
        names = list(map(names_of, body))
        reads = _reads(body, names, set(), "lambda" in source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return CellNames([], set(), _words(source), _words(source), set(), True)
    in_magics = _words(" ".join(line[0] for line in _MAGIC_LINE.finditer(source)))
    bindings = [_binding(node, own) for node, own in zip(body, names, strict=True) if own.bound]
    return CellNames(
        bindings,
        set().union(*(binding.names for binding in bindings)),
        in_magics.union(*(own.used for own in names)),
        reads | in_magics,
        set(re.findall(r"\b(\w+)\.\w+ *[-+*/]?=(?!=)", source)),
        bool(_REACHES_ANY_NAME.search(source)) or any(map(_HISTORY.fullmatch, reads | in_magics)),
    )


def reached_from(names: Iterable[str], bindings: list[Binding]) -> set[str]:
    """These names, those that their definitions use, and so on."""
    reached, size = set(names), -1
    while len(reached) > size:
        size = len(reached)
        reached = reached.union(*(b.uses for b in bindings if not reached.isdisjoint(b.names)))
    return reached


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _reads(body: list[ast.stmt], names: list[Names], defined: set[str], lazy: bool) -> set[str]:
    """A function reads when it is called, so for it nothing is sure to be the cell's own."""

    def inside(block: list[ast.stmt], *header: ast.AST) -> set[str]:
        used, bound = names_of(*header)
        return (used - defined) | _reads(block, list(map(names_of, block)), defined | bound, lazy)

    found: set[str] = set()
    for node, (used, _) in zip(body, names, strict=True):
        if isinstance(node, ast.For):
            found |= inside(node.body, node.target, node.iter) | inside(node.orelse)
        elif isinstance(node, (ast.If, ast.While)):
            found |= inside(node.body, node.test) | inside(node.orelse)
        elif isinstance(node, ast.With):
            found |= inside(node.body, *node.items)
        elif isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr)) and not lazy:
            found |= used - defined
        else:
            found |= used
        if isinstance(node, ast.Assign):
            defined = defined | names_of(*node.targets).bound
    return found


def _binding(node: ast.stmt, own: Names) -> Binding:
    uses, names = own
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return Binding(names, uses, "import")
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        if not _keeps_nothing(node):
            return Binding(names, uses, "remembers")
        return Binding(names, uses, "computed" if node.decorator_list else "fixed")
    is_constant = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    return Binding(names, uses, "fixed" if is_constant else "computed")


def _keeps_nothing(node: ast.stmt) -> bool:
    """A list as a default or in a class's body is made once, and lasts from call to call."""
    if isinstance(node, ast.ClassDef):
        return all(map(_keeps_nothing, node.body))
    if isinstance(node, ast.FunctionDef):
        values = [*node.args.defaults, *node.args.kw_defaults]
    else:
        values = [getattr(node, "value", None)]
    lasting = (ast.Constant, ast.Name, ast.Attribute, ast.UnaryOp)
    return all(value is None or isinstance(value, lasting) for value in values)
