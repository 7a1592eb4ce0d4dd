"""Finds the first difference between two values in the order that a tutor would: type, shape, values."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..wire import Named, Opaque
from .assignment import Tolerance
from .result import counted

_NUMBERS = (bool, int, float, complex)
MAX_ENTRIES_SHOWN = 8


class Difference(NamedTuple):
    kind: str  # type, length, shape or values
    label: str
    got: Any
    expected: Any
    wrong: Any = None  # for values: a mask of the entries that differ

    def __str__(self) -> str:
        label, got, expected = self.label, self.got, self.expected
        if self.kind == "type":
            return f"{label} is {_kind(got)}, but should be {_kind(expected)}."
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
        return f"The shape is right, but {label} has {ours} at {list(index)} and should have {theirs}."


def difference(
    got: Any, expected: Any, tolerance: Tolerance, label: str = "the result", parts: Sequence[str] = ()
) -> Difference | None:
    pairs = []
    for pair in _line_up(got, expected, label, parts):
        if pair.kind != "values":
            return pair
        pairs.append(pair)
    for pair in pairs:
        if not isinstance(pair.expected, (np.ndarray, *_NUMBERS)):
            if pair.got != pair.expected:
                return pair
        elif not (right := close(pair.got, pair.expected, tolerance)).all():
            return pair._replace(wrong=~right)
    return None


def close(got: Any, expected: Any, tolerance: Tolerance) -> Any:
    """Entry by entry. Each comparison must succeed to pass, so a stray NaN fails."""
    got, expected = np.asarray(got), np.asarray(expected)
    equal = got == expected
    if equal.all():
        return equal
    with np.errstate(all="ignore"):
        got, expected = (a.astype(complex if a.dtype.kind == "c" else float) for a in (got, expected))
        near = abs(got - expected) <= tolerance.absolute + tolerance.relative * abs(expected)
        return equal | (near & np.isfinite(expected)) | (np.isnan(got) & np.isnan(expected))


def _line_up(got: Any, expected: Any, label: str, parts: Sequence[str]) -> Iterator[Difference]:
    """Yield the pairs of leaves to compare, or the place where the two structures part."""
    if isinstance(expected, (list, tuple)):
        if not isinstance(got, (list, tuple)):
            yield Difference("type", label, got, expected)
        elif len(got) != len(expected):
            yield Difference("length", label, got, expected)
        else:
            for i, pair in enumerate(zip(got, expected, strict=True)):
                yield from _line_up(*pair, parts[i] if i < len(parts) else f"{label}[{i}]", ())
    elif isinstance(expected, dict) and isinstance(got, dict):
        if got.keys() != expected.keys():
            yield Difference("values", f"the set of keys of {label}", set(got), set(expected))
        else:
            for key in expected:
                yield from _line_up(got[key], expected[key], f"{label}[{key!r}]", ())
    elif isinstance(expected, (np.ndarray, *_NUMBERS)):
        single = not isinstance(expected, np.ndarray) or expected.ndim == 0
        if not (isinstance(got, np.ndarray) or (single and isinstance(got, _NUMBERS))):
            yield Difference("type", label, got, expected)
        else:
            same_shape = getattr(got, "shape", ()) == getattr(expected, "shape", ())
            yield Difference("values" if same_shape else "shape", label, got, expected)
    else:
        comparable = type(got) is type(expected) and not isinstance(got, Opaque)
        yield Difference("values" if comparable else "type", label, got, expected)


def describe(value: Any, depth: int = 0) -> str:
    """A short spelling of a value: in full if it is small, else by its shape."""
    if isinstance(value, np.ndarray):
        kind = f", {value.dtype}" * (value.dtype == np.float32)
        if depth or not 0 < value.size <= MAX_ENTRIES_SHOWN:
            return f"<{' × '.join(map(str, value.shape))} array{kind}>"
        return f"array({value.tolist()})" if value.dtype.kind != "f" else f"array({_rounded(value.tolist())}{kind})"
    if isinstance(value, (list, tuple)):
        tiny = len(value) <= 2 and all(isinstance(item, np.ndarray) and item.size <= 4 for item in value)
        items = [describe(item, 0 if tiny else depth + 1) for item in value[:MAX_ENTRIES_SHOWN]] if depth < 2 else []
        text = ", ".join(items + ["..."] * (len(value) > len(items)))
        return f"[{text}]" if isinstance(value, list) else f"({text})"
    if isinstance(value, Named):
        return value.name.replace("numpy.", "np.")
    if isinstance(value, set):
        return "{" + ", ".join(sorted(map(repr, value)))[:200] + "}"
    return (value.description if isinstance(value, Opaque) else repr(value))[:200]


def _rounded(value: Any) -> str:
    return f"[{', '.join(map(_rounded, value))}]" if isinstance(value, list) else str(float(f"{value:.4g}"))


def _kind(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"a NumPy array of shape {value.shape}"
    if isinstance(value, (list, tuple)):
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"
    if isinstance(value, _NUMBERS):
        return "a single number"
    return describe(value) if value is None or isinstance(value, Opaque) else f"a {type(value).__name__}"


def _tell_apart(got: Any, expected: Any) -> tuple[str, str]:
    """Both numbers, with no more digits than it takes to see that they differ."""
    if got.dtype.kind == "b":
        return str(got), str(expected)
    spellings = [(f"{got.item():.{digits}g}", f"{expected.item():.{digits}g}") for digits in (4, 8, 12, 17)]
    return next((pair for pair in spellings if pair[0] != pair[1]), spellings[-1])


def fingerprint(value: Any) -> str:
    """Equal for values that agree to about ten digits."""
    return hashlib.sha256(repr(_coarse(value)).encode()).hexdigest()[:16]


def _coarse(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_coarse(item) for item in value]
    if isinstance(value, dict):
        return _coarse(list(value.items()))
    if isinstance(value, (np.ndarray, float)):
        array = np.asarray(value)
        with np.errstate(all="ignore"):
            fraction, exponent = np.frexp(array.real.astype(float))
            rounded = np.ldexp(np.rint(fraction * 2**34), exponent - 34) + 0.0  # and no negative zero
        return array.shape, array.dtype.kind, array.dtype == np.float32, rounded.tobytes()
    return sorted(map(repr, value)) if isinstance(value, set) else value
