"""An assignment as the judge needs it: the same for the grader and for a student's check cell."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..runners.limits import Limits
from ..values.adapters import Tolerance
from .handout import Handout


@dataclass(frozen=True)
class Exercise:
    name: str
    kind: Literal["function", "class", "variable"]
    points: float
    parameters: list[str]
    returns: list[str]

    def parameter(self, key: str) -> str:
        """The name of an argument that is known by its position or its keyword."""
        by_position = key.isdigit() and int(key) < len(self.parameters)
        return self.parameters[int(key)] if by_position else key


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
    needs: list[str]  # the exercises that it asks for
    public: bool
    function: Callable[..., object]
    points: float = 0

    @property
    def exercise(self) -> str:
        """The one that it scores for."""
        return self.needs[0]


@dataclass
class Assignment:
    name: str
    title: str
    exercises: dict[str, Exercise]
    questions: list[Question]
    handout: Handout
    checks: list[Check]
    tolerance: Tolerance
    limits: Limits
    folder: Path  # where its checks find their files
    data: Path | None = None
    rules: dict[str, Any] = field(default_factory=dict)  # what rules.py defines

    @property
    def points(self) -> float:
        """Written questions included."""
        automatic = sum(exercise.points for exercise in self.exercises.values())
        return round(automatic + sum(question.points for question in self.questions), 6)

    def checks_for(self, exercise: str) -> list[Check]:
        return [check for check in self.checks if check.exercise == exercise]

    def checks_in_order(self) -> list[Check]:
        """Every public one comes first, so that no public output can carry a hidden input."""
        by_exercise = [check for name in self.exercises for check in self.checks_for(name)]
        return sorted(by_exercise, key=lambda check: not check.public)
