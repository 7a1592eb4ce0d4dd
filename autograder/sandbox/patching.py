"""Replaces something for the length of a call, and puts it back."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CellType, FunctionType
from typing import Any

import numpy as np
from numpy import errstate


@contextmanager
def patched(owner: object, **stand_ins: Any) -> Iterator[None]:
    originals = {name: getattr(owner, name) for name in stand_ins}
    for name, stand_in in stand_ins.items():
        setattr(owner, name, stand_in)
    try:
        yield
    finally:
        for name, original in originals.items():
            setattr(owner, name, original)


@contextmanager
def faults_unsilenced(namespace: dict[str, Any]) -> Iterator[None]:
    """Silencing an overflow does not prevent it. A library that does so knows why, and may."""

    def muffled(real: Callable[..., Any]) -> Callable[..., Any]:
        def stand_in(*args: Any, **modes: Any) -> Any:
            return real() if sys._getframe(1).f_globals is namespace else real(*args, **modes)

        return stand_in

    decorators = [(cell, cell.cell_contents) for cell in _errstate_decorators(namespace)]
    for cell, _ in decorators:
        cell.cell_contents = errstate()
    try:
        with patched(np, errstate=muffled(np.errstate), seterr=muffled(np.seterr)):
            yield
    finally:
        for cell, original in decorators:
            cell.cell_contents = original


def _errstate_decorators(namespace: dict[str, Any]) -> Iterator[CellType]:
    """`@np.errstate(...)` took effect when its def ran, and lives on in the wrapper's closure."""
    for function in list(namespace.values()):
        if type(function) is FunctionType and function.__closure__:
            inner = getattr(function, "__wrapped__", None)
            if getattr(inner, "__globals__", None) is namespace:
                for cell in function.__closure__:
                    if cell != CellType() and isinstance(cell.cell_contents, errstate):
                        yield cell
