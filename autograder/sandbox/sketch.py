"""A stand-in for Matplotlib, since building a figure takes longer than grading and nobody will see it.

It accepts drawing commands. The moment that code could tell the difference, by reading a result or by drawing
inside a graded call, the child asks to be replaced by one with the real Matplotlib. So no grade depends on it.
"""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")
_OBSERVERS = "bool len iter contains hash repr format int float index neg abs round eq ne lt le gt ge".split()  # noqa: SIM905


class Sketch:
    ask_for_the_real_one: Callable[[], NoReturn]
    in_graded_call = False

    def __call__(self, *args: object, **kwargs: object) -> "Sketch":
        if Sketch.in_graded_call:
            Sketch.ask_for_the_real_one()
        return self

    def __getattr__(self, name: str) -> "Sketch":
        if Sketch.in_graded_call or name.startswith(("_", "get", "imread")):
            Sketch.ask_for_the_real_one()
        return self

    def __exit__(self, *args: object) -> None:
        """Lets an exception through, as Matplotlib's own contexts do."""

    __getitem__ = __setitem__ = __setattr__ = __enter__ = __call__  # type: ignore[assignment, misc]


for _name in (*_OBSERVERS, *_OPERATORS, *(f"r{operator}" for operator in _OPERATORS)):
    setattr(Sketch, f"__{_name}__", lambda *args: Sketch.ask_for_the_real_one())


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: object) -> tuple[Sketch, Any]:
    """Its shape is known without drawing, and code loops over it."""
    figure = Sketch()()
    axes = np.empty((nrows, ncols), object)
    for index in np.ndindex(axes.shape):
        axes[index] = figure
    return figure, axes if not squeeze else figure if axes.size == 1 else axes.squeeze()


def _module_attribute(name: str) -> Sketch:
    if name.startswith("__") and name not in ("__all__", "__version__"):
        raise AttributeError(name)
    sketch: Sketch = getattr(Sketch(), name)
    return sketch


class _OtherParts:
    """An import finder: the rest of Matplotlib cannot be built on a stand-in."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name.partition(".")[0] in ("matplotlib", "mpl_toolkits", "pylab"):
            Sketch.ask_for_the_real_one()


def install() -> None:
    package, pyplot = ModuleType("matplotlib"), ModuleType("matplotlib.pyplot")
    for module in (package, pyplot):
        vars(module).update(__getattr__=_module_attribute, __spec__=ModuleSpec(module.__name__, None))
        sys.modules[module.__name__] = module
    vars(package).update(__path__=[], pyplot=pyplot)
    vars(pyplot).update(subplots=_subplots)
    sys.meta_path.insert(0, _OtherParts())
