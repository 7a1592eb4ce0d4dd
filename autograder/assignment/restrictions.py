"""Rules about how an answer is written: no loops, only some packages, not these functions."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..sandbox.messages import CodeCell
from ..sandbox.tracebacks import quote
from .model import Assignment, Exercise
from .parsing import MAX_PARSED, UNREAD, parsed
from .reach import Code, TooTangled, Use

_LOOPS = (
    ast.For,
    ast.AsyncFor,
    ast.While,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)
_LOOPS_IN_DISGUISE = (
    *("builtins.map", "builtins.filter", "functools.reduce"),
    *("numpy.vectorize", "numpy.frompyfunc", "numpy.apply_along_axis"),
)
_ONLY_SHOW_THINGS = {"IPython", "matplotlib", "mpl_toolkits", "pylab", "selfcheck"}
_ALWAYS_FREE = {*sys.stdlib_module_names, "__main__", *_ONLY_SHOW_THINGS}
_HIDE_AN_IMPORT = ("builtins.__import__", "importlib.import_module")
_HIDE_ANYTHING = ("builtins.eval", "builtins.exec")
_IF_THEIR_OWN = " (a module of your own is fine, if you hand it in too)"
_TOO_MUCH = "more code than can be read"
_PLAIN_IMPORT = re.compile(
    r" *(?:import (\w+)[\w.]*(?: as \w+)?|from (\w+)[\w.]* import (?!.*(import|\*))[\w ,]+) *"
)
_TITLES = {"numpy": "NumPy", "scipy": "SciPy", "torch": "PyTorch", "matplotlib": "Matplotlib"}


class Breach(NamedTuple):
    what: str  # "a loop", or the name that was used; empty if something was not used
    rule: str
    where: str

    def __str__(self) -> str:
        if not self.what:
            return f"The rule is: {self.rule}. Nothing in this answer does so."
        return f"It uses {self.what}, and the rule is: {self.rule}. See {self.where}"


def rules_of(exercise: Exercise) -> list[str]:
    """In words, for the stub."""
    rules = [_no_loops()] if exercise.no_loops else []
    rules += [_only(exercise.only)] if exercise.only is not None else []
    rules += map(_always, exercise.must_use.values())
    return rules + [_never(spelling) for spelling in exercise.forbid.values()]


def breaches(
    assignment: Assignment,
    cells: list[CodeCell],
    modules: Mapping[str, str],
    reported: Mapping[str, str],
) -> dict[str, Breach]:
    """The first of each exercise. `reported` has the statements that defined them as it ran."""
    ruled = [exercise for exercise in assignment.exercises.values() if rules_of(exercise)]
    texts = [*(cell.source for cell in cells), *modules.values()]
    ruled = [exercise for exercise in ruled if _could_be_broken(exercise, texts)]
    if not ruled:
        return {}
    authors = [source for _, source in assignment.handout.code] + [
        *assignment.handed_out_code.values()
    ]
    statements = (each for source in authors for each in parsed(source))
    renamed = {exercise.name for exercise in ruled if exercise.variable}
    # The line that copies an answer to its exercise's name is given, but leads to the student's.
    given = {each.text for each in statements if renamed.isdisjoint(each.names.bound)}
    code = Code(cells, modules, given)
    found = {}
    for exercise in ruled:
        is_callable, ran = exercise.kind != "variable", reported.get(exercise.name, "")
        others = assignment.exercises.keys() - {exercise.variable}
        try:
            uses = code.behind(exercise.name, is_callable, ran, others)
        except TooTangled:
            found[exercise.name] = Breach(_TOO_MUCH, rules_of(exercise)[0], "its longest helper")
            continue
        broken = (each for use in uses for each in _breaches_in(use, exercise, assignment.helpers))
        if first := next(broken, None) or next(_left_unused(exercise, uses), None):
            found[exercise.name] = first
    return found


def _left_unused(exercise: Exercise, uses: list[Use]) -> Iterator[Breach]:
    """An untouched answer rests on none of the student's statements, and breaks no rule."""
    if not exercise.must_use or len(uses) <= bool(exercise.variable):
        return
    statements = [use.placed.statement for use in uses]
    used = [
        *(name for each in statements for name in each.names.used),
        *(name for use in uses for _, readings in use.outside for name in readings),
        *(f".{p.attr}" for each in statements for p in each.parts if isinstance(p, ast.Attribute)),
    ]
    for whole, spelling in exercise.must_use.items():
        if not any(f"{name}.".startswith(f"{whole}.") for name in used):
            yield Breach("", _always(spelling), "")


def _could_be_broken(exercise: Exercise, texts: list[str]) -> bool:
    """A rule about packages alone holds if every line that imports plainly names a free one."""
    if exercise.no_loops or exercise.forbid or exercise.must_use:
        return True
    if any(len(text) > MAX_PARSED for text in texts):
        return True
    packages = set().union(*map(_imports_in, texts))
    return bool(packages.difference(_ALWAYS_FREE, exercise.only or ()))


@lru_cache(maxsize=256)
def _imports_in(text: str) -> set[str]:
    """With an empty name for any line that is not plain."""
    lines = (line for line in text.split("\n") if "import" in line or "%run" in line)
    return {
        (match[1] or match[2]) if (match := _PLAIN_IMPORT.fullmatch(line)) else "" for line in lines
    }


def _breaches_in(use: Use, exercise: Exercise, helpers: set[str]) -> Iterator[Breach]:
    statement = use.placed.statement

    def at(line: int) -> str:
        return quote(f"{use.placed.place}, line {line}", "".join(statement.lines[line - 1 : line]))

    for part in statement.parts if exercise.no_loops or exercise.forbid else ():
        if exercise.no_loops and isinstance(part, _LOOPS):
            yield Breach("a loop", _no_loops(), at(part.lineno))
        elif isinstance(part, ast.Attribute) and f".{part.attr}" in exercise.forbid:
            yield Breach(f".{part.attr}", _never(f".{part.attr}"), at(part.lineno))
    for line, readings in use.outside:
        broken = [_broken_by(name, exercise, helpers) for name in readings]
        if all(broken) and broken[0]:
            yield Breach(*broken[0], at(line))


def _broken_by(name: str, exercise: Exercise, helpers: set[str]) -> tuple[str, str] | None:
    """What to call it, and the rule."""
    package, shown = name.partition(".")[0], name.removeprefix("builtins.")
    if package == UNREAD:
        return _TOO_MUCH, rules_of(exercise)[0]
    for whole, spelling in exercise.forbid.items():
        if f"{name}.".startswith(f"{whole}."):
            return spelling, _never(spelling)
    if exercise.no_loops and name in _LOOPS_IN_DISGUISE:
        return f"{shown}, which is a loop", _no_loops()
    is_free = package in _ALWAYS_FREE or package in helpers
    if exercise.only is not None and not is_free and package not in exercise.only:
        return package, _only(exercise.only) + _IF_THEIR_OWN
    if name in _HIDE_AN_IMPORT or (
        name in _HIDE_ANYTHING and (exercise.no_loops or exercise.forbid)
    ):
        return f"{shown}, which hides what runs", rules_of(exercise)[0]
    return None


def _no_loops() -> str:
    return "no loops, comprehensions, map or vectorize"


def _only(packages: list[str]) -> str:
    names = ", ".join(_TITLES.get(package, package) for package in packages)
    return f"only {names} and the standard library" if names else "only the standard library"


def _always(spelling: str) -> str:
    return f"use {spelling}"


def _never(spelling: str) -> str:
    return f"do not use {spelling}"
