import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from autograder.sandbox.messages import read_outcome
from autograder.values import wire
from autograder.values.adapter import Opaque

DTYPES = st.sampled_from(["f8", "f4", "i8", "u1", "?", "c16"])
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers(-(2**70), 2**70)
    | st.floats()
    | st.text()
    | arrays(DTYPES, array_shapes(min_dims=0, min_side=0))
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
)
TAGS = st.sampled_from(["array", "tuple", "dict", "set", "complex", "named", "opaque", "other"])
JUNK = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["<f8", "|O", "AAAAAAAAAAA=", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=2),
)


@given(VALUES)
def test_values_survive_the_trip_on_one_line(value):
    line = wire.encode(value)
    assert b"\n" not in line and b"\t" not in line
    assert repr(wire.decode(line)) == repr(value)


@given(JUNK.map(lambda junk: json.dumps(junk).encode()) | st.binary())
def test_junk_is_refused_or_decodes_to_plain_values(line):
    try:
        value = wire.decode(line)
    except wire.WireError:
        assert read_outcome(line).kind == "crashed"
    else:
        assert wire.encode(wire.decode(wire.encode(value))) == wire.encode(value)


@pytest.mark.parametrize(
    "line",
    [
        b"[" * 40 + b"]" * 40,
        b"[" * 100_000,
        b'"' + b"a" * wire.MAX_LINE + b'"',
        b'{"array":["|O",[1],"AAAAAAAAAAA="]}',
        b'{"array":["<f8",[1000000000000],"AAAAAAAAAAA="]}',
        b'{"array":["<f8",[0,1000000000000],""]}',
        b"9" * 400,
    ],
    ids=lambda line: line[:20].decode(),
)
def test_limits(line):
    with pytest.raises(wire.WireError):
        wire.decode(line)


def test_behaviour_does_not_travel():
    class Sly(np.ndarray):
        pass

    assert type(wire.decode(wire.encode(np.ones(2).view(Sly)))) is np.ndarray
    assert wire.decode(wire.encode(print)) == Opaque("a builtin_function_or_method object")
    assert wire.decode(b'"\\ud800"') == "?"
