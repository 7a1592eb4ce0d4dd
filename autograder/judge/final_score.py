"""Works out the final score from the checks, a person's marks and lateness, afresh each time."""

from dataclasses import dataclass, field, replace

from ..assignment.model import Assignment
from .result import ExerciseResult, Lateness, Result, WrittenAnswer, total


@dataclass
class Marks:
    """What a person entered for one student."""

    scores: dict[str, float] = field(
        default_factory=dict
    )  # by written question, or by half of an exercise
    comments: dict[str, str] = field(
        default_factory=dict
    )  # likewise; "" is for the whole submission
    extra_credit: float = 0
    override: float | None = None  # the final score, out of all the points
    extension_days: float = 0

    def overlaid(self, other: "Marks") -> "Marks":
        return Marks(
            self.scores | other.scores,
            self.comments | other.comments,
            self.extra_credit + other.extra_credit,
            self.override if other.override is None else other.override,
            other.extension_days or self.extension_days,
        )


def settle(assignment: Assignment, result: Result, marks: Marks, late: Lateness | None) -> Result:
    """An unmarked answer is pending: it counts in neither the score nor the maximum."""
    texts = {answer.name: answer.text for answer in result.written}
    written = [
        WrittenAnswer(q.name, q.points, texts.get(q.name, ""), marks.scores.get(q.name))
        for q in assignment.questions
    ]
    exercises = [replace(exercise, score=_marked(exercise, marks)) for exercise in result.exercises]
    pending = total([answer.max_score for answer in written if answer.score is None])
    score = None
    if marks.override is not None:
        score, pending = marks.override, 0
    elif result.status in ("graded", "not_started"):
        earned = (
            sum(exercise.score for exercise in exercises)
            + sum(answer.score or 0 for answer in written)
            + marks.extra_credit
        )
        late = late and replace(late, points=round(earned * late.percent / 100, 2))
        score = total([earned, -late.points if late else 0])
    return replace(
        result,
        score=score,
        max_score=total([assignment.points, -pending]),
        pending=pending if result.status == "graded" else 0,
        exercises=exercises,
        written=written if result.written else [],
        late=late,
        comments=marks.comments,
        overridden=marks.override is not None,
    )


def half_of(exercise: str, public: bool) -> str:
    """The name of an exercise's public or hidden checks, which nbgrader scores as one cell each."""
    return f"{exercise}-{'public' if public else 'hidden'}"


def half_scores(exercise: ExerciseResult) -> dict[str, float]:
    return {
        half_of(exercise.name, public): total(
            [check.score for check in exercise.checks if check.public == public]
        )
        for public in (True, False)
    }


def _marked(exercise: ExerciseResult, marks: Marks) -> float:
    return total([marks.scores.get(half, score) for half, score in half_scores(exercise).items()])
