"""Turns verdicts into an exercise's result. Of a hidden check, only the author's own words get through."""

from .assignment import Assignment
from .marking import Verdict
from .result import CheckResult, ExerciseResult, Feedback, total
from .session import Loaded


def exercise_results(assignment: Assignment, verdicts: list[Verdict], loaded: Loaded) -> list[ExerciseResult]:
    results = []
    for exercise in assignment.exercises.values():
        own = [verdict for verdict in verdicts if verdict.check.needs[0] == exercise.name]
        if not own:
            continue
        checks = [_check_result(verdict) for verdict in own]
        scores = total([check.score for check in checks]), total([check.max_score for check in checks])
        result = ExerciseResult(exercise.name, *scores, checks)
        if first := next((verdict for verdict in own if verdict.failure), None):
            assert first.failure
            result.started = first.failure.kind != "unstarted"
            result.feedback = _lead_message(first)
        results.append(result)
    return results


def _check_result(verdict: Verdict) -> CheckResult:
    check, passed = verdict.check, verdict.failure is None
    message = str(verdict.failure or verdict.remark) if check.public else "" if passed else check.advice
    return CheckResult(check.name, check.title, check.public, passed, check.points * passed, check.points, message)


def _lead_message(verdict: Verdict) -> Feedback:
    check, failure = verdict.check, verdict.failure
    assert failure
    if not check.public:
        return Feedback(check.title, public=False, hint=check.advice)
    feedback = Feedback(check.title, public=True, difference=str(failure), hint=check.advice)
    if failure.call and failure.kind not in ("undefined", "unstarted"):
        feedback.called, feedback.where = str(failure.call), failure.call.outcome.where
    return feedback
