"""Replaces a module's functions for a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import ModuleType
from typing import Any

import numpy as np


@contextmanager
def patched(module: ModuleType, stand_ins: dict[str, Any]) -> Iterator[None]:
    originals = {name: getattr(module, name) for name in stand_ins}
    vars(module).update(stand_ins)
    try:
        yield
    finally:
        vars(module).update(originals)


def faults_unsilenced(namespace: dict[str, Any]) -> AbstractContextManager[None]:
    """Silencing an overflow does not prevent it. For this namespace alone: a library that does so knows why."""

    def muffled(real: Callable[..., Any]) -> Callable[..., Any]:
        def stand_in(*args: Any, **modes: Any) -> Any:
            return real() if sys._getframe(1).f_globals is namespace else real(*args, **modes)

        return stand_in

    return patched(np, {"errstate": muffled(np.errstate), "seterr": muffled(np.seterr)})
