"""Dates, times, fractions and decimals, which no tolerance applies to."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from .adapter import (
    MAX_TEXT_SHOWN,
    Adapter,
    Compare,
    DifferenceKind,
    Inner,
    Opaque,
    Tolerance,
    require,
)

MAX_DIGITS = 300  # and as many zeros, so that each fits in a float
_CLOCKS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class _Exact(Adapter):
    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return str(value)[:MAX_TEXT_SHOWN]


class Moment(_Exact):
    """Python's, NumPy's and pandas' are the same if they are the same instant."""

    types: tuple[type, ...] = (date, time, np.datetime64)
    tag = "moment"

    def send(self, value: Any, inner: Inner) -> Any:
        if isinstance(value, np.generic):
            return {self.tag: ["numpy", inner(np.asarray(value))]}
        return {self.tag: [_kind(value), value.isoformat()]}

    def receive(self, body: Any, inner: Inner) -> Any:
        kind, spelling = body
        if kind != "numpy":
            return _CLOCKS[kind].fromisoformat(spelling)
        array = inner(spelling)
        require(isinstance(array, np.ndarray) and array.dtype.kind in "Mm" and not array.ndim)
        return array[()]

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        fits = isinstance(got, self.types) and _kind(got) == _kind(expected)
        return None if fits else "type"

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        return bool(_as_python(got) == _as_python(expected))

    def noun(self, value: Any) -> str:
        return {"datetime": "a date and time", "time": "a time of day"}.get(_kind(value), "a date")


class Duration(Moment):
    types: tuple[type, ...] = (timedelta, np.timedelta64)
    tag = "duration"

    def send(self, value: Any, inner: Inner) -> Any:
        if isinstance(value, np.generic):
            return super().send(value, inner)
        return {self.tag: [value.days, value.seconds, value.microseconds]}

    def receive(self, body: Any, inner: Inner) -> Any:
        return super().receive(body, inner) if body[0] == "numpy" else timedelta(*body)

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        return None if isinstance(got, self.types) else "type"

    def noun(self, value: Any) -> str:
        return "a length of time"


class Ratio(_Exact):
    """An integer will do for either, and a float will not."""

    types: tuple[type, ...] = (Fraction,)
    tag = "fraction"

    def send(self, value: Any, inner: Inner) -> Any:
        if max(abs(value.numerator), value.denominator) >= 10**MAX_DIGITS:
            return inner(Opaque("a huge fraction"))
        return {self.tag: [value.numerator, value.denominator]}

    def receive(self, body: Any, inner: Inner) -> Any:
        require(all(type(part) is int and abs(part) < 10**MAX_DIGITS for part in body))
        return Fraction(*body)

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        return None if isinstance(got, (*self.types, int)) else "type"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return repr(value)[:MAX_TEXT_SHOWN]


class Digits(Ratio):
    types = (Decimal,)
    tag = "decimal"

    def send(self, value: Any, inner: Inner) -> Any:
        return {self.tag: str(value)} if _is_modest(value) else inner(Opaque("a huge decimal"))

    def receive(self, body: Any, inner: Inner) -> Any:
        require(type(body) is str and _is_modest(value := Decimal(body)))
        return value

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        return got == expected or (expected.is_nan() and got != got)


def _is_modest(value: Decimal) -> bool:
    return not value.is_snan() and abs(value.adjusted()) < MAX_DIGITS and len(str(value)) < 10_000


def _as_python(value: Any) -> Any:
    """NumPy gives nanoseconds as a bare number."""
    if not isinstance(value, np.generic):
        return value
    return (value.astype(f"{value.dtype.kind}8[us]") if "[ns]" in value.dtype.str else value).item()


def _kind(value: Any) -> str:
    value = _as_python(value)
    return next((name for name, kind in _CLOCKS.items() if isinstance(value, kind)), "datetime")
