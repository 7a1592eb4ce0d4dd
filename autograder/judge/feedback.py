"""Turns verdicts into an exercise's result. Of a hidden check, only the author's own words get through."""

import re

from ..supervisor.session import Loaded
from .assignment import Assignment, Exercise
from .compare import fingerprint
from .diagnosis import Finding, diagnose, illustrate
from .evidence import Evidence
from .marking import Verdict
from .result import CheckResult, ExerciseResult, Feedback, total

_NO_CALL_WAS_MADE = ("undefined", "unstarted")


def exercise_results(assignment: Assignment, verdicts: list[Verdict], loaded: Loaded) -> list[ExerciseResult]:
    failed = {verdict.check.needs[0] for verdict in verdicts if verdict.failure}
    results = []
    for exercise in assignment.exercises.values():
        if own := [verdict for verdict in verdicts if verdict.check.needs[0] == exercise.name]:
            checks = [_check_result(verdict) for verdict in own]
            scores = total([check.score for check in checks]), total([check.max_score for check in checks])
            results.append(ExerciseResult(exercise.name, *scores, checks))
            if exercise.name in failed:
                results[-1].stopped = next(filter(None, map(_how_stopped, own)), "")
                _explain(results[-1], _evidence(assignment, exercise, own, loaded), failed)
    return results


def _check_result(verdict: Verdict) -> CheckResult:
    check, passed = verdict.check, verdict.failure is None
    message = str(verdict.failure or verdict.remark) if check.public else "" if passed else check.advice
    return CheckResult(check.name, check.title, check.public, passed, check.points * passed, check.points, message)


def _how_stopped(verdict: Verdict) -> str:
    failure = verdict.failure
    if failure and failure.kind == "raised":
        return "blocked" if failure.call.outcome.error.startswith("PermissionError") else ""
    return failure.kind if failure and failure.kind in ("timeout", "memory", "crashed") else ""


def _evidence(assignment: Assignment, exercise: Exercise, verdicts: list[Verdict], loaded: Loaded) -> Evidence:
    """Public checks alone where they suffice, so that the grader says just what the student's check cell said."""
    public = [verdict for verdict in verdicts if verdict.check.public]
    return Evidence(assignment, exercise, public if any(v.failure for v in public) else verdicts, loaded)


def _explain(result: ExerciseResult, seen: Evidence, failed: set[str]) -> None:
    check = seen.first.check
    feedback = result.feedback = Feedback(check.title, check.public, hint=check.advice)
    blockers = [failed.intersection(verdict.check.needs[1:]) for verdict in seen.verdicts if verdict.failure]
    if all(blockers) and len(blockers) < len(seen.verdicts):
        names = " and ".join(sorted(set().union(*blockers)))
        result.mistake = "earlier_exercise"
        feedback.hint = f"This looks like it fails only because of your {names}. Mend that first, then check again."
        return
    called = sorted(name for name in failed - {result.name} if seen.kind == "values" and mentions(seen.code, name))
    hint = f"calls your {' and '.join(called)}, which does not pass yet. Mend that first, then check again."
    finding = Finding("earlier_exercise", hint) if called else diagnose(seen)
    result.started = seen.kind != "unstarted" or bool(finding)
    result.code = seen.code
    if finding:
        result.mistake, feedback.hint = finding.name, _sentence(finding, check.public)
    elif result.started:
        result.behaviour = fingerprint([(call.outcome.error, call.got) for call in seen.calls])
    if check.public:
        feedback.difference = str(seen.failure)
        if seen.failure.call and seen.kind not in _NO_CALL_WAS_MADE:
            feedback.called = str(seen.call) if seen.call.asked.action != "read" else ""
            feedback.where = seen.call.outcome.where
            feedback.picture = illustrate(seen)


def mentions(code: str, exercise: str) -> bool:
    return bool(re.search(rf"(?<![.\w])(?<!def ){exercise}\(", code))


def _sentence(finding: Finding, with_detail: bool) -> str:
    return f"This looks like a version that {finding.hint} {finding.detail * with_detail}".strip()
