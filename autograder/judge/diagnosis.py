"""Names the likely mistake. It prefers silence to a wrong guess."""

from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..pictures import Picture
from ..wire import Opaque, Outcome
from . import general_rules
from .assignment import Mistake, Tolerance
from .call import known_outcome
from .compare import difference, fingerprint
from .evidence import Evidence

T = TypeVar("T")
_ONLY_A_SIDE_EFFECT = ("changed", "unstable")


class Finding(NamedTuple):
    name: str
    hint: str  # the author's words, which continue "This looks like a version that"
    detail: str = ""  # worked out from the student's answers, so it is shown for public checks only


def diagnose(seen: Evidence) -> Finding | None:
    """From the surest kind of sign to the vaguest."""
    if not seen.failure.call:
        return None
    mistakes = [mistake for mistake in seen.assignment.mistakes if mistake.exercise == seen.exercise.name]
    catalogued = {mistake.name for mistake in mistakes}
    own, general = marked(seen.assignment.rules, "rule_for", seen), marked(vars(general_rules), "rule_for", seen)
    if seen.kind in ("undefined", "unstarted", "timeout", "memory", "crashed"):
        return _by_rule(general, seen)
    # A rule that shares a mistake's name covers that mistake's whole family, and can say more.
    if family := _by_rule((rule for rule in own + general if rule.__name__ in catalogued), seen):
        return family
    ruled = {rule.__name__ for rule in own + general}
    return _by_behaviour([m for m in mistakes if m.name not in ruled], seen) or _by_rule(
        (r for r in own + general if r.__name__ not in catalogued), seen
    )


def illustrate(seen: Evidence) -> Picture | None:
    drawn = (_try(draw, seen) for draw in marked(seen.assignment.rules, "picture_for", seen))
    return next(filter(None, drawn), None)


def marked(namespace: dict[str, Any], tag: str, seen: Evidence) -> list[Any]:
    wanted = {"*", seen.exercise.name}
    tagged = (value for value in namespace.values() if isinstance(value, FunctionType))
    return [function for function in tagged if not wanted.isdisjoint(getattr(function, tag, ()))]


def _by_rule(rules: Iterable[Any], seen: Evidence) -> Finding | None:
    for rule in rules:
        if found := _try(rule, seen):
            return Finding(rule.__name__, rule.hint, found if isinstance(found, str) else "")
    return None


def _try(function: Callable[[Evidence], T], seen: Evidence) -> T | None:
    """A rule that trips over an odd answer has nothing to say about it."""
    try:
        with np.errstate(all="ignore"):
            found = function(seen)
            return found if found else None
    except Exception:
        return None


def _by_behaviour(mistakes: list[Mistake], seen: Evidence) -> Finding | None:
    """Of the mistakes that share the first failure, the one that behaves most alike on the other calls."""
    asked = [(verdict.check.name, i) for verdict in seen.verdicts for i in range(len(verdict.replies))]
    places = [place for place, call in zip(asked, seen.calls, strict=True) if call.request == seen.call.request]
    lead = next((place for place in places if place[0] == seen.first.check.name), None)
    tolerance = seen.assignment.tolerance
    likeness: dict[int, list[Mistake]] = {}
    for mistake in mistakes if lead else ():
        assert lead
        known = mistake.replies()
        theirs = known_outcome(known[lead[0]][lead[1]])
        if _alike(seen.call.outcome, theirs, tolerance) >= 1 + (seen.kind in _ONLY_A_SIDE_EFFECT):
            pairs = ((call, known[name][i]) for (name, i), call in zip(asked, seen.calls, strict=True))
            score = sum(2 if c.reply == r else _alike(c.outcome, known_outcome(r), tolerance) for c, r in pairs)
            likeness.setdefault(score, []).append(mistake)
    if not likeness or len(likeness[best := max(likeness)]) > 1:
        return None
    # Many different faults raise the same error or have the same side effect. Wrong numbers are telling, if they
    # recur: otherwise all that the two share may be one symptom.
    if best < 2 * len(asked) and (
        seen.kind in ("raised", "nothing", *_ONLY_A_SIDE_EFFECT) or not _recurs(likeness[best][0], seen)
    ):
        return None
    return Finding(likeness[best][0].name, likeness[best][0].hint)


def _recurs(mistake: Mistake, seen: Evidence) -> bool:
    """Whether the mistake gives the student's result on at least half of the calls that it gets wrong."""
    known = [mistake.replies()[verdict.check.name][i] for verdict in seen.verdicts for i in range(len(verdict.replies))]
    shared = [
        bool(_alike(call.outcome, known_outcome(reply), call.tolerance))
        for call, reply in zip(seen.calls, known, strict=True)
        if not _alike(known_outcome(reply), known_outcome(call.reference(call.request)), call.tolerance)
    ]
    return 2 * sum(shared) >= len(shared)


def _alike(ours: Outcome, theirs: Outcome, tolerance: Tolerance) -> int:
    """0 for another result, 1 for the same result, and 2 for the same side effects too."""
    if (ours.kind, ours.error) != (theirs.kind, theirs.error):
        return 0
    if isinstance(theirs.value, Opaque):
        same = theirs.value.description == (
            ours.value.description if isinstance(ours.value, Opaque) else fingerprint(ours.value)
        )
    else:
        same = not difference(ours.value, theirs.value, tolerance)
    effects = [(outcome.changed, bool(outcome.warning), outcome.printed) for outcome in (ours, theirs)]
    return same * (1 + (effects[0] == effects[1]))
