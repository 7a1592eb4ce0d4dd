"""Keeps floating-point faults visible. Silencing an overflow with np.errstate does not prevent it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


@contextmanager
def unsilenced(namespace: dict[str, Any]) -> Iterator[None]:
    """For code in this namespace alone: a library that silences a fault knows why."""

    def muffled(real: Callable[..., Any]) -> Callable[..., Any]:
        def stand_in(*args: Any, **modes: Any) -> Any:
            return real() if sys._getframe(1).f_globals is namespace else real(*args, **modes)

        return stand_in

    originals = {"errstate": np.errstate, "seterr": np.seterr}
    vars(np).update({name: muffled(real) for name, real in originals.items()})  # type: ignore[arg-type]
    try:
        yield
    finally:
        vars(np).update(originals)
