"""What a diagnosis may look at. It is all from calls that the checks made anyway, so it cannot change a score."""

from dataclasses import dataclass
from functools import cached_property

from ..errors import Failure
from ..supervisor.session import Loaded
from .assignment import Assignment, Exercise
from .call import Call
from .marking import Verdict


@dataclass
class Evidence:
    assignment: Assignment
    exercise: Exercise
    verdicts: list[Verdict]  # the public ones alone, unless only hidden checks failed
    loaded: Loaded

    @cached_property
    def first(self) -> Verdict:
        return next(verdict for verdict in self.verdicts if verdict.failure)

    @property
    def failure(self) -> Failure:
        assert self.first.failure
        return self.first.failure

    @property
    def kind(self) -> str:
        """How the first failing check failed: raised, nothing, type, length, shape, values, changed, unstable..."""
        return self.failure.kind

    @property
    def call(self) -> Call:
        """The call at which it failed."""
        call: Call = self.failure.call
        return call

    @property
    def error(self) -> str:
        """What that call raised, as in "TypeError: ...", or nothing."""
        return self.call.outcome.error

    @property
    def code(self) -> str:
        """The statement that defined the exercise."""
        return self.loaded.excerpts.get(self.exercise.name, "")

    @cached_property
    def calls(self) -> list[Call]:
        """Every call that these checks usually make, passed or failed, in order."""
        return [
            Call(self.exercise, self.assignment.tolerance, request, reply, self.assignment.reference)
            for verdict in self.verdicts
            for request, reply in zip(verdict.check.requests, verdict.replies, strict=False)
        ]
