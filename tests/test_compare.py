import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.pictures import WRONG, curves
from autograder.values.adapter import Tolerance
from autograder.values.compare import difference

ONES = np.ones((2, 1))


@pytest.mark.parametrize(
    ("got", "expected", "text"),
    [
        ([[1.0], [1.0]], ONES, "is a list of 2 items, but should be a NumPy array of shape (2, 1)"),
        (np.ones(2), ONES, "has shape (2,), but should have shape (2, 1)"),
        (1.0, ONES, "is a single number"),
        (np.array([[1], [np.nan]]), ONES, "has nan at [1, 0] and should have 1"),
        (ONES + 1e-7, ONES, "has 1.0000001 at [0, 0]"),
        (np.array([5.0]), np.array([np.inf]), "should have inf"),
        ([ONES], [ONES, ONES], "has 1 item, but should have 2"),
        ([ONES * 2, np.ones(2)], [ONES, ONES], "the result[1] has shape"),
        ({"a": 1}, {"b": 1}, "keys"),
        ("relu", "sigmoid", "is 'relu', but should be 'sigmoid'"),
        (np.array([0], np.uint8), np.array([1], np.uint8), "has 0 at [0]"),
    ],
)
def test_the_first_difference(got, expected, text):
    assert text in str(difference(got, expected, Tolerance()))


def test_spelling_does_not_matter():
    assert (
        difference((np.array([1, 2]), 3), [np.array([1.0, 2.0]), np.array(3.0)], Tolerance())
        is None
    )


@given(st.floats(-1e300, 1e300), st.sampled_from([-1, 1]))
def test_the_tolerance_is_the_one_that_students_are_told(expected, sign):
    allowed = sign * (1e-12 + 1e-9 * abs(expected))
    assert not difference(expected + 0.99 * allowed, expected, Tolerance())
    assert difference(expected + 1.01 * allowed, expected, Tolerance())


def test_a_curve_that_leaves_the_picture_ends_at_its_edge():
    x = np.arange(11.0)
    [yours, _] = [
        shape
        for shape in curves(x, x**3, x).shapes
        if shape.color == WRONG and shape.kind == "line"
    ]
    assert len(yours.points.split()) == 4  # 0, 1 and 8 are in view, and 27 is the way out
