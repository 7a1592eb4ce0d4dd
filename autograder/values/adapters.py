"""One adapter for each type that can travel. To add a type, write its class and list it below."""

import math
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from ..words import counted

MAX_BYTES = 4 << 20
MAX_DIMENSIONS = 16
MAX_INTEGER_BITS = 1000
MAX_ENTRIES_SHOWN = 8
MAX_TEXT_SHOWN = 200

DifferenceKind = Literal["type", "length", "shape", "values"]
Inner = Callable[[Any], Any]  # does the same job for an item of a container


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-9
    absolute: float = 1e-12


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot travel."""

    description: str


@dataclass(frozen=True)
class Named:
    """A function or an object passed by name: "numpy.tanh", or the submission's own "relu"."""

    name: str


class Adapter:
    """How to send, compare and describe a type. A copy is what comes of sending a value."""

    types: tuple[type, ...] = ()
    tag = ""  # on the wire a value is {tag: body}, unless JSON has a spelling for it

    def send(self, value: Any, inner: Inner) -> Any:
        return value

    def receive(self, body: Any, inner: Inner) -> Any:
        """The body is untrusted: raise on anything odd."""
        raise ValueError("an unknown tag")

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        """Why the two cannot be compared item by item, if they cannot."""
        return None if type(got) is type(expected) else "type"

    def items(self, value: Any) -> dict[Any, Any] | None:
        """A container's items, by the index that reaches each."""
        return None

    def matches(self, got: Any, expected: Any, tolerance: Tolerance) -> Any:
        """True or False, or an array with one of those for each entry."""
        return got == expected

    def noun(self, value: Any) -> str:
        return f"a {type(value).__name__}"

    def describe(self, value: Any, depth: int) -> str:
        return repr(value)[:MAX_TEXT_SHOWN]

    def rounded(self, value: Any, inner: Inner) -> Any:
        """Something whose repr is the same for values that agree to about ten digits."""
        return value


class Nothing(Adapter):
    types = (type(None),)

    def noun(self, value: Any) -> str:
        return "None"


class Text(Adapter):
    types = (str,)

    def send(self, value: Any, inner: Inner) -> Any:
        return str(value)


class Array(Adapter):
    types: tuple[type, ...] = (np.ndarray,)
    tag = "array"

    def send(self, value: Any, inner: Inner) -> Any:
        array = np.asarray(value)  # drops a subclass, and with it any behaviour
        if array.dtype not in _CODES:
            if array.dtype.kind not in "fiu":
                return inner(Opaque(f"an array of dtype {array.dtype}"))
            array = array.astype(float)  # long doubles, or the other byte order
        if array.nbytes > MAX_BYTES or array.ndim > MAX_DIMENSIONS:
            return inner(Opaque(f"a huge array of shape {array.shape}"))
        data = b2a_base64(array.tobytes(), newline=False).decode()
        return {self.tag: [_CODES[array.dtype], array.shape, data]}

    def receive(self, body: Any, inner: Inner) -> Any:
        dtype, shape, data = body
        array = np.frombuffer(bytearray(a2b_base64(data)), _DTYPES[dtype]).reshape(shape)
        # An empty array is cheap to send whatever its other dimensions, but not to loop over.
        vast = not array.size and math.prod(filter(None, array.shape)) > MAX_BYTES
        if vast or array.ndim > MAX_DIMENSIONS:
            raise ValueError("array shape out of bounds")
        return array

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        shape = getattr(expected, "shape", ())
        if isinstance(got, np.ndarray):
            return None if got.shape == shape else "shape"
        return None if isinstance(got, Number.types) and not shape else "type"

    def matches(self, got: Any, expected: Any, tolerance: Tolerance) -> Any:
        """Each comparison must succeed to pass, so a stray NaN fails."""
        got, expected = np.asarray(got), np.asarray(expected)
        equal = got == expected
        if equal.all():
            return equal
        with np.errstate(all="ignore"):
            got = got.astype(complex if got.dtype.kind == "c" else float)
            expected = expected.astype(complex if expected.dtype.kind == "c" else float)
            near = abs(got - expected) <= tolerance.absolute + tolerance.relative * abs(expected)
            return equal | (near & np.isfinite(expected)) | (np.isnan(got) & np.isnan(expected))

    def noun(self, value: Any) -> str:
        return f"a NumPy array of shape {value.shape}"

    def describe(self, value: Any, depth: int) -> str:
        dtype = ", float32" if value.dtype == np.float32 else ""
        if depth or not 0 < value.size <= MAX_ENTRIES_SHOWN:
            return f"<{' × '.join(map(str, value.shape))} array{dtype}>"
        if value.dtype.kind == "f":
            return f"array({_to_four_digits(value.tolist())}{dtype})"
        return f"array({value.tolist()})"

    def rounded(self, value: Any, inner: Inner) -> Any:
        array = np.asarray(value)
        with np.errstate(all="ignore"):
            fraction, exponent = np.frexp(array.real.astype(float))
            coarse = np.ldexp(np.rint(fraction * 2**34), exponent - 34) + 0.0  # and no -0.0
        return array.shape, array.dtype.kind, array.dtype == np.float32, coarse.tobytes()


class Number(Array):
    """Compared as an array of no dimensions, so 2 and 2.0 are the same."""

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

    def describe(self, value: Any, depth: int) -> str:
        return repr(value)[:MAX_TEXT_SHOWN]

    def rounded(self, value: Any, inner: Inner) -> Any:
        return super().rounded(value, inner) if isinstance(value, float) else value


class Sequence(Adapter):
    """A list and a tuple count as the same."""

    types = (list, tuple)
    tag = "tuple"

    def send(self, value: Any, inner: Inner) -> Any:
        items = list(map(inner, value))
        return items if isinstance(value, list) else {self.tag: items}

    def receive(self, body: Any, inner: Inner) -> Any:
        return tuple(map(inner, body))

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        if not isinstance(got, self.types):
            return "type"
        return None if len(got) == len(expected) else "length"

    def items(self, value: Any) -> dict[Any, Any]:
        return dict(enumerate(value))

    def noun(self, value: Any) -> str:
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"

    def describe(self, value: Any, depth: int) -> str:
        tiny = len(value) <= 2 and all(isinstance(a, np.ndarray) and a.size <= 4 for a in value)
        shown = value[:MAX_ENTRIES_SHOWN] if depth < 2 else []
        items = [describe(item, 0 if tiny else depth + 1) for item in shown]
        if len(items) < len(value):
            items.append("...")
        return f"[{', '.join(items)}]" if isinstance(value, list) else f"({', '.join(items)})"

    def rounded(self, value: Any, inner: Inner) -> Any:
        return list(map(inner, value))


class Dictionary(Adapter):
    types = (dict,)
    tag = "dict"

    def send(self, value: Any, inner: Inner) -> Any:
        return {self.tag: [[inner(key), inner(item)] for key, item in value.items()]}

    def receive(self, body: Any, inner: Inner) -> Any:
        return {inner(key): inner(item) for key, item in body}

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        return None if isinstance(got, dict) else "type"

    def items(self, value: Any) -> dict[Any, Any]:
        return dict(value)

    def rounded(self, value: Any, inner: Inner) -> Any:
        return inner(list(value.items()))


class Set(Adapter):
    types = (set, frozenset)
    tag = "set"

    def send(self, value: Any, inner: Inner) -> Any:
        return {self.tag: sorted(map(inner, value), key=repr)}

    def receive(self, body: Any, inner: Inner) -> Any:
        return set(map(inner, body))

    def describe(self, value: Any, depth: int) -> str:
        return "{" + ", ".join(sorted(map(repr, value)))[:MAX_TEXT_SHOWN] + "}"

    def rounded(self, value: Any, inner: Inner) -> Any:
        return sorted(map(repr, value))


class ByName(Adapter):
    types = (Named,)
    tag = "named"

    def send(self, value: Any, inner: Inner) -> Any:
        return {self.tag: value.name}

    def receive(self, body: Any, inner: Inner) -> Any:
        return Named(inner(str(body)))

    def describe(self, value: Any, depth: int) -> str:
        return str(value.name.replace("numpy.", "np."))


class AnythingElse(Adapter):
    """It travels as a description, which still makes good feedback, and equals nothing."""

    types = (object,)
    tag = "opaque"

    def send(self, value: Any, inner: Inner) -> Any:
        return {self.tag: self.noun(value)}

    def receive(self, body: Any, inner: Inner) -> Any:
        return Opaque(inner(str(body)))

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        return "type"

    def noun(self, value: Any) -> str:
        if isinstance(value, Opaque):
            return value.description[:MAX_TEXT_SHOWN]
        return f"a {type(value).__name__} object"

    def describe(self, value: Any, depth: int) -> str:
        return self.noun(value)


ADAPTERS = (
    Nothing(),
    Text(),
    Array(),
    Number(),
    Sequence(),
    Dictionary(),
    Set(),
    ByName(),
    AnythingElse(),
)
BY_TAG = {adapter.tag: adapter for adapter in ADAPTERS}
_DTYPES = {
    dtype.str: dtype
    for dtype in map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}  # NumPy spells a code afresh each time


def adapter_for(value: Any) -> Adapter:
    kind: Any = type(value)
    return _adapter_for_type(kind)


@lru_cache(maxsize=256)
def _adapter_for_type(kind: type) -> Adapter:
    return next(adapter for adapter in ADAPTERS if issubclass(kind, adapter.types))


def describe(value: Any, depth: int = 0) -> str:
    """A short spelling of a value: in full if it is small, else by its shape."""
    return adapter_for(value).describe(value, depth)


def _to_four_digits(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_to_four_digits, value))}]"
    return str(float(f"{value:.4g}"))
