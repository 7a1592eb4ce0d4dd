"""A value as one line of JSON. Decoding runs no code of the sender's, and raises only WireError."""

import json
from functools import partial
from typing import Any

from .adapters import BY_TAG, MAX_BYTES, MAX_INTEGER_BITS, adapter_for

MAX_DEPTH = 32

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode


class WireError(ValueError):
    """A message is malformed, too large or too deep."""


def encode(value: Any) -> bytes:
    """Printable ASCII alone, so that control characters can separate messages."""
    return _to_json(_send(0, value)).encode()


def decode(line: bytes) -> Any:
    if len(line) > MAX_BYTES:
        raise WireError("the message is too large")
    try:
        return _receive(0, _from_json(line.decode()))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise WireError(f"malformed message: {error}") from None


def valid_text(text: str) -> str:
    """JSON can carry lone surrogates, which no file could then hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _send(depth: int, value: Any) -> Any:
    if depth > MAX_DEPTH:
        raise WireError("a value nested too deeply")
    kind = type(value)
    if kind is str or kind is float:
        return value
    return adapter_for(value).send(value, _SENDERS[depth + 1])


def _receive(depth: int, item: Any) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    kind = type(item)
    if kind is str:
        return valid_text(item)
    if kind is list:
        return list(map(_RECEIVERS[depth + 1], item))
    if kind is dict:
        [(tag, body)] = item.items()
        return BY_TAG[tag].receive(body, _RECEIVERS[depth + 1])
    if kind is int and item.bit_length() >= MAX_INTEGER_BITS:
        raise ValueError("integer too large")
    return item


_SENDERS = [partial(_send, depth) for depth in range(MAX_DEPTH + 2)]
_RECEIVERS = [partial(_receive, depth) for depth in range(MAX_DEPTH + 2)]
