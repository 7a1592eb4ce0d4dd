"""What a check can do with an object besides calling it. Each takes the object first."""

import operator
from collections.abc import Callable
from inspect import ismethod
from itertools import islice
from typing import Any

MAX_ITEMS = 10_000  # an iterator may have no end
ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
}
COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda thing, other: operation(other, thing)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "len": len,
    "str": str,
    "repr": repr,
    "next": next,
    "abs": abs,
    "neg": operator.neg,
    "is_same": lambda thing, other: thing is other or (ismethod(thing) and thing == other),
    "isinstance": isinstance,
    "contains": operator.contains,
    "list": lambda thing: list(islice(thing, MAX_ITEMS)),
    **{name: getattr(operator, f"__{name}__") for name in ARITHMETIC | COMPARISONS},
    **{f"r{name}": _reflected(getattr(operator, f"__{name}__")) for name in ARITHMETIC},
}
