"""What a check is handed in place of the student's work. docs/authoring.md describes it."""

from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..assignment.model import Exercise
from ..errors import Failure
from ..sandbox.messages import Action, Request
from ..values.adapters import Named, Tolerance
from ..values.compare import difference
from .call import Call
from .conversation import Conversation


@dataclass
class Proxy:
    """An exercise, or an attribute of an object that one made."""

    _talk: Conversation
    _exercise: Exercise
    _tolerance: Tolerance
    _handle: str = ""
    _attribute: str = ""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._exercise.kind != "class" or self._handle:
            return self._ask("call", args, kwargs).finished().got
        maker = replace(self, _handle=f"{self._talk.check}#{len(self._talk.calls)}")
        maker._ask("make", args, kwargs).finished()
        return Handle(maker)

    def agrees_on(self, *args: Any, **kwargs: Any) -> Call:
        return self._ask("call", args, kwargs).agrees()

    def raises(self, kind: type[BaseException], /, *args: Any, **kwargs: Any) -> None:
        call = self._ask("call", args, kwargs)
        outcome = call.outcome
        wanted = f"It should raise {kind.__name__}"
        if outcome.kind != "raised":
            raise Failure("claim", f"{wanted}, but returned a result.", call.finished())
        if kind.__name__ not in outcome.error_classes:
            raise Failure("raised", f"{wanted}, but raised {outcome.error}", call)

    def value(self) -> Any:
        return self._ask("read", (), {}).finished().got

    def agrees(self) -> Call:
        return self._ask("read", (), {}).agrees()

    def figure(self, *args: Any, **kwargs: Any) -> list[Any]:
        call = self._ask("draw", args, kwargs).finished()
        if not call.got:
            raise Failure("claim", "It drew nothing.", call)
        return [_with_attributes(axes) for axes in call.got]

    def within(self, relative: float = 0, absolute: float = 0) -> "Proxy":
        return replace(self, _tolerance=Tolerance(relative, absolute))

    def expect(self, got: Any, expected: Any, label: str = "the result") -> None:
        if found := difference(got, expected, self._tolerance, label):
            raise Failure("claim", found, self._talk.calls[-1] if self._talk.calls else None)

    def defaults(self) -> dict[str, str]:
        found = self._ask("defaults", (), {}).got
        return found if isinstance(found, dict) else {}

    @property
    def failed(self) -> bool:
        return self._talk.has_failed(self._exercise.name)

    def remark(self, text: str) -> None:
        self._talk.remark = text

    def _ask(self, action: Action, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        # An object has a history, so the step is part of the question.
        about = [self._handle, self._attribute, len(self._talk.calls)] if self._handle else []
        named = {key: _by_name(value) for key, value in kwargs.items()}
        request = Request(action, self._exercise.name, list(map(_by_name, args)), named, about)
        return self._talk.call(self._exercise, self._tolerance, request)


class Handle:
    """An object of the student's class. It stays in the sandbox; each attribute is a Proxy."""

    _maker: Proxy

    def __init__(self, maker: Proxy) -> None:
        vars(self)["_maker"] = maker

    def __getattr__(self, name: str) -> Proxy:
        if name.startswith("__"):
            raise AttributeError(name)
        return replace(self._maker, _attribute=name)

    def __setattr__(self, name: str, value: Any) -> None:
        replace(self._maker, _attribute=name)._ask("set", (value,), {}).finished()


def _by_name(value: Any) -> Any:
    """A function travels as its name, so only NumPy's and the student's own can."""
    if isinstance(value, Handle):
        return Named(value._maker._handle)
    if isinstance(value, Proxy):
        return Named(value._exercise.name)
    if (name := getattr(value, "__name__", None)) and vars(np).get(name) is value:
        return Named(f"numpy.{name}")
    return value


def _with_attributes(value: Any) -> Any:
    if isinstance(value, dict):
        return SimpleNamespace(**{key: _with_attributes(item) for key, item in value.items()})
    return [_with_attributes(item) for item in value] if isinstance(value, list) else value
