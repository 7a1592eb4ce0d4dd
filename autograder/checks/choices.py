"""The two checks of a multiple-choice question. Only the hidden one knows the answer."""

from typing import Any

from ..errors import Failure
from .call import Call


def chosen(call: Call, value: Any) -> set[str]:
    """Letter case, space, and a list around one choice do not matter."""
    exercise = call.exercise
    options = [str(option) for option in exercise.options]
    items = list(value) if isinstance(value, (list, tuple, set)) else [value]
    if exercise.several and isinstance(value, str) and value not in options:
        items = value.split(",")
    found = set()
    for item in items:
        text = str(item).strip()
        alike = (
            [text] if text in options else [o for o in options if o.casefold() == text.casefold()]
        )
        if len(alike) != 1:
            listed = ", ".join(map(repr, exercise.options))
            raise Failure("claim", f"{exercise.name} should be chosen from {listed}.", call)
        found.add(alike[0])
    if len(found) != 1 and not exercise.several:
        raise Failure("claim", f"{exercise.name} should be exactly one of the choices.", call)
    return found


def require_right(call: Call) -> None:
    if chosen(call, call.got) != chosen(call, call.expected):
        raise Failure("values", "That is not the right choice.", call)
