"""NumPy's arrays, and numbers, which are compared as arrays of no dimensions."""

import hashlib
import math
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from numbers import Number as AnyNumber
from typing import Any

import numpy as np

from .adapter import (
    MAX_BYTES,
    MAX_ENTRIES_SHOWN,
    MAX_TEXT_SHOWN,
    Adapter,
    Compare,
    DifferenceKind,
    Inner,
    Opaque,
    Tolerance,
    require,
    sort_key,
)

MAX_DIMENSIONS = 16
MAX_INTEGER_BITS = 1000
MAX_EMPTY_EXTENT = 4 << 20
_NUMERIC = {
    dtype.str: dtype
    for dtype in map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
}
_CODES = {dtype: code for code, dtype in _NUMERIC.items()}  # NumPy spells a code afresh each time
_OTHER_CODE = re.compile(r"(<U|\|S)[1-9][0-9]{0,7}|<[Mm]8(\[([YMWDhms]|[mun]s)\])?")
_CONTENTS = {"U": "text", "S": "bytes", "M": "dates", "m": "durations", "O": "objects"}


def holds(array: Any) -> str:
    return _CONTENTS.get(array.dtype.kind, "numbers")


def close(got: Any, expected: Any, tolerance: Tolerance) -> Any:
    """For each entry. Each comparison must succeed to pass, so a stray NaN fails."""
    equal = got == expected
    if equal.all():
        return equal
    with np.errstate(all="ignore"):
        got = got.astype(complex if got.dtype.kind == "c" else float)
        expected = expected.astype(complex if expected.dtype.kind == "c" else float)
        near = abs(got - expected) <= tolerance.absolute + tolerance.relative * abs(expected)
        return equal | (near & np.isfinite(expected)) | (np.isnan(got) & np.isnan(expected))


def entries_match(got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
    """For two arrays of one shape."""
    contents = {holds(got), holds(expected)}
    if contents == {"numbers"}:
        return close(got, expected, tolerance)
    if "objects" in contents:
        pairs = zip(got.ravel().tolist(), expected.ravel().tolist(), strict=True)
        same = [(type(a) is type(b) is str and a == b) or not differ(a, b) for a, b in pairs]
        return np.array(same, bool).reshape(expected.shape)
    if expected.dtype.kind in "Mm":
        return (got == expected) | (np.isnat(got) & np.isnat(expected))
    return got == expected


class Array(Adapter):
    types: tuple[type, ...] = (np.ndarray,)
    tag = "array"

    def send(self, value: Any, inner: Inner) -> Any:
        array = np.asarray(value)  # drops a subclass, and with it any behaviour
        if array.nbytes > MAX_BYTES or array.ndim > MAX_DIMENSIONS:
            return inner(Opaque(f"a huge array of shape {array.shape}"))
        if not (code := _CODES.get(array.dtype)):
            if array.dtype.kind in "OT":
                return {self.tag: ["objects", array.shape, inner(array.ravel().tolist())]}
            if array.dtype.kind in "fiu":
                array = array.astype(float)  # long doubles, or the other byte order
            elif not _OTHER_CODE.fullmatch(array.dtype.str):
                return inner(Opaque(f"an array of dtype {array.dtype}"))
            code = array.dtype.str
        data = b2a_base64(array.tobytes(), newline=False).decode()
        return {self.tag: [code, array.shape, data]}

    def receive(self, body: Any, inner: Inner) -> Any:
        code, shape, data = body
        if code == "objects":
            require(type(data) is list)
            array = np.fromiter(inner(data), object, len(data))
        else:
            dtype = _NUMERIC.get(code)
            require(dtype is not None or _OTHER_CODE.fullmatch(code))
            array = np.frombuffer(bytearray(a2b_base64(data)), code if dtype is None else dtype)
            if array.dtype.kind == "U":
                letters = array.view("u4")
                require(((letters < 0xD800) | ((letters > 0xDFFF) & (letters < 0x110000))).all())
        array = array.reshape(shape)
        # An empty array is cheap to send whatever its other dimensions, but not to loop over.
        vast = not array.size and math.prod(filter(None, array.shape)) > MAX_EMPTY_EXTENT
        require(not vast and array.ndim <= MAX_DIMENSIONS)
        return array

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        shape = getattr(expected, "shape", ())
        wanted = holds(expected) if isinstance(expected, np.ndarray) else "numbers"
        if not isinstance(got, np.ndarray):
            return (
                None
                if isinstance(got, (AnyNumber, np.bool_)) and not shape and wanted == "numbers"
                else "type"
            )
        either_holds_text = wanted == "objects" or (wanted, holds(got)) == ("text", "objects")
        if holds(got) != wanted and not either_holds_text and got.size:
            return "type"
        return None if got.shape == shape else "shape"

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        if isinstance(expected, np.ndarray) and holds(expected) != "numbers":
            return not expected.size or entries_match(got, expected, tolerance, differ)
        return not np.size(expected) or close(np.asarray(got), np.asarray(expected), tolerance)

    def in_order(self, value: Any) -> Any:
        if not np.ndim(value):
            return value
        keys = list(map(sort_key, value.tolist()))
        return value[sorted(range(len(keys)), key=keys.__getitem__)]

    def noun(self, value: Any) -> str:
        contents = "" if holds(value) == "numbers" else f" of {holds(value)},"
        return f"a NumPy array{contents} of shape {value.shape}"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        dtype = ", float32" if value.dtype == np.float32 else ""
        if depth or not 0 < value.size <= MAX_ENTRIES_SHOWN:
            return f"<{' × '.join(map(str, value.shape))} array{dtype}>"
        if value.dtype.kind == "f":
            return f"array({to_four_digits(value.tolist())}{dtype})"
        items = value.astype(str).tolist() if value.dtype.kind in "Mm" else value.tolist()
        return f"array({str(items)[:MAX_TEXT_SHOWN]})"

    def rounded(self, value: Any, inner: Inner) -> Any:
        array = np.asarray(value)
        if holds(array) != "numbers":
            return array.shape, inner(
                (array.astype(str) if array.dtype.kind in "Mm" else array).tolist()
            )
        with np.errstate(all="ignore"):
            fraction, exponent = np.frexp(array.real.astype(float))
            coarse = np.ldexp(np.rint(fraction * 2**34), exponent - 34) + 0.0  # and no -0.0
        digest = hashlib.sha256(coarse.tobytes()).digest()
        return array.shape, array.dtype.kind, array.dtype == np.float32, digest


class Number(Array):
    """So 2 and 2.0 are the same."""

    types = (int, float, complex, np.bool_, np.integer, np.inexact)
    tag = "complex"

    def send(self, value: Any, inner: Inner) -> Any:
        if isinstance(value, (bool, np.bool_)):
            return bool(value)
        if isinstance(value, (int, np.integer)):
            huge = int(value).bit_length() >= MAX_INTEGER_BITS
            return inner(Opaque("a huge integer")) if huge else int(value)
        if isinstance(value, (float, np.floating)):
            return float(value)
        return {self.tag: [float(value.real), float(value.imag)]}

    def receive(self, body: Any, inner: Inner) -> Any:
        return complex(*map(float, body))

    def noun(self, value: Any) -> str:
        return "a single number"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return repr(value)[:MAX_TEXT_SHOWN]

    def rounded(self, value: Any, inner: Inner) -> Any:
        return super().rounded(value, inner) if isinstance(value, float) else value


class Generator(Adapter):
    """What `np.random.default_rng` makes, as its state."""

    types = (np.random.Generator,)
    tag = "generator"

    def send(self, value: Any, inner: Inner) -> Any:
        if type(value.bit_generator) is not np.random.PCG64:
            return inner(Opaque("a Generator object"))
        return {self.tag: inner(value.bit_generator.state)}

    def receive(self, body: Any, inner: Inner) -> Any:
        generator = np.random.default_rng(0)
        generator.bit_generator.state = inner(body)
        return generator

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        return got.bit_generator.state == expected.bit_generator.state

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return "<a random generator>"

    def rounded(self, value: Any, inner: Inner) -> Any:
        return value.bit_generator.state


def to_four_digits(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(to_four_digits, value))}]"
    return str(float(f"{value:.4g}"))


def tell_apart(got: Any, expected: Any) -> tuple[str, str]:
    """Both entries, numbers with no more digits than it takes to see that they differ."""
    got, expected = (
        each.item()
        if isinstance(each, (np.number, np.bool_, np.str_)) and each.dtype.kind != "m"
        else each
        for each in (got, expected)
    )
    if all(type(each) in (int, float, complex) for each in (got, expected)) and not (
        type(got) is type(expected) is int
    ):
        spellings = [(f"{got:.{digits}g}", f"{expected:.{digits}g}") for digits in (4, 8, 12, 17)]
        return next((pair for pair in spellings if pair[0] != pair[1]), spellings[-1])
    return spelt(got), spelt(expected)


def spelt(entry: Any) -> str:
    if isinstance(entry, Opaque):
        return entry.description[:MAX_TEXT_SHOWN]
    if isinstance(entry, tuple):
        return f"({', '.join(map(spelt, entry))})"[:MAX_TEXT_SHOWN]
    text = repr(str(entry)) if isinstance(entry, str) else str(entry).removesuffix(" 00:00:00")
    return text[:MAX_TEXT_SHOWN]
