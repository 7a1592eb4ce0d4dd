"""What crosses between the judge and a submission: one line of JSON for each message.

The types are a closed set. Anything else travels as a description, which still makes good feedback.
Decoding runs no code of the sender's, and raises only WireError.
"""

import json
import math
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

MAX_BYTES = 4 << 20
MAX_DEPTH = 32
MAX_DIMENSIONS = 16

# Lines that a child sends beside its replies.
STEP = b"@"  # followed by the place of the statement that it is about to run
OUT_OF_MEMORY = b"!"
NEEDS_MATPLOTLIB = b"~"

_DTYPES = {
    dtype.str: dtype
    for dtype in map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
}
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode


class WireError(ValueError):
    """A message is malformed, too large or too deep."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot travel."""

    description: str


@dataclass(frozen=True)
class Named:
    """A function passed by name: "numpy.tanh", or the submission's own "relu"."""

    name: str


class Request(NamedTuple):
    """One thing for a submission to do."""

    action: str  # call, read, draw or defaults; for an object, also make or set
    name: str
    args: tuple[Any, ...] | list[Any]
    kwargs: dict[str, Any]
    about: Sequence[Any] = ()  # for an object: its handle, the attribute, and the step of the check


class Outcome(NamedTuple):
    """What came of a request."""

    kind: str  # returned, raised, undefined, unstarted, or (from the judge) timeout, memory, crashed
    value: Any = None
    error: str = ""
    where: str = ""  # the student's own lines that led to the error
    changed: str = ""  # the first argument that the call changed: its position or keyword
    warning: str = ""  # the first floating-point fault, such as "overflow"
    printed: bool = False


def encode(value: Any) -> bytes:
    return _to_json(_flatten(value, 0)).encode()


def decode(line: bytes) -> Any:
    if len(line) > MAX_BYTES:
        raise WireError("the message is too large")
    try:
        return _restore(_from_json(line.decode()), 0)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise WireError(f"malformed message: {error}") from None


def encode_record(record: Request | Outcome) -> bytes:
    return encode(list(record))


def decode_request(line: bytes) -> Request:
    return Request(*decode(line))


def decode_outcome(line: bytes) -> Outcome:
    fields = decode(line)
    if type(fields) is not list or list(map(type, fields[:1] + fields[2:])) != [str] * 5 + [bool]:
        raise WireError("malformed outcome")
    return Outcome(*fields)


def valid_text(text: str) -> str:
    """JSON can carry lone surrogates, which no file could then hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _flatten(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is str or kind is float or kind is bool or value is None:
        return value
    if isinstance(value, np.ndarray):
        # asarray drops a subclass, and with it any behaviour: only the numbers travel.
        return _flatten_array(np.asarray(value))
    if depth >= MAX_DEPTH:
        raise WireError("a value nested too deeply")
    if isinstance(value, list):
        return [_flatten(item, depth + 1) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [_flatten(item, depth + 1) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[_flatten(part, depth + 1) for part in pair] for pair in value.items()]}
    if isinstance(value, (set, frozenset)):
        return {"set": sorted((_flatten(item, depth + 1) for item in value), key=repr)}
    return _flatten_single(value)


def _flatten_single(value: Any) -> Any:
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, (int, np.integer)):
        return int(value) if int(value).bit_length() < 1000 else {"opaque": "a huge integer"}
    if isinstance(value, (float, np.floating)):
        return float(value)
    if isinstance(value, (complex, np.complexfloating)):
        return {"complex": [float(value.real), float(value.imag)]}
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Named):
        return {"named": value.name}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    return {"opaque": f"a {type(value).__name__} object"}


def _flatten_array(array: Any) -> Any:
    if array.dtype.str not in _DTYPES:
        if array.dtype.kind not in "fiu":
            return {"opaque": f"an array of dtype {array.dtype}"}
        array = array.astype(float)  # long doubles, or the other byte order
    if array.nbytes > MAX_BYTES or array.ndim > MAX_DIMENSIONS:
        return {"opaque": f"a huge array of shape {array.shape}"}
    return {"array": [array.dtype.str, array.shape, b2a_base64(array.tobytes(), newline=False).decode()]}


def _restore(item: Any, depth: int) -> Any:
    kind = type(item)
    if kind is str:
        return valid_text(item)
    if kind is not list and kind is not dict:
        if kind is int and item.bit_length() >= 1000:
            raise ValueError("integer too large")
        return item
    if kind is dict and "array" in item:
        return _restore_array(*item["array"])
    if kind is list:
        return _restore_all(item, depth)
    [(tag, body)] = item.items()
    if tag == "tuple":
        return tuple(_restore_all(body, depth))
    if tag == "dict":
        return dict(_restore_all(pair, depth) for pair in body)
    if tag == "set":
        return set(_restore_all(body, depth))
    if tag == "complex":
        return complex(*map(float, body))
    return {"opaque": Opaque, "named": Named}[tag](valid_text(str(body)))


def _restore_all(items: Any, depth: int) -> list[Any]:
    if depth >= MAX_DEPTH:
        raise ValueError("nested too deeply")
    return [_restore(item, depth + 1) for item in items]


def _restore_array(dtype: str, shape: list[int], data: str) -> Any:
    array = np.frombuffer(bytearray(a2b_base64(data)), _DTYPES[dtype]).reshape(shape)
    # An empty array is cheap to send, whatever its other dimensions, but not to print or loop over.
    if array.ndim > MAX_DIMENSIONS or (not array.size and math.prod(filter(None, array.shape)) > MAX_BYTES):
        raise ValueError("array shape out of bounds")
    return array
