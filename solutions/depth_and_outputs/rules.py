"""Families of mistakes. Students get this file, so it works from expected values alone."""

import re

import numpy as np

from autograder import rule


def same(got, expected):
    return np.shape(got) == np.shape(expected) and np.allclose(got, expected, rtol=1e-9, atol=1e-12)


def said(seen, words):
    return seen.kind == "claim" and words in str(seen.failure)


# ---- collapse


@rule(
    "collapse",
    "gets W right, but not b. "
    "What happens to a layer's bias as it passes through the later layers?",
)
def only_the_bias_is_wrong(seen):
    return seen.kind == "values" and same(seen.call.got[0], seen.call.expected[0])


@rule(
    "collapse",
    "combines arrays whose shapes do not fit. Print them, and compare with the formula in part 2.",
)
def shapes_do_not_fit(seen):
    return bool(re.search("mismatch in its core dimension|not aligned|be broadcast", seen.error))


# ---- xor_network


def xor_table(seen):
    """The network's four answers, from (0, 0) to (1, 1), and its hidden units' z."""
    assert said(seen, "For the input")
    W1, b1, W2, b2 = (np.array(seen.call.got[key], dtype=float) for key in ("W1", "b1", "W2", "b2"))
    z = W1 @ np.array([[0, 0, 1, 1], [0, 1, 0, 1]]) + b1.reshape(-1, 1)
    return (W2.ravel() @ z.clip(0) + b2.item() > 0.5).tolist(), z


@rule(
    "xor_network",
    "has an array the wrong way round, or of the wrong size. Each unit has a row: see part 1.",
)
def xor_shapes_do_not_fit(seen):
    return said(seen, "has shape")


@rule(
    "xor_network",
    "has a hidden unit that never wakes up, and so cannot help. Look at its weights and its bias.",
)
def unit_never_wakes(seen):
    return (xor_table(seen)[1] <= 0).all(axis=1).sum() == len(xor_table(seen)[1]) - 1 > 0


@rule(
    "xor_network",
    "never lets ReLU cut anything off, so its layers collapse into one. "
    "What would make a z negative?",
)
def relu_never_bends(seen):
    z = xor_table(seen)[1]
    return z.any() and (z >= 0).all()


@rule(
    "xor_network",
    "also says yes when both inputs are 1. "
    "What could pull the output back down for that input alone?",
)
def inclusive_or(seen):
    return xor_table(seen)[0] == [False, True, True, True]


@rule(
    "xor_network",
    "has yes and no the wrong way round. It should say yes when the two inputs differ.",
)
def yes_and_no_swapped(seen):
    return xor_table(seen)[0] == [True, False, False, True]


@rule(
    "xor_network",
    "says no to every input. A yes needs an output above 0.5, and 0.5 itself is not enough.",
)
def never_says_yes(seen):
    return not any(xor_table(seen)[0])


# ---- silent_shares


@rule("silent_shares", "measures the units that are awake. The silent ones are wanted.")
def counts_the_active(seen):
    return same(1 - np.array(seen.call.got), seen.call.expected)


@rule("silent_shares", "gives percentages. A share runs from 0 to 1.")
def percentages(seen):
    return same(np.array(seen.call.got) / 100, seen.call.expected)


# ---- sigmoid


def overflows(seen, dtype):
    return any(call.outcome.warning and call.asked.args[0].dtype == dtype for call in seen.calls)


@rule(
    "sigmoid",
    "counts on np.where to skip the dangerous branch. "
    "Both branches are computed before it chooses.",
)
def where_computes_both(seen):
    return seen.kind == "unstable" and overflows(seen, np.float64) and "where(" in seen.code


@rule(
    "sigmoid",
    "is safe in float64, but still overflows in float32. At what power does float32 run out?",
)
def safe_only_in_float64(seen):
    return overflows(seen, np.float32) and not overflows(seen, np.float64)


@rule(
    "sigmoid",
    "turns float32 into float64. Whatever you work in, the result must have the argument's dtype.",
)
def widens_to_float64(seen):
    return said(seen, "the result is float64")


@rule(
    "sigmoid",
    "turns everything into float32. A float64 argument must keep its dtype, and its digits.",
)
def narrows_to_float32(seen):
    return seen.call.got.dtype == np.float32 and seen.call.asked.args[0].dtype == np.float64


@rule(
    "sigmoid",
    "flattens the curve where it is still moving. "
    "If you clip, clip the input, far out on the flat part.",
)
def clip_too_tight(seen):
    got, expected = seen.call.got, seen.call.expected
    return (
        seen.kind == "values"
        and np.ptp(got) > 0.5
        and same(got, expected.clip(got.min(), got.max()))
    )


# The kit's own rule for lost digits would advise staying in float64, which is wrong here.
@rule(
    "sigmoid",
    "is close, but not within the tolerance for float32. "
    "Look for rounding, or a small added constant.",
)
def loses_float32_digits(seen):
    got = seen.call.got
    return (
        seen.kind == "values"
        and got.dtype == np.float32
        and np.allclose(got, seen.call.expected, atol=1e-3)
    )


# ---- softmax


@rule(
    "softmax",
    "makes each row add up to 1. An example is a column, so which axis runs over its classes?",
)
def along_the_rows(seen):
    return seen.kind == "values" and np.allclose(seen.call.got.sum(axis=1), 1)


@rule("softmax", "makes the whole batch add up to 1. Each example needs a total of its own.")
def one_sum_for_the_batch(seen):
    return (
        seen.kind == "values" and seen.call.got.shape[1] > 1 and np.isclose(seen.call.got.sum(), 1)
    )


# ---- plot_classes


def curves(seen):
    return [series for axes in seen.call.got for series in axes["lines"] + axes["points"]]


@rule(
    "plot_classes",
    "hands Matplotlib arrays that do not line up. Given a table, it draws each column as a curve.",
)
def rows_and_columns_mixed_up(seen):
    return bool(re.search("must have same first dimension|must be the same size", seen.error))


@rule(
    "plot_classes",
    "starts a new set of axes for each class. The curves are easier to compare on one.",
)
def separate_axes(seen):
    return said(seen, "spread over")


@rule(
    "plot_classes",
    "leaves out the scores, so Matplotlib numbers the points 0, 1, 2 and so on along the x axis.",
)
def no_x_values(seen):
    return said(seen, "No curve") and any(
        same(c["x"], np.arange(seen.call.asked.args[0].size)) for c in curves(seen)
    )


@rule("plot_classes", "has the scores going up the y axis. Matplotlib takes the x values first.")
def axes_swapped(seen):
    return said(seen, "No curve") and any(
        same(curve["y"], seen.call.asked.args[0]) for curve in curves(seen)
    )


@rule(
    "plot_classes",
    "draws some classes but not all. How many times does your loop run, and what is inside it?",
)
def class_left_out(seen):
    rows = seen.call.asked.args[1]
    return said(seen, "No curve") and 0 < sum(
        any(same(c["y"], row) for c in curves(seen)) for row in rows
    ) < len(rows)


@rule(
    "plot_classes",
    "leaves an axis without a label. A reader needs to know what each direction measures.",
)
def unlabelled_axis(seen):
    return said(seen, "axis has no label")


@rule(
    "plot_classes",
    "shows no legend. Labels appear only if you ask for a legend after the curves are drawn.",
)
def no_legend(seen):
    return said(seen, "no legend")


@rule(
    "plot_classes",
    "does not give each curve its own name. Take the names from the argument, one for each row.",
)
def wrong_names(seen):
    return said(seen, "does not name") or said(seen, "is labelled")


# ---- output_choices


def slips(seen):
    """Each wrong choice, as a pair of what was chosen and what was wanted."""

    def tidy(text):
        return "".join(str(text).lower().replace("_", " ").split()).replace("linear", "identity")

    chosen = {tidy(key): tidy(value) for key, value in seen.call.got.items()}
    pairs = [(chosen.get(tidy(task)), wanted) for task, wanted in seen.call.expected.items()]
    return [pair for pair in pairs if pair[0] != pair[1]]


@rule(
    "output_choices",
    "leaves out a task, or uses a word that is not one of the three. Run the spelling cell.",
)
def unreadable_choice(seen):
    return any(chosen not in ("sigmoid", "softmax", "identity") for chosen, _ in slips(seen))


@rule(
    "output_choices",
    "squeezes a quantity into the range from 0 to 1. Is every answer a probability?",
)
def squeezes_a_quantity(seen):
    return any(wanted == "identity" for _, wanted in slips(seen))


@rule(
    "output_choices",
    "leaves raw scores where probabilities are wanted. A score can be any number at all.",
)
def raw_scores(seen):
    return any(chosen == "identity" for chosen, _ in slips(seen))


@rule(
    "output_choices",
    "makes outputs add up to 1 where they need not. Is exactly one of the units always right?",
)
def needless_rivals(seen):
    return any(chosen == "softmax" for chosen, _ in slips(seen))


@rule(
    "output_choices",
    "treats rival answers as separate questions. Can two of them be right at once?",
)
def rivals_kept_apart(seen):
    return any(chosen == "sigmoid" for chosen, _ in slips(seen))
