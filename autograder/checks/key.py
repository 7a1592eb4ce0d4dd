"""The answer key: what each check asks of the reference, and how it and each mistake answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..assignment.model import Assignment
from ..runners.runner import Runner
from ..values import wire


@dataclass
class Rehearsal:
    """One check's usual requests: those that it makes of a right answer."""

    requests: list[bytes]
    replies: list[bytes]  # the reference's; a handout leaves out those that are solutions

    @cached_property
    def calls_back(self) -> bool:
        """Such requests cannot be sent ahead: their functions exist only while the check runs."""
        return any(wire.has("callback", request) for request in self.requests)


@dataclass
class Mistake:
    name: str
    exercise: str
    hint: str
    # To the usual requests, by check. They are worked out when first needed.
    replies: Callable[[], dict[str, list[bytes]]]
    breach: Callable[[], str] = str  # what it uses against the rules, if anything


@dataclass
class AnswerKey:
    assignment: Assignment
    rehearsals: dict[str, Rehearsal]  # by check
    reference: Runner  # for whatever else a check asks of a wrong answer
    mistakes: list[Mistake] = field(default_factory=list)
    # A check that passed on some replies passes on the same again. None to run every check.
    passes: dict[object, Any] | None = None

    def usual_reply(self, check: str, step: int) -> bytes:
        requests, replies = self.rehearsals[check].requests, self.rehearsals[check].replies
        return replies[step] if replies else self.reference.ask([requests[: step + 1]])[0][-1]
