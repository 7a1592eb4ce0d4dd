"""What a check is handed in place of the student's work. docs/authoring.md describes each method."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from .. import wire
from ..errors import Failure
from .assignment import Assignment, Exercise, Tolerance
from .call import Call, refuse_unsupported
from .compare import difference


@dataclass
class CheckRun:
    """One check's conversation with one submission."""

    assignment: Assignment
    name: str
    ask: Callable[[bytes], bytes]
    failed: set[str]
    calls: list[Call] = field(default_factory=list)
    remark: str = ""


@dataclass
class Proxy:
    """An exercise, or an attribute of an object that one made."""

    _run: CheckRun
    _exercise: Exercise
    _tolerance: Tolerance
    _handle: str = ""
    _attribute: str = ""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._exercise.kind != "class" or self._handle:
            return self._ask("call", args, kwargs).finished().got
        maker = replace(self, _handle=f"{self._run.name}#{len(self._run.calls)}")
        maker._ask("make", args, kwargs).finished()
        return Handle(maker)

    def agrees_on(self, *args: Any, **kwargs: Any) -> Call:
        return self._ask("call", args, kwargs).agrees()

    def raises(self, kind: type[BaseException], /, *args: Any, **kwargs: Any) -> None:
        call = self._ask("call", args, kwargs)
        outcome = call.outcome
        if outcome.kind == "raised" and isinstance(outcome.value, list) and kind.__name__ in map(str, outcome.value):
            return
        if outcome.kind == "raised":
            raise Failure("raised", f"It should raise {kind.__name__}, but raised {outcome.error}", call)
        raise Failure("claim", f"It should raise {kind.__name__}, but returned a result.", call.finished())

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
            raise Failure("claim", found, self._run.calls[-1] if self._run.calls else None)

    def defaults(self) -> dict[str, str]:
        found = self._ask("defaults", (), {}).got
        return found if isinstance(found, dict) else {}

    @property
    def failed(self) -> bool:
        return self._exercise.name in self._run.failed

    def remark(self, text: str) -> None:
        self._run.remark = text

    def _ask(self, action: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        run = self._run
        # An object has a history, so the step is part of the question.
        about = [self._handle, self._attribute, len(run.calls)] if self._handle else []
        sent = [_by_name(value) for value in args], {key: _by_name(value) for key, value in kwargs.items()}
        request = wire.encode_record(wire.Request(action, self._exercise.name, *sent, about))
        refuse_unsupported(request, "an argument")
        run.calls.append(Call(self._exercise, self._tolerance, request, run.ask(request), run.assignment.reference))
        return run.calls[-1]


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
    """A function travels as its name, so only NumPy's and the student's own can. The reference never does."""
    if isinstance(value, Handle):
        return wire.Named(value._maker._handle)
    if isinstance(value, Proxy):
        return wire.Named(value._exercise.name)
    if (name := getattr(value, "__name__", None)) and vars(np).get(name) is value:
        return wire.Named(f"numpy.{name}")
    return value


def _with_attributes(value: Any) -> Any:
    if isinstance(value, dict):
        return SimpleNamespace(**{key: _with_attributes(item) for key, item in value.items()})
    return [_with_attributes(item) for item in value] if isinstance(value, list) else value
