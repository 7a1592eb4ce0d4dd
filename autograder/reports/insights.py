"""What a class's results say: what to reteach, and who needs a look."""

import re
from dataclasses import dataclass, field

from ..judge.result import ExerciseResult, Result


@dataclass
class Group:
    """Wrong answers to one exercise that share a mistake or, if it has no name, their behaviour."""

    example: ExerciseResult
    students: list[str] = field(default_factory=list)


def groups(results: list[Result], named: bool) -> list[Group]:
    found: dict[tuple[str, str], Group] = {}
    for result in results:
        for exercise in result.exercises:
            key = exercise.mistake if named else exercise.behaviour
            if key and key != "earlier_exercise":
                found.setdefault((exercise.name, key), Group(exercise)).students.append(result.student)
    return sorted(found.values(), key=lambda group: -len(group.students))


def pass_rates(results: list[Result]) -> list[tuple[str, str, bool, float]]:
    """Exercise, check, whether it is public, and the share of graded submissions that passed."""
    graded = [result for result in results if result.status == "graded"]
    passes: dict[tuple[str, str, bool], int] = {}
    for exercise in (exercise for result in graded for exercise in result.exercises):
        for check in exercise.checks:
            key = exercise.name, check.title, check.public
            passes[key] = passes.get(key, 0) + check.passed
    return [(*key, count / len(graded)) for key, count in passes.items()]


def concerns(result: Result) -> list[tuple[str, str]]:
    """Why the instructor should look at this submission: a kind, and the detail."""
    found = []
    if result.status != "graded" or result.reason:
        earlier = [record.name for record in result.files if record.fate == "superseded" and result.score is None]
        detail = result.reason + f" An earlier attempt has {', '.join(earlier[:3])}." * bool(earlier)
        found.append(("another assignment?" if result.status == "graded" else result.status.replace("_", " "), detail))
    troubles = [(note.problem, note.where) for note in result.notes]
    for exercise in result.exercises:
        if exercise.feedback:
            troubles += [(exercise.stopped, exercise.name), (exercise.feedback.difference, exercise.name)]
            if not exercise.feedback.public and not any(check.passed for check in exercise.checks if not check.public):
                found.append(("passes only the public inputs", exercise.name))
            elif not exercise.feedback.public:
                found.append(("fails only hidden checks", exercise.name))
    for kind, pattern in _TROUBLES.items():
        if places := dict.fromkeys(where for text, where in troubles if pattern.search(text)):
            found.append((kind, "; ".join(list(places)[:3])))
    if result.score != result.max_score and (missing := [t for t, _ in troubles if "ModuleNotFoundError" in t]):
        found.append(("needs a missing package", missing[0]))
    if result.rivals:
        found.append(("several notebooks", f"Graded {result.file}, and not {', '.join(result.rivals[:5])}."))
    return found


_TROUBLES = {
    "timed out": re.compile("too long|^timeout"),
    "crashed or ran out of memory": re.compile("too much memory|Python itself stop|^memory|^crashed"),
    "blocked by the sandbox": re.compile("PermissionError|Operation not permitted|gaierror|URLError|^blocked"),
}
