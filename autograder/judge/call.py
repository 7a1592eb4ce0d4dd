"""One call of a student's code, beside what the reference did with it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from .. import wire
from ..errors import Failure
from ..wire import Outcome
from .assignment import Exercise, Tolerance
from .compare import Difference, describe, difference

_STOPPED = {
    "undefined": "{name} is not defined.",
    "unstarted": "{name} has not been started.",
    "timeout": "It was stopped for taking too long.",
    "memory": "It was stopped for using too much memory, disk space or threads.",
    "crashed": "It made Python itself stop.",
}


@dataclass
class Call:
    exercise: Exercise
    tolerance: Tolerance
    request: bytes
    reply: bytes
    reference: Callable[[bytes], bytes]

    @cached_property
    def asked(self) -> wire.Request:
        return _known_request(self.request)

    @cached_property
    def outcome(self) -> Outcome:
        return read_outcome(self.reply)

    @cached_property
    def expected(self) -> Any:
        """What the reference returned."""
        outcome = known_outcome(self.reference(self.request))
        if outcome.kind != "returned":
            raise Failure("reference", f"The reference failed: {outcome.error}", self)
        return outcome.value

    @property
    def got(self) -> Any:
        """What the student's code returned."""
        return self.outcome.value if self.outcome.kind == "returned" else None

    @property
    def arguments(self) -> dict[str, Any]:
        """By parameter name, as they were before the call."""
        named = {self.exercise.parameter(str(i)): value for i, value in enumerate(self.asked.args)}
        return named | self.asked.kwargs

    @cached_property
    def difference(self) -> Difference | None:
        label = str(self) if self.asked.action == "read" else "the result"
        return difference(self.got, self.expected, self.tolerance, label, self.exercise.returns)

    def __str__(self) -> str:
        asked = self.asked
        name = f"{asked.name}(...).{asked.about[1]}" if asked.about and asked.about[1] else asked.name
        arguments = [f"{key}=" * (not key.isdigit()) + describe(value) for key, value in self.arguments.items()]
        if asked.action in ("read", "set"):
            return " = ".join([name, *arguments])
        return f"{name}({', '.join(arguments)})"

    def finished(self) -> "Call":
        outcome = self.outcome
        if outcome.kind == "raised":
            raise Failure("raised", f"It raised {outcome.error}", self)
        if outcome.kind != "returned":
            raise Failure(outcome.kind, _STOPPED[outcome.kind].format(name=self.exercise.name), self)
        return self

    def agrees(self) -> "Call":
        self.finished()
        refuse_unsupported(self.reference(self.request), "the reference's result")
        if self.reply == self.reference(self.request) or not self.difference:
            return self
        if self.exercise.kind == "variable" and self.difference.kind == "values":  # the expected value is the solution
            raise Failure(
                "values", f"{self.exercise.name} is {describe(self.got)}, which is not the right value.", self
            )
        if self.got is None and self.asked.action == "call":
            raise Failure("nothing", "It returned nothing (None).", self)
        raise Failure(self.difference.kind, self.difference, self)

    def keeps_arguments(self) -> "Call":
        """Fail if the call changed what it was given."""
        if self.outcome.changed:
            name = self.exercise.parameter(self.outcome.changed)
            name = f"number {int(name) + 1}" if name.isdigit() else name
            raise Failure("changed", f"The result is right, but the call changed its argument {name}.", self)
        return self

    def is_stable(self) -> "Call":
        """Fail if NumPy met an overflow, a division by zero or an invalid operation on the way."""
        if self.outcome.warning:
            problem = f"The result is right, but on the way NumPy reported: {self.outcome.warning}."
            raise Failure("unstable", problem, self)
        return self


def refuse_unsupported(line: bytes, role: str) -> None:
    """Two values that cannot travel look alike, so comparing them would pass anything."""
    if match := re.search(rb'(?<!\\)\{"opaque":"([^"]*)', line):
        raise TypeError(
            f"{role} is {match[1].decode()}, an unsupported type: use numbers, text, arrays, lists or dicts"
        )


def read_outcome(reply: bytes) -> Outcome:
    try:
        outcome = wire.decode_outcome(reply)
    except wire.WireError:
        return Outcome("crashed")
    if outcome.kind not in ("returned", "raised", *_STOPPED):
        return Outcome("crashed")
    # Only an honest child keeps its text short.
    return outcome._replace(
        error=outcome.error[:400],
        where=outcome.where[:1600],
        changed=outcome.changed[:40] if outcome.changed.isascii() else "?",
        warning=outcome.warning[:40],
    )


# The reference and the known mistakes give the same few replies for every submission.
known_outcome = lru_cache(maxsize=4096)(read_outcome)
_known_request = lru_cache(maxsize=1024)(wire.decode_request)
