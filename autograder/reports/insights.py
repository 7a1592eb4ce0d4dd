"""What a class's results say: what to reteach, and who needs a look."""

from dataclasses import dataclass, field

from ..judge.result import ExerciseResult, Result
from ..sandbox.messages import NoteKind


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
                group = found.setdefault((exercise.name, key), Group(exercise))
                group.students.append(result.student)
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
    if result.status == "graded" and result.reason:
        found.append(("another assignment?", result.reason))
    elif result.status != "graded":
        detail = f"{result.reason} {_earlier_attempt(result)}".strip()
        found.append((result.status.replace("_", " "), detail))
    elif not any(e.score for e in result.exercises) and _earlier_attempt(result):
        found.append(("the last attempt earns nothing", _earlier_attempt(result)))
    for exercise in result.exercises:
        if exercise.feedback and not exercise.feedback.public:
            if any(check.passed for check in exercise.checks if not check.public):
                found.append(("fails only hidden checks", exercise.name))
            else:
                found.append(("passes only the public inputs", exercise.name))
    found += _troubles(result)
    if result.rivals:
        rivals = ", ".join(result.rivals[:5])
        found.append(("several notebooks", f"Graded {result.file}, and not {rivals}."))
    return found


def _earlier_attempt(result: Result) -> str:
    names = [record.name for record in result.files if record.fate == "superseded"]
    return f"An earlier attempt has {', '.join(names[:3])}." if names else ""


def _troubles(result: Result) -> list[tuple[str, str]]:
    events = [(note.kind, note.where) for note in result.notes]
    events += [(e.stopped, e.name) for e in result.exercises if e.stopped]
    places: dict[str, list[str]] = {}
    for kind, place in dict.fromkeys(events):
        harmless = kind == "missing_package" and all(not e.feedback for e in result.exercises)
        if kind in _TROUBLES and not harmless:
            places.setdefault(_TROUBLES[kind], []).append(place)
    return [(trouble, "; ".join(found[:3])) for trouble, found in places.items()]


_TROUBLES: dict[NoteKind, str] = {
    "timeout": "timed out",
    "memory": "crashed or ran out of memory",
    "crashed": "crashed or ran out of memory",
    "blocked": "blocked by the sandbox",
    "missing_package": "needs a missing package",
}
