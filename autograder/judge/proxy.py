"""What a check is handed in place of the student's function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import wire
from ..errors import Failure
from .assignment import Assignment, Exercise
from .call import Call


class UnsupportedValue(TypeError):
    """A check passed an argument that cannot travel."""


@dataclass
class CheckRun:
    """One check's conversation with one submission."""

    assignment: Assignment
    ask: Callable[[bytes], bytes]
    failed: set[str]
    calls: list[Call] = field(default_factory=list)
    remark: str = ""

    def call(self, exercise: Exercise, request: wire.Request) -> Call:
        line = wire.encode_record(request)
        if b'{"opaque":' in line:
            kind = line.partition(b'{"opaque":"')[2].partition(b'"')[0].decode()
            raise UnsupportedValue(f"{kind} is an unsupported type, and cannot be sent to student code")
        self.calls.append(Call(exercise, self.assignment.tolerance, line, self.ask(line), self.assignment.reference))
        return self.calls[-1].finished()


class Proxy:
    def __init__(self, run: CheckRun, exercise: Exercise) -> None:
        self._run, self._exercise = run, exercise

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Call the student's code, and return what it returned."""
        return self._ask("call", args, kwargs).got

    def agrees_on(self, *args: Any, **kwargs: Any) -> Call:
        """Fail unless the student's code returns what the reference does."""
        return self._ask("call", args, kwargs).agrees()

    def defaults(self) -> dict[str, str]:
        """The parameters whose default is another of the student's exercises, with that exercise's name."""
        try:
            found = self._ask("defaults", (), {}).got
        except Failure:
            return {}
        return found if isinstance(found, dict) else {}

    @property
    def failed(self) -> bool:
        """Whether this exercise has failed a check so far. With it, a check can avoid charging twice."""
        return self._exercise.name in self._run.failed

    def remark(self, text: str) -> None:
        """Tell the student something, although the check passes."""
        self._run.remark = text

    def _ask(self, action: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        sent = [_by_name(value) for value in args], {key: _by_name(value) for key, value in kwargs.items()}
        return self._run.call(self._exercise, wire.Request(action, self._exercise.name, *sent))


def _by_name(value: Any) -> Any:
    """A function travels as its name, so only NumPy's and the student's own can. The reference never does."""
    if isinstance(value, Proxy):
        return wire.Named(value._exercise.name)
    if (name := getattr(value, "__name__", None)) and vars(np).get(name) is value:
        return wire.Named(f"numpy.{name}")
    return value
