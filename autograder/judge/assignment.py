"""An assignment, as the judge needs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..supervisor.limits import Limits
from .handout import Handout


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-9
    absolute: float = 1e-12


@dataclass(frozen=True)
class Exercise:
    name: str
    kind: str  # function, class or variable
    points: float
    parameters: list[str]
    returns: list[str]

    def parameter(self, key: str) -> str:
        """The name of an argument that is known by its position or its keyword."""
        return self.parameters[int(key)] if key.isdigit() and int(key) < len(self.parameters) else key


@dataclass(frozen=True)
class Question:
    """A written exercise, which a person marks."""

    name: str
    points: float
    prompt: str


@dataclass
class Check:
    name: str
    title: str
    advice: str
    needs: list[str]  # the exercises that it asks for; it scores for the first
    public: bool
    function: Callable[..., object]
    points: float = 0
    # What it asks of the reference, and the replies. Knowing these, the judge can ask in one batch.
    requests: list[bytes] = field(default_factory=list)
    replies: list[bytes] = field(default_factory=list)


@dataclass
class Mistake:
    name: str
    exercise: str
    hint: str
    replies: Callable[[], dict[str, list[bytes]]]  # to each check's usual requests; worked out when first needed


@dataclass
class Assignment:
    name: str
    title: str
    exercises: dict[str, Exercise]
    questions: list[Question]
    handout: Handout
    checks: list[Check]
    reference: Callable[[bytes], bytes]  # a request, to the reference's reply
    tolerance: Tolerance
    limits: Limits
    data: Path | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    rules: dict[str, Any] = field(default_factory=dict)  # what rules.py defines

    @property
    def points(self) -> float:
        """Written questions included."""
        return round(sum(part.points for part in self.exercises.values()) + sum(q.points for q in self.questions), 6)

    @property
    def draws(self) -> bool:
        """Whether a check looks at a figure."""
        return any(request.startswith(b'["draw"') for check in self.checks for request in check.requests)

    def checks_for(self, exercise: str) -> list[Check]:
        return [check for check in self.checks if check.needs[0] == exercise]
