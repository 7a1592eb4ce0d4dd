"""Each parameter is the student's function of that name. A check is hidden unless marked public."""

from functools import cache

import numpy as np

from autograder import Failure, public, weight

# Stand-ins for the student's own activations, so that a wrong relu or sigmoid is not charged again.
NEUTRAL = {"hidden_activation": np.tanh, "output_activation": np.sin}


@cache
def numbers(seed, *shape):
    return np.random.RandomState(seed).randn(*shape) * 2


@cache
def network(seed, *sizes):
    """Weights, and biases that are not zero."""
    rng = np.random.RandomState(seed)
    shapes = list(zip(sizes[1:], sizes, strict=False))
    return [rng.randn(*shape) * 0.7 for shape in shapes], [rng.randn(rows, 1) for rows, _ in shapes]


def traces(forward_pass, x, weights, biases):
    """Right with the stand-ins or with its own defaults. Ignoring stand-ins has its own checks."""
    try:
        return forward_pass.agrees_on(x, weights, biases, **NEUTRAL)
    except Failure as with_stand_ins:
        if with_stand_ins.kind not in ("values", "raised"):
            raise
        try:
            return forward_pass.agrees_on(x, weights, biases)
        except Failure:
            raise with_stand_ins from None


def traces_by_default(forward_pass, relu, sigmoid, x, weights, biases):
    """Right with its default activations, unless the fault lies in the student's own two."""
    own = {"hidden_activation": "relu", "output_activation": "sigmoid"}
    broken = " and ".join(name for name, f in (("relu", relu), ("sigmoid", sigmoid)) if f.failed)
    if broken and forward_pass.defaults() == own:
        forward_pass.agrees_on(x, weights, biases, **NEUTRAL)
        forward_pass.remark(
            f"The trace was checked with NumPy's functions in place of your {broken}, so that "
            "costs nothing here. If the trace in your notebook looks wrong, that is only because "
            f"of {broken}."
        )
        return
    try:
        forward_pass.agrees_on(x, weights, biases)
    except Failure as by_default:
        # An activation may have a fault that its own checks have not charged for.
        if forward_pass.defaults() != own:
            raise
        try:
            forward_pass.agrees_on(x, weights, biases, **NEUTRAL)
        except Failure:
            raise by_default from None


# ---- relu


@public
def test_relu_values(relu):
    """Keeps positive entries, and turns the others into 0."""
    relu.agrees_on(np.array([-2.0, -0.5, 0.0, 0.75, 3.0]))
    relu.agrees_on(np.linspace(-9.7, 9.7, 41))


@public
def test_relu_shapes(relu):
    """Keeps the shape of a matrix, and of a 3-D array of integers."""
    relu.agrees_on(np.array([[1.5, -2.0, 0.25], [-0.1, 4.0, -3.0]]))
    relu.agrees_on(np.arange(-4, 4).reshape(2, 2, 2))


@public
def test_relu_range(relu):
    """Is right for tiny and huge entries."""
    relu.agrees_on(np.array([[-1e200, -1e6, -1e-7, 1e-7, 1e6 + 0.1, 1e200]]))


@public
def test_relu_argument(relu):
    """Leaves its argument unchanged."""
    relu.agrees_on(np.array([[-1.0], [2.5], [-3.0]])).keeps_arguments()


@weight(1.5)
def test_relu_other_shapes(relu):
    """Is right for other values and shapes.

    Try an array with a single entry, a column, and one with more than three dimensions.
    """
    relu.agrees_on(np.array([-0.3]))
    relu.agrees_on(numbers(11, 3, 1, 4, 2))
    relu.agrees_on(abs(numbers(12, 6, 1)))


def test_relu_integers(relu):
    """Is right for arrays of integers."""
    relu.agrees_on(np.array([[7, -12, 0], [-1, 1, 2**40 + 1]]))


def test_relu_extremes(relu):
    """Is right from the tiniest entries to the largest.

    ReLU has no ceiling and no threshold but 0.
    """
    sizes = np.array([3e-12, 2e-10, 1e-5, 0.123456789012, 777.0, 1e39, 1e300])
    relu.agrees_on(np.concatenate([sizes, -sizes]))


@weight(0.5)
def test_relu_other_arguments(relu):
    """Leaves other arguments unchanged."""
    relu.agrees_on(numbers(13, 7)).keeps_arguments()


# ---- sigmoid


@public
def test_sigmoid_values(sigmoid):
    """Follows the formula for ordinary inputs."""
    sigmoid.agrees_on(np.array([-2.0, -0.5, 0.0, 1.0, 3.0]))


@public
def test_sigmoid_shapes(sigmoid):
    """Keeps the shape of a matrix, and of a 3-D array of integers."""
    sigmoid.agrees_on(np.array([[1.5, -2.0, 0.25], [-0.1, 4.0, -3.0]]))
    sigmoid.agrees_on(np.arange(-4, 4).reshape(2, 2, 2))


@public
def test_sigmoid_tails(sigmoid):
    """Stays accurate as the curve flattens."""
    sigmoid.agrees_on(np.arange(-40.0, 41.0))


@public
@weight(1.5)
def test_sigmoid_overflow(sigmoid):
    """Handles huge inputs without overflow."""
    sigmoid.agrees_on(np.array([-1000.0, 0.0, 1000.0])).is_stable()
    sigmoid.agrees_on(np.array([1000.0, 1e200])).is_stable()
    sigmoid.agrees_on(np.array([-1e200])).is_stable()


@public
@weight(0.5)
def test_sigmoid_argument(sigmoid):
    """Leaves its argument unchanged."""
    sigmoid.agrees_on(np.array([[-600.0], [0.5], [600.0]])).keeps_arguments()


@weight(2)
def test_sigmoid_other_shapes(sigmoid):
    """Is right for other values and shapes.

    Try an array with a single entry, and one with more than three dimensions.
    """
    sigmoid.agrees_on(np.array([-0.3]))
    sigmoid.agrees_on(numbers(21, 3, 1, 4, 2))


def test_sigmoid_integers(sigmoid):
    """Is right for arrays of integers.

    The result holds fractions even when the input does not.
    """
    sigmoid.agrees_on(np.array([[3, -7, 0], [-1, 1, 12]]))


def test_sigmoid_accuracy(sigmoid):
    """Is accurate near zero and far from it.

    Clip only where the curve is flat to within the stated tolerance, and clip the input, not
    the output.
    """
    sizes = np.array([1e-8, 1e-4, 6.5, 13.25, 19.5, 24.0, 27.3, 60.0, 333.0, 690.0])
    sigmoid.agrees_on(np.concatenate([sizes, -sizes]))


@weight(2.5)
def test_sigmoid_stability(sigmoid):
    """Never overflows, however large the input.

    No exponential may overflow for any entry, not even one whose result you then discard.
    """
    sizes = np.array([0.5, 499.0, 709.9, 746.0, 5e4, 1e300])
    sigmoid.agrees_on(np.stack([sizes, -sizes])).is_stable()
    sigmoid.agrees_on(np.array([-(10**12), -800])).is_stable()
    sigmoid.agrees_on(np.array([800.0, 1e12])).is_stable()


@weight(0.5)
def test_sigmoid_other_arguments(sigmoid):
    """Leaves other arguments unchanged."""
    sigmoid.agrees_on(np.array([-1e9, -2.5, 0.1, 650.0])).keeps_arguments()


# ---- forward_pass


@public
def test_trace(forward_pass, relu, sigmoid):
    """Gives every z and a of the lesson's 2-4-3-1 trace."""
    rng = np.random.RandomState(42)
    weights = [rng.randn(*shape) * 0.5 for shape in ((4, 2), (3, 4), (1, 3))]
    biases = [np.zeros((units, 1)) for units in (4, 3, 1)]
    traces_by_default(forward_pass, relu, sigmoid, np.array([0.5, 0.8]), weights, biases)


@public
def test_biases(forward_pass):
    """Traces a 2-4-3-1 network whose biases are not zero."""
    traces(forward_pass, np.array([[0.5], [0.8]]), *network(3, 2, 4, 3, 1))


@public
def test_batch(forward_pass):
    """Handles a batch of examples, and leaves its arguments unchanged."""
    traces(forward_pass, numbers(2, 3, 4), *network(2, 3, 3, 3, 3)).keeps_arguments()


@public
def test_one_layer(forward_pass):
    """Handles a network of one layer, and a 1-D x of integers."""
    traces(forward_pass, np.array([1, -2, 3]), *network(4, 3, 2)).keeps_arguments()


@public
def test_given_activations(forward_pass):
    """Calls the activation functions that it is given."""
    forward_pass.agrees_on(np.array([[0.5], [0.8]]), *network(3, 2, 4, 3, 1), **NEUTRAL)


def test_depths(forward_pass):
    """Handles other depths and widths.

    Take the number of layers from the arguments. Try one layer, and seven.
    """
    traces(forward_pass, numbers(31, 2, 1), *network(31, 2, 3, 1, 2, 2, 4, 2, 3))
    traces(forward_pass, numbers(32, 4, 1), *network(32, 4, 5))


def test_flat_input(forward_pass):
    """Turns a 1-D x into a column, without changing the caller's array.

    The column is also what activations[0] must hold.
    """
    traces(forward_pass, numbers(33, 4), *network(33, 4, 4, 2)).keeps_arguments()


def test_other_batches(forward_pass):
    """Handles batches of any size, with the layers in tuples.

    Each column is an example, even when x is square or has a single row.
    """
    traces(forward_pass, numbers(34, 3, 3), *map(tuple, network(34, 3, 5, 3)))
    traces(forward_pass, numbers(35, 1, 6), *network(35, 1, 2, 1))


def test_other_activations(forward_pass):
    """Works with other activation functions, and with very large and very small numbers.

    Use the functions passed in, and never clip or round a pre-activation.
    """
    x = numbers(36, 3, 3) * np.array([1e7, 1.0, 1e-7])
    forward_pass.agrees_on(x, *network(36, 3, 4, 2, 2), np.absolute, np.negative).keeps_arguments()


def test_default_activations(forward_pass, relu, sigmoid):
    """Uses relu and sigmoid unless told otherwise."""
    traces_by_default(forward_pass, relu, sigmoid, numbers(37, 3, 5), *network(37, 3, 6, 4, 2))
