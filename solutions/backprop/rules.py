"""Families of mistakes, and their pictures. Students get this, so it uses expected values alone."""

import re

import numpy as np

from autograder import picture, rule
from autograder.pictures import curves


def same(got, expected):
    return np.shape(got) == np.shape(expected) and np.allclose(got, expected, rtol=1e-6, atol=1e-6)


@picture("tanh_derivative relu_derivative")
def curve(seen):
    call = max(
        (call for call in seen.calls if call.expected.ndim == 1),
        key=lambda call: call.expected.size,
    )
    return seen.kind == "values" and curves(call.asked.args[0], call.got, call.expected)


@rule(
    "cross_entropy",
    "reads the logits with rows and columns exchanged. A row is a class, and a column an example.",
)
def rows_for_columns(seen):
    return bool(re.search("out of bounds for axis|be broadcast", seen.error))


@rule(
    "cross_entropy",
    "is right for modest logits, but not for large ones. Go through both facts in part 2 again.",
)
def only_modest_logits(seen):
    return seen.kind in ("values", "unstable") and abs(seen.call.arguments["logits"]).max() > 700


@rule(
    "backward",
    "combines arrays whose shapes do not fit. Print them, and compare with the table in part 4.",
)
def shapes_do_not_fit(seen):
    return bool(re.search("mismatch in its core dimension|not aligned|be broadcast", seen.error))


@rule(
    "backward",
    "reaches past the end of a list. "
    "There is one slope fewer than there are layers, and maybe none.",
)
def index_out_of_range(seen):
    return seen.error.startswith("IndexError: list")


@rule(
    "backward",
    "has the biases' gradients right, but not the weights'. What did each weight multiply?",
)
def wrong_weight_gradients(seen):
    return seen.kind == "values" and all(map(same, seen.call.got[1], seen.call.expected[1]))


@rule(
    "backward",
    "has the weights' gradients right, but not the biases'. "
    "Compare yours with the formula in part 4.",
)
def wrong_bias_gradients(seen):
    return seen.kind == "values" and all(map(same, seen.call.got[0], seen.call.expected[0]))


@rule(
    "backward",
    "gets the last layer right, but goes wrong as it carries delta back. "
    "Which layer's arrays are used?",
)
def wrong_step_back(seen):
    (got_W, got_b), (right_W, right_b) = seen.call.got, seen.call.expected
    wrong = [
        i
        for i in range(len(right_W))
        if not (same(got_W[i], right_W[i]) and same(got_b[i], right_b[i]))
    ]
    return (
        seen.kind == "values"
        and wrong[-1] < len(right_W) - 1
        and f"It first goes wrong at layer {wrong[-1] + 1}."
    )


@rule(
    "MLP",
    "returns too many losses or too few. There should be exactly one for each epoch of this call.",
)
def wrong_number_of_losses(seen):
    return seen.kind == "length" and ".fit(" in str(seen.call)
