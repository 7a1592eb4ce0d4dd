"""Functions that a check passes in. They stay with the judge, and the student's code calls back."""

import ast
import copy
import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

from ..assignment.checks_file import is_in
from ..assignment.model import Assignment
from ..sandbox import messages, tracebacks
from ..sandbox.messages import Outcome
from ..values import wire
from ..values.adapter import Callback, Named

MAX_SHOWN = 80
Functions = dict[str, Callable[..., Any]]  # by key


def by_name(value: Any, assignment: Assignment) -> Named | None:
    """What a library or a handed-out module defines needs no calling back: the child imports it."""
    name = getattr(value, "__name__", None)
    for module in (
        (str(getattr(value, "__module__", "")), "numpy", "torch") if isinstance(name, str) else ()
    ):
        if getattr(sys.modules.get(module), str(name), None) is value and module != "__main__":
            top = module.partition(".")[0]
            if assignment.files.keys() & {top, f"{top}.py"} or not is_in(assignment.folder, top):
                return Named(f"{module}:{name}", (), f"{_short(module)}{name}")
    return None


def register(functions: Functions, label: str, function: Callable[..., Any]) -> Callback:
    key = next(
        (key for key, known in functions.items() if known is function), f"{label}/{len(functions)}"
    )
    functions[key] = function
    code = getattr(function, "__code__", None)
    return Callback(key, _spelling(code) if code else f"<a {type(function).__name__}>")


def answer(functions: Functions, libraries: frozenset[str], line: bytes) -> bytes:
    """What the function raises is raised in the student's code, as if they had called it there."""
    try:
        key, args, kwargs = wire.decode(line, libraries)
        return messages.encode(Outcome("returned", functions[key](*args, **kwargs)))
    except Exception as error:
        return messages.encode(Outcome("raised", tracebacks.classes(error), str(error)[:300]))


def twin(function: Callable[..., Any]) -> Callable[..., Any]:
    """With its own copy of what it counts in, so that the reference's calls go uncounted."""
    if not isinstance(function, FunctionType):
        return copy.deepcopy(function)
    cells = tuple(CellType(_copied(cell)) for cell in function.__closure__ or ())
    made = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, cells)
    made.__kwdefaults__ = function.__kwdefaults__
    return made


def _copied(cell: CellType) -> Any:
    with suppress(ValueError):  # an empty cell
        held = cell.cell_contents
        return copy.copy(held) if isinstance(held, (list, dict, set)) else held
    return None


def _short(module: str) -> str:
    return {"builtins": "", "numpy": "np."}.get(module, f"{module.partition('.')[0]}.")


@lru_cache(maxsize=256)
def _spelling(code: CodeType) -> str:
    """A lambda as it was written, if it is the only one that starts on its line with its names."""
    if code.co_name != "<lambda>":
        return f"<the function {code.co_name}>"
    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    found = {
        ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Lambda)
        and node.lineno == code.co_firstlineno
        and _is_compiled_as(node, code)
    }
    return found.pop()[:MAX_SHOWN] if len(found) == 1 else "<a function>"


def _is_compiled_as(node: ast.Lambda, code: CodeType) -> bool:
    compiled = compile(ast.Expression(node), "", "eval").co_consts
    own = next(each for each in compiled if isinstance(each, CodeType))
    names = [{*each.co_names, *each.co_freevars} for each in (own, code)]
    is_alike = own.co_code == code.co_code or bool(code.co_freevars)
    return is_alike and names[0] == names[1] and own.co_consts == code.co_consts
