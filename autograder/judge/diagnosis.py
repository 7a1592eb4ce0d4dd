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
    places = [(verdict.check.name, i) for verdict in seen.verdicts for i in range(len(verdict.replies))]
    asked = [(name, call.request) for (name, _), call in zip(places, seen.calls, strict=True)]
    if (seen.first.check.name, seen.call.request) not in asked:
        return None
    lead = asked.index((seen.first.check.name, seen.call.request))
    tolerance = seen.assignment.tolerance
    suspects = []
    for mistake in mistakes:
        known = [mistake.replies()[name][i] for name, i in places]
        if _alike(seen.call.outcome, known_outcome(known[lead]), tolerance) >= 1 + (seen.kind in _ONLY_A_SIDE_EFFECT):
            pairs = zip(seen.calls, known, strict=True)
            likeness = [2 if c.reply == r else _alike(c.outcome, known_outcome(r), tolerance) for c, r in pairs]
            suspects.append((likeness, known, mistake))
    best = max((sum(likeness) for likeness, _, _ in suspects), default=0)
    suspects = [suspect for suspect in suspects if sum(suspect[0]) == best]
    if len(suspects) != 1:
        return None
    [(likeness, known, mistake)] = suspects
    if min(likeness) < 2:
        # Many faults raise the same error or have the same side effect. Wrong numbers are telling, but only if the
        # student shares at least half of those that the mistake gives.
        shared = [
            bool(alike)
            for alike, reply, call in zip(likeness, known, seen.calls, strict=True)
            if not _alike(known_outcome(reply), known_outcome(call.reference(call.request)), tolerance)
        ]
        if seen.kind in ("raised", "nothing", *_ONLY_A_SIDE_EFFECT) or 2 * sum(shared) < len(shared):
            return None
    return Finding(mistake.name, mistake.hint)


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
