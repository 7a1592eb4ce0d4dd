"""Each parameter is the student's answer of that name. A check is hidden unless marked public."""

from itertools import pairwise

import numpy as np

from autograder import Failure, public, weight


def numbers(seed, *shape):
    return np.random.RandomState(seed).randn(*shape) * 2


def network(seed, *sizes):
    """Weights, and biases that are not zero."""
    rng = np.random.RandomState(seed)
    layers = [(rng.randn(after, before), rng.randn(after)) for before, after in pairwise(sizes)]
    return [matrix for matrix, _ in layers], [bias[:, None] for _, bias in layers]


def tidy(text):
    return "".join(str(text).lower().replace("_", " ").split())


# ---- layer_plan


def plans(layer_plan, sizes, *parts):
    """Only these parts are judged, so that right shapes earn marks beside a wrong count."""
    try:
        return layer_plan.agrees_on(sizes)
    except Failure as failure:
        call = failure.call
        if not isinstance(call.got, (list, tuple)) or len(call.got) != 3:
            raise
    for label, got, expected in zip(
        ("weight_shapes", "bias_shapes", "count"), call.got, call.expected, strict=True
    ):
        if label in parts:
            layer_plan.expect(got, expected, label)
    return call


@public
def test_plan_shapes(layer_plan):
    """Gives the shapes of a 3-5-4-2 network."""
    plans(layer_plan, [3, 5, 4, 2], "weight_shapes", "bias_shapes")


@public
def test_plan_count(layer_plan):
    """Counts the parameters of a 3-5-4-2 network, and leaves its argument unchanged."""
    plans(layer_plan, [3, 5, 4, 2], "count").keeps_arguments()


def test_other_shapes_planned(layer_plan):
    """Gives the shapes of other networks.

    Try a single layer, and a network in which the same size comes up several times.
    """
    plans(layer_plan, [7, 3], "weight_shapes", "bias_shapes")
    plans(layer_plan, (4, 6, 6, 1, 4, 6), "weight_shapes", "bias_shapes")


def test_other_counts(layer_plan):
    """Counts the parameters of other networks.

    Every entry of every weight matrix and every bias counts once, however many layers there are.
    """
    plans(layer_plan, [7, 3], "count")
    plans(layer_plan, (4, 6, 6, 1, 4, 6), "count")


# ---- collapse


@public
def test_collapse_two(collapse):
    """Collapses two layers."""
    collapse.agrees_on(*network(1, 2, 2, 2))


@public
def test_collapse_three(collapse):
    """Collapses three layers of different widths."""
    collapse.agrees_on(*network(2, 2, 4, 3, 1))


@public
def test_collapse_arguments(collapse):
    """Collapses three square layers, and leaves its arguments unchanged."""
    collapse.agrees_on(*network(3, 2, 2, 2, 2)).keeps_arguments()


def test_collapse_single(collapse):
    """Handles a stack of one layer.

    With nothing to combine, the layer is its own answer.
    """
    collapse.agrees_on(*network(11, 3, 2))


@weight(2)
def test_collapse_deep(collapse):
    """Handles deeper stacks, in lists or tuples.

    Take the number of layers from the arguments. Each bias passes through all the layers after
    its own.
    """
    collapse.agrees_on(*network(12, 3, 2, 1, 3, 2, 2, 4))
    collapse.agrees_on(*map(tuple, network(13, 1, 2, 2, 2, 2)))


# ---- xor_network


def xor_arrays(xor_network):
    """The four arrays, in the lesson's shapes."""
    given, arrays = xor_network.value(), []
    assert isinstance(given, dict), (
        "xor_network should be a dictionary, like the one in the lesson."
    )
    for key in ("W1", "b1", "W2", "b2"):
        assert key in given, f"The dictionary has no key {key!r}."
        try:
            arrays.append(np.array(given[key], dtype=float))
        except (TypeError, ValueError):
            raise AssertionError(f"{key} should hold numbers, in rows of equal length.") from None
        assert np.isfinite(arrays[-1]).all(), f"{key} should hold finite numbers."
    W1, b1, W2, b2 = arrays
    assert W1.ndim == 2 and W1.shape[1] == 2, (
        f"W1 has shape {W1.shape}, but needs a row of 2 weights for each unit."
    )
    units = len(W1)
    for key, array, shape in (("b1", b1, (units, 1)), ("W2", W2, (1, units)), ("b2", b2, (1, 1))):
        flat = array.ndim < 2 and array.size == max(shape)
        assert flat or array.shape == shape, (
            f"{key} has shape {array.shape}, but should have shape {shape}."
        )
    return W1, b1.ravel(), W2.ravel(), b2.item()


def xor_says(arrays, corner, wanted):
    W1, b1, W2, b2 = arrays
    output = W2 @ (W1 @ corner + b1).clip(0) + b2
    right = output > 0.5 if wanted else output <= 0.5
    assert right, (
        f"For the input {corner} the output is {output:g}, "
        f"but should be {'above' if wanted else 'at most'} 0.5."
    )


@public
@weight(0.5)
def test_xor_shapes(xor_network):
    """Has four arrays whose shapes fit together."""
    xor_arrays(xor_network)


@public
@weight(2)
def test_xor_table(xor_network):
    """Says yes when exactly one input is 1, and no otherwise."""
    arrays = xor_arrays(xor_network)
    for corner, wanted in (((0, 0), False), ((0, 1), True), ((1, 0), True), ((1, 1), False)):
        xor_says(arrays, corner, wanted)


# XOR has only four inputs, so none can be held back.
# This gives part marks to a network that is nearly there.
@weight(1.5)
def test_xor_three_corners(xor_network):
    """Gets at least three of the four inputs right.

    Print the hidden units and the output for each input, and mend one input at a time.
    """
    W1, b1, W2, b2 = xor_arrays(xor_network)
    corners = ((0, 0), (0, 1), (1, 0), (1, 1))
    assert sum(bool(W2 @ (W1 @ x + b1).clip(0) + b2 > 0.5) == (x[0] != x[1]) for x in corners) >= 3


# ---- silent_shares


def measures(silent_shares, x, weights, biases):
    """As agrees_on, but an array is as good as a list."""
    try:
        return silent_shares.agrees_on(x, weights, biases)
    except Failure as failure:
        if not isinstance(failure.call.got, np.ndarray):
            raise
        silent_shares.expect(failure.call.got.tolist(), failure.call.expected)
        return failure.call


@public
@weight(2)
def test_silent_batch(silent_shares):
    """Measures three layers on a batch, and leaves its arguments unchanged."""
    measures(silent_shares, numbers(4, 2, 7), *network(4, 2, 4, 5, 3)).keeps_arguments()


@public
def test_silent_at_zero(silent_shares):
    """Counts a unit as silent when its z is exactly 0."""
    measures(
        silent_shares,
        np.array([[0.0, 1.0, 2.0, 3.0, 4.0]]),
        [np.array([[1.0]])],
        [np.array([[-1.0]])],
    )


@weight(2)
def test_silent_other_networks(silent_shares):
    """Handles other depths, widths and batches.

    Try five layers, and a batch of a single example.
    """
    measures(silent_shares, numbers(21, 3, 3), *network(21, 3, 3, 4, 3, 2, 3))
    measures(silent_shares, numbers(22, 2, 1), *map(tuple, network(22, 2, 7, 3)))


def test_silent_edges(silent_shares):
    """Tells tiny outputs from silent ones, and handles a layer that is wholly silent.

    Only an output of exactly 0 is silent. The layer after a silent one still has its biases.
    """
    weights = [np.array([[1.0]]), np.array([[-1.0]]), np.array([[1.0], [1.0], [1.0]])]
    biases = [np.zeros((1, 1)), np.zeros((1, 1)), np.array([[2.0], [0.0], [0.5]])]
    measures(silent_shares, np.array([[1e-20, 1e-9, 0.4, -1e-20, 3.0]]), weights, biases)


# ---- sigmoid


def in_float32(sigmoid, z):
    return sigmoid.within(absolute=1e-6).agrees_on(np.array(z, dtype=np.float32))


@public
def test_sigmoid_values(sigmoid):
    """Follows the formula in both dtypes, and leaves its argument unchanged."""
    sigmoid.agrees_on(np.array([-18.0, -2.0, 0.0, 0.5, 3.0, 18.0])).keeps_arguments()
    in_float32(sigmoid, [[-2.0, 0.0], [0.5, 3.0]]).keeps_arguments()


@public
@weight(2)
def test_sigmoid_overflow(sigmoid):
    """Handles huge inputs without overflow, in both dtypes."""
    sigmoid.agrees_on(np.array([-1000.0, 0.0, 1000.0])).is_stable().keeps_arguments()
    in_float32(sigmoid, [-1000.0, -100.0, 0.0, 100.0, 1000.0]).is_stable()


@public
def test_sigmoid_dtype(sigmoid):
    """Returns the dtype that it was given."""
    for dtype in (np.float32, np.float64):
        got = sigmoid(np.array([-1.0, 2.0], dtype=dtype))
        assert isinstance(got, np.ndarray), "The result should be a NumPy array."
        assert got.dtype == dtype, (
            f"The argument is {dtype.__name__}, but the result is {got.dtype}."
        )


@weight(2)
def test_sigmoid_accuracy(sigmoid):
    """Is accurate near zero and far from it, for any shape.

    Clip only where the curve is flat to within the stated tolerance, and keep all the digits of
    float64.
    """
    sizes = np.array([1e-4, 0.3, 6.5, 12.0, 19.5, 27.3, 60.0, 87.0])
    z = np.stack([sizes, -sizes]).reshape(2, 2, 4)
    sigmoid.agrees_on(z)
    in_float32(sigmoid, z)


@weight(2)
def test_sigmoid_limits(sigmoid):
    """Never overflows, up to the largest number of each dtype.

    No step may overflow for any entry, not even one whose result you then discard.
    """
    in_float32(sigmoid, [-3.4e38, -499.0, -88.8, 1.0, 88.8, 3.4e38]).is_stable()
    sigmoid.agrees_on(np.array([-1.7e308, -710.0, 710.0, 1.7e308])).is_stable()


# ---- softmax


@public
def test_softmax_batch(softmax):
    """Gives each column its own softmax, and leaves its argument unchanged."""
    softmax.agrees_on(np.array([[1.0, -1.0], [2.0, 0.5], [4.0, 0.0]])).keeps_arguments()


@public
def test_softmax_integers(softmax):
    """Handles a square batch of integers."""
    softmax.agrees_on(np.array([[1, 0, 2], [3, -1, 2], [0, 4, 5]]))


@public
@weight(1.5)
def test_softmax_overflow(softmax):
    """Handles huge scores without overflow, whatever the other columns hold."""
    softmax.agrees_on(np.array([[1000.0], [1001.0], [-1000.0]])).is_stable()
    softmax.agrees_on(np.array([[1000.0, -1000.0], [1001.0, -1002.0]])).is_stable()


@weight(1.5)
def test_softmax_other_batches(softmax):
    """Is right for other shapes, and for very small probabilities.

    Try a single class, and more examples than classes. Do not clip the result or add anything
    to it.
    """
    softmax.agrees_on(numbers(31, 1, 3))
    softmax.agrees_on(numbers(32, 4, 5) * 5)


@weight(2)
def test_softmax_extremes(softmax):
    """Stays safe and right for the largest scores.

    Try a batch with one column far above zero, one far below, and one that reaches both ways.
    """
    z = np.array(
        [
            [1e300, -1e300, 900.0, -5000.0, 0.5],
            [-1e300, -2e299, 900.0, -5001.5, 1.5],
            [0, -3e299, -9, -6e3, 0],
        ]
    )
    softmax.agrees_on(z).is_stable()
    softmax.agrees_on(np.array([[800, -900], [802, -901]])).is_stable()


# ---- plot_classes


def drawn(plot_classes, scores, probabilities, names):
    """The one set of axes that holds data."""
    used = [
        axes
        for axes in plot_classes.figure(scores, probabilities, names)
        if axes.lines or axes.points
    ]
    assert used, "The figure has no lines or dots."
    assert len(used) == 1, (
        f"The curves are spread over {len(used)} sets of axes, but should share one."
    )
    return used[0]


def shows(series, x, y):
    order = np.argsort(series.x)
    pairs = ((series.x[order], x), (series.y[order], y))
    return len(order) == len(x) and all(np.allclose(*pair, rtol=1e-9, atol=1e-12) for pair in pairs)


def has_curves(axes, scores, probabilities, names):
    for name, row in zip(names, probabilities, strict=True):
        found = any(shows(series, scores, row) for series in axes.lines + axes.points)
        assert found, f"No curve shows the probabilities of {name!r} against the scores."


def has_labels(axes, scores, probabilities, names):
    assert axes.xlabel.strip(), "The x axis has no label."
    assert axes.ylabel.strip(), "The y axis has no label."
    assert axes.legend, "There is no legend, or it is empty."
    for name, row in zip(names, probabilities, strict=True):
        assert any(tidy(name) in tidy(text) for text in axes.legend), (
            f"The legend does not name {name!r}."
        )
        # Curves that look alike cannot be tied to the legend, so only a wrong label fails.
        for series in axes.lines + axes.points:
            named = [other for other in names if tidy(other) in tidy(series.label)]
            if named and series.label in axes.legend and shows(series, scores, row):
                assert named == [name], f"The curve of {name!r} is labelled {series.label!r}."


def pets():
    probabilities = np.array([[0.1, 0.3, 0.6, 0.9], [0.7, 0.5, 0.3, 0.08], [0.2, 0.2, 0.1, 0.02]])
    return np.array([-2.0, 0.0, 1.0, 3.0]), probabilities, ["cat", "dog", "fox"]


@public
def test_plot_curves(plot_classes):
    """Draws each class's probabilities against the scores."""
    has_curves(drawn(plot_classes, *pets()), *pets())


@public
def test_plot_labels(plot_classes):
    """Labels both axes, and names the classes in a legend."""
    has_labels(drawn(plot_classes, *pets()), *pets())


def test_plot_other_classes(plot_classes):
    """Draws and names other classes.

    Take the scores, the names and the number of classes from the arguments, and draw the rows
    as they are.
    """
    given = (
        np.array([1.0, 2.5, 3.0, 7.0]),
        np.random.RandomState(41).rand(4, 4),
        ["willow", "birch", "oak", "maple"],
    )
    axes = drawn(plot_classes, *given)
    has_curves(axes, *given)
    # A missing label has already been charged by the public check.
    if axes.xlabel and axes.ylabel and axes.legend:
        has_labels(axes, *given)


# ---- output_choices: all hidden, because students can read public checks


def chooses(output_choices, task, wanted):
    given = output_choices.value()
    assert isinstance(given, dict)
    word = {tidy(key): tidy(value) for key, value in given.items()}.get(tidy(task))
    assert word == wanted or (word, wanted) == ("linear", "identity")


def test_choice_digit(output_choices):
    """Suits the handwritten digit.

    How many of the ten answers can be right for one figure?
    """
    chooses(output_choices, "digit", "softmax")


def test_choice_temperature(output_choices):
    """Suits tomorrow's temperature.

    What range of values must the network be able to give?
    """
    chooses(output_choices, "temperature", "identity")


def test_choice_spam(output_choices):
    """Suits the spam filter.

    Work out what each of the three outputs does to a single score.
    """
    chooses(output_choices, "spam", "sigmoid")


def test_choice_instruments(output_choices):
    """Suits the instruments in a recording.

    Does hearing one instrument rule out the others?
    """
    chooses(output_choices, "instruments", "sigmoid")


def test_choice_next_word(output_choices):
    """Suits the next word.

    How many words can take the next place in one sentence?
    """
    chooses(output_choices, "next word", "softmax")


def test_choice_robot(output_choices):
    """Suits the robot's drift.

    Are the two numbers probabilities?
    """
    chooses(output_choices, "robot", "identity")
