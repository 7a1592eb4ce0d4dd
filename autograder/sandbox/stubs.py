"""Tells an untouched stub from an attempt, by what it does and not by its comments or layout."""

from collections.abc import Iterable
from functools import cache
from types import CodeType, FunctionType
from typing import Any

BLANK = "...  # your code here"
_EMPTY_BODIES = ("...", "pass", "return", "raise NotImplementedError", "raise NotImplementedError('')")
Fingerprints = frozenset[tuple[Any, ...]]


@cache
def fingerprints(*stubs: str) -> Fingerprints:
    """The marks of the assignment's own stubs, and of any function that does nothing."""
    bodies = (*_EMPTY_BODIES, "raise NotImplementedError()", "")
    empty = [f"def f():\n 'doc'\n {body}" for body in bodies] + [f"def f(): {body}" for body in bodies[:-1]]
    other_tools = [stub.replace(f"  {BLANK}", "  raise NotImplementedError()") for stub in stubs]
    modules = [compile(source, "<stub>", "exec") for source in (*empty, *stubs, *other_tools)]
    return frozenset(_fingerprint(code) for module in modules for code in nested_code(module))


def is_stub(value: object, known: Fingerprints) -> bool:
    if isinstance(value, type):
        methods = [member for member in vars(value).values() if isinstance(member, FunctionType)]
        return bool(methods) and all(is_stub(method, known) for method in methods)
    return value is ... or (isinstance(value, FunctionType) and _fingerprint(value.__code__) in known)


def nested_code(code: CodeType) -> Iterable[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def _fingerprint(code: CodeType) -> tuple[Any, ...]:
    # Constant 0 is the docstring or None. Text elsewhere is an answer, unless it is an error's message.
    raises = "NotImplementedError" in code.co_names
    constants = [c for c in code.co_consts[1:] if not isinstance(c, CodeType) and not raises]
    return code.co_code, code.co_names, repr(constants)
