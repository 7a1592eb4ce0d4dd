"""Which of a submission's statements an answer rests on, and what they take from libraries.

It reads the source, and runs nothing.
"""

import ast
import builtins
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ..sandbox.messages import CodeCell
from .parsing import DEFINITIONS, Statement, parsed

MAX_STEPS = 500_000
MAX_ALIASES = 8  # in a chain, since one may lead back to itself
_WRITEFILE = re.compile(r"%%(?:write)?file +(?:-a +)?(?:\./)?(\S+\.py) *\n")
_SURE_TO_BIND = (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)
_MAY_BE_CALLED = (ast.Lambda, ast.Name, ast.Attribute, ast.Call, ast.IfExp, ast.Subscript)


class TooTangled(Exception):
    """Following it would take the judge too long."""


class Placed(NamedTuple):
    statement: Statement
    place: str  # "cell 7", or a module's path


class Use(NamedTuple):
    """A statement that an answer rests on, and the outside names on each of its lines."""

    placed: Placed
    # Several readings where a `*` import leaves doubt. A built-in is "builtins.sorted".
    outside: list[tuple[int, list[str]]]


class _Visit(NamedTuple):
    module: str  # empty for the notebook
    number: int  # of a statement in it
    wanted: str  # the name that led there


class Code:
    """A notebook, and the student's modules that it may import."""

    def __init__(
        self, cells: list[CodeCell], modules: Mapping[str, str], given: Collection[str]
    ) -> None:
        """`given` has the text of each statement of the author's, which no rule applies to."""
        written = {
            m[1]: cell.source[m.end() :] for cell in cells if (m := _WRITEFILE.match(cell.source))
        }
        self._modules, self._given, self._steps = {**modules, **written}, given, 0
        self._scopes: dict[str, list[Placed]] = {}  # by module; empty if it is not the student's
        self._touching: dict[tuple[str, str], list[int]] = {}  # by module and name
        self._packages: dict[str, str] = {}
        self._add("", [Placed(each, cell.label) for cell in cells for each in parsed(cell.source)])

    def behind(
        self, name: str, is_callable: bool, reported: str, others: Collection[str]
    ) -> list[Use]:
        """Short of given cells and the `others`. The child may add a statement, and drop none."""
        notebook, uses, seen = self._scope(""), [], set()
        roots = list(self._bindings("", name, len(notebook), is_callable))
        ran = [
            i for i in self._touching.get(("", name), ()) if notebook[i].statement.text == reported
        ]
        waiting = [_Visit("", index, name) for index in (*ran[-1:], *roots)]
        while waiting:
            visit = waiting.pop()
            placed = self._scope(visit.module)[visit.number]
            if visit not in seen and placed.statement.text not in self._given:
                seen.add(visit)
                further, outside = self._follow(visit, () if visit.module else others)
                waiting += further
                uses.append(Use(placed, outside))
        return uses

    def _follow(
        self, visit: _Visit, others: Collection[str]
    ) -> tuple[list[_Visit], list[tuple[int, list[str]]]]:
        module, index, wanted = visit
        statement = self._scope(module)[index].statement
        further, outside = [], []
        # Where it only imports what is wanted, that is all that it takes.
        imported = (
            [(statement.node.lineno, wanted)]
            if wanted in statement.aliases and not isinstance(statement.node, DEFINITIONS)
            else []
        )
        for line, chain in [*statement.chains, *imported]:
            root = chain.partition(".")[0]
            if root in others and root != wanted:
                continue
            if root in statement.names.used:
                further += [
                    _Visit(module, i, root) for i in self._bindings_for(module, index, root)
                ]
            for readings in self._readings(module, index, chain, MAX_ALIASES):
                own = [found for whole in readings for found in self._in_own_module(whole)]
                further += own
                if not own and not any(self._scope(whole.partition(".")[0]) for whole in readings):
                    outside.append((line, readings))
        return further, outside

    def _readings(self, module: str, index: int, chain: str, depth: int) -> list[list[str]]:
        """The whole names that a chain may stand for: "numpy.linalg.solve" for "la.solve"."""
        self._step()
        if chain.startswith(":"):
            return [[_absolute(chain[1:], self._packages.get(module, ""))]]
        root, dot, rest = chain.partition(".")
        scope = self._scope(module)
        is_global = root in scope[index].statement.names.used
        places = self._bindings_for(module, index, root) if is_global else []
        aliases = [
            (i, alias)
            for i in (index, *places)
            for alias in scope[i].statement.aliases.get(root, ())
        ]
        if places or not is_global:
            return [
                reading
                for i, alias in dict.fromkeys(aliases if depth else ())
                for reading in self._readings(module, i, f"{alias}{dot}{rest}", depth - 1)
            ][:MAX_ALIASES]
        if hasattr(builtins, root):
            return [[f"builtins.{chain}"]]
        starred = self._touching.get((module, "*"), [])[-MAX_ALIASES:]
        stars = [alias[1:-1] for i in starred for alias in scope[i].statement.aliases.get("*", ())]
        return (
            [[_absolute(f"{star}{chain}", self._packages.get(module, "")) for star in stars]]
            if stars
            else []
        )

    def _bindings_for(self, module: str, index: int, name: str) -> list[int]:
        """A function reads a name when it is called, and any other statement at once."""
        scope = self._scope(module)
        at_once = not isinstance(scope[index].statement.node, DEFINITIONS)
        above = list(self._bindings(module, name, index, False)) if at_once else []
        return above or list(self._bindings(module, name, len(scope), False))

    def _bindings(self, module: str, name: str, before: int, is_callable: bool) -> Iterator[int]:
        """The last statement that is sure to define it, and any later that may change it."""
        scope = self._scope(module)
        touching = self._touching.get((module, name), [])
        for place in reversed(range(bisect_left(touching, before))):
            self._step()
            index = touching[place]
            statement = scope[index].statement
            node = statement.node
            if name not in statement.names.bound:
                if not is_callable and name in statement.changes:
                    yield index
            elif not (
                is_callable
                and isinstance(node, ast.Assign)
                and not isinstance(node.value, _MAY_BE_CALLED)
            ):
                yield index
                if isinstance(node, _SURE_TO_BIND):
                    return

    def _in_own_module(self, whole: str) -> list[_Visit]:
        parts = whole.split(".", MAX_ALIASES)
        for cut in reversed(range(1, len(parts))):
            module, name = ".".join(parts[:cut]), parts[cut]
            if scope := self._scope(module):
                return [
                    _Visit(module, i, name) for i in self._bindings(module, name, len(scope), False)
                ]
        return []

    def _scope(self, module: str) -> list[Placed]:
        if module not in self._scopes:
            base = module.replace(".", "/")
            self._scopes[module] = []
            path = f"{base}/__init__.py" if f"{base}/__init__.py" in self._modules else f"{base}.py"
            if (text := self._modules.get(path)) is not None:
                self._packages[module] = path.rpartition("/")[0].replace("/", ".")
                self._add(module, [Placed(each, path) for each in parsed(f"{text}\npass")])
        return self._scopes[module]

    def _add(self, module: str, scope: list[Placed]) -> None:
        self._scopes[module] = scope
        for index, (statement, _) in enumerate(scope):
            used, bound = statement.names
            for name in bound if isinstance(statement.node, DEFINITIONS) else bound | used:
                self._touching.setdefault((module, name), []).append(index)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooTangled


def _absolute(name: str, package: str) -> str:
    level = len(name) - len(name.lstrip("."))
    above = package.split(".")[: len(package.split(".")) - level + 1] if level and package else []
    return ".".join([*above, name[level:]])
