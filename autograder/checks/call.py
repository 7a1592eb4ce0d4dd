"""One call of a student's code, beside what the reference did with it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ..assignment.model import Exercise
from ..errors import Failure
from ..sandbox import messages
from ..sandbox.messages import Outcome, Request
from ..values.adapters import Tolerance, describe
from ..values.compare import Difference, difference

_STOPPED = {
    "undefined": "{name} is not defined.",
    "unstarted": "{name} has not been started.",
    "timeout": "It was stopped for taking too long.",
    "memory": "It was stopped for using too much memory, disk space or threads.",
    "crashed": "It made Python itself stop.",
}

# The reference and the known mistakes give the same few replies for every submission. What comes
# from this cache is shared, so its value must never reach an author's code.
known_outcome = lru_cache(maxsize=4096)(messages.read_outcome)


@dataclass
class Call:
    exercise: Exercise
    tolerance: Tolerance
    request: bytes
    reply: bytes
    ask_reference: Callable[[], bytes]
    is_usual: bool = False  # whether the reply is known to be the reference's own

    @cached_property
    def asked(self) -> Request:
        return messages.read_request(self.request)

    @cached_property
    def outcome(self) -> Outcome:
        return messages.read_outcome(self.reply)

    @cached_property
    def expected_reply(self) -> bytes:
        return self.ask_reference()

    @cached_property
    def expected(self) -> Any:
        """What the reference returned."""
        outcome = messages.read_outcome(self.expected_reply)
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
        by_position = enumerate(self.asked.args)
        named = {self.exercise.parameter(str(i)): value for i, value in by_position}
        return named | self.asked.kwargs

    @cached_property
    def difference(self) -> Difference | None:
        label = str(self) if self.asked.action == "read" else "the result"
        return difference(self.got, self.expected, self.tolerance, label, self.exercise.returns)

    def __str__(self) -> str:
        name, about = self.asked.name, self.asked.about
        if about and about[1]:
            name = f"{name}(...).{about[1]}"
        arguments = [
            describe(value) if key.isdigit() else f"{key}={describe(value)}"
            for key, value in self.arguments.items()
        ]
        if self.asked.action in ("read", "set"):
            return " = ".join([name, *arguments])
        return f"{name}({', '.join(arguments)})"

    def finished(self) -> "Call":
        kind = self._effects.kind
        if kind == "raised":
            raise Failure("raised", f"It raised {self._effects.error}", self)
        if kind != "returned":
            raise Failure(kind, _STOPPED[kind].format(name=self.exercise.name), self)
        return self

    def agrees(self) -> "Call":
        self.finished()
        refuse_unsupported(self.expected_reply, "the reference's result")
        if self.reply == self.expected_reply or not self.difference:
            return self
        if self.exercise.kind == "variable" and self.difference.kind == "values":
            # The expected value is the solution.
            problem = f"{self.exercise.name} is {describe(self.got)}, which is not the right value."
            raise Failure("values", problem, self)
        if self.got is None and self.asked.action == "call":
            raise Failure("nothing", "It returned nothing (None).", self)
        raise Failure(self.difference.kind, self.difference, self)

    def keeps_arguments(self) -> "Call":
        """Fail if the call changed what it was given."""
        if self._effects.changed:
            name = self.exercise.parameter(self._effects.changed)
            name = f"number {int(name) + 1}" if name.isdigit() else name
            problem = f"The result is right, but the call changed its argument {name}."
            raise Failure("changed", problem, self)
        return self

    def is_stable(self) -> "Call":
        """Fail if NumPy met an overflow, a division by zero or an invalid operation on the way."""
        if warning := self._effects.warning:
            problem = f"The result is right, but on the way NumPy reported: {warning}."
            raise Failure("unstable", problem, self)
        return self

    @property
    def _effects(self) -> Outcome:
        """The outcome, for when its value is of no interest and need not be decoded again."""
        return known_outcome(self.reply) if self.is_usual else self.outcome


def refuse_unsupported(line: bytes, role: str) -> None:
    """Two values that cannot travel look alike, so comparing them would pass anything."""
    if b'{"opaque":' in line and (match := re.search(rb'(?<!\\)\{"opaque":"([^"]*)', line)):
        advice = "use numbers, text, arrays, lists or dicts"
        raise TypeError(f"{role} is {match[1].decode()}, an unsupported type: {advice}")
