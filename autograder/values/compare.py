"""Finds the first difference between two values as a tutor would: type, then shape, then values."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..words import counted
from .adapters import DifferenceKind, Tolerance, adapter_for, describe


class Difference(NamedTuple):
    kind: DifferenceKind
    label: str
    got: Any
    expected: Any
    wrong: Any = None  # for numbers: a mask of the entries that differ

    def __str__(self) -> str:
        label, got, expected = self.label, self.got, self.expected
        if self.kind == "type":
            return f"{label} is {_noun(got)}, but should be {_noun(expected)}."
        if self.kind == "length":
            return f"{label} has {counted(len(got), 'item')}, but should have {len(expected)}."
        if self.kind == "shape":
            return f"{label} has shape {np.shape(got)}, but should have shape {np.shape(expected)}."
        if self.wrong is None:
            return f"{label} is {describe(got)}, but should be {describe(expected)}."
        index = tuple(int(i) for i in np.argwhere(self.wrong)[0])
        ours, theirs = _tell_apart(np.asarray(got)[index], np.asarray(expected)[index])
        if not index:
            return f"{label} is {ours}, but should be {theirs}."
        place = list(index)
        return f"The shape is right, but {label} has {ours} at {place} and should have {theirs}."


def difference(
    got: Any,
    expected: Any,
    tolerance: Tolerance,
    label: str = "the result",
    parts: Sequence[str] = (),
) -> Difference | None:
    """`parts` names the items of a tuple."""
    leaves = []
    for pair in _line_up(got, expected, label, parts):
        if pair.kind != "values":
            return pair
        leaves.append(pair)
    for pair in leaves:
        right = adapter_for(pair.expected).matches(pair.got, pair.expected, tolerance)
        if right is False:
            return pair
        if right is not True and not right.all():
            return pair._replace(wrong=~right)
    return None


def fingerprint(value: Any) -> str:
    """Equal for values that agree to about ten digits."""
    return hashlib.sha256(repr(_rounded(value)).encode()).hexdigest()[:16]


def _line_up(got: Any, expected: Any, label: str, parts: Sequence[str]) -> Iterator[Difference]:
    """Yield the pairs of leaves to compare, or the place where the two structures part."""
    adapter = adapter_for(expected)
    misfit, wanted = adapter.misfit(got, expected), adapter.items(expected)
    if misfit or wanted is None:
        yield Difference(misfit or "values", label, got, expected)
        return
    found = adapter.items(got) or {}
    if found.keys() != wanted.keys():
        yield Difference("values", f"the set of keys of {label}", set(found), set(wanted))
        return
    names = dict(enumerate(parts))
    for index, item in wanted.items():
        yield from _line_up(found[index], item, names.get(index) or f"{label}[{index!r}]", ())


def _noun(value: Any) -> str:
    return adapter_for(value).noun(value)


def _rounded(value: Any) -> Any:
    return adapter_for(value).rounded(value, _rounded)


def _tell_apart(got: Any, expected: Any) -> tuple[str, str]:
    """Both numbers, with no more digits than it takes to see that they differ."""
    got, expected = np.asarray(got).item(), np.asarray(expected).item()
    if isinstance(got, bool):
        return str(got), str(expected)
    spellings = [(f"{got:.{digits}g}", f"{expected:.{digits}g}") for digits in (4, 8, 12, 17)]
    return next((pair for pair in spellings if pair[0] != pair[1]), spellings[-1])
