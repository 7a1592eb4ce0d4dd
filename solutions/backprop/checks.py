"""Each parameter is the student's work of that name. A check is hidden unless marked public."""

import numpy as np

from autograder import Failure, public, weight

# Finite differences carry rounding error, so parts 4 and 5 are compared less strictly.
LOOSE = {"relative": 1e-6, "absolute": 1e-6}


def numbers(seed, *shape):
    return np.random.RandomState(seed).randn(*shape).round(3)


def parameters(seed, *sizes):
    """Weights, and biases that are not zero."""
    layers = range(1, len(sizes))
    return (
        [numbers(seed + i, sizes[i], sizes[i - 1]) for i in layers],
        [numbers(seed + 50 + i, sizes[i], 1) for i in layers],
    )


# ---- cross_entropy


@public
def test_loss_values(cross_entropy):
    """Gives the mean loss of a batch, and of a single example."""
    cross_entropy.agrees_on(np.array([[2.0, -1.0, 0.5], [0.0, 1.5, 3.0]]), np.array([0, 1, 0]))
    cross_entropy.agrees_on(np.array([[2.0], [0.0]]), np.array([0]))


@public
def test_loss_classes(cross_entropy):
    """Handles more classes, and leaves its arguments unchanged."""
    cross_entropy.agrees_on(numbers(1, 3, 3), np.array([2, 0, 1])).keeps_arguments()
    cross_entropy.agrees_on(numbers(2, 4, 5), np.array([1, 0, 2, 2, 0])).keeps_arguments()


@public
def test_loss_large_logits(cross_entropy):
    """Handles large logits without overflow."""
    cross_entropy.agrees_on(np.array([[1002.0], [1000.0]]), np.array([0])).is_stable()
    cross_entropy.agrees_on(
        np.array([[1002.0, -900.0], [1000.0, -903.0]]), np.array([0, 1])
    ).is_stable()


@public
def test_loss_sure_and_wrong(cross_entropy):
    """Charges in full for being sure and wrong."""
    cross_entropy.agrees_on(np.array([[-800.0], [0.0]]), np.array([0])).is_stable()


@weight(2)
def test_loss_other_batches(cross_entropy):
    """Is right for other batches, and leaves them unchanged.

    Each column is an example, even in a square array, and a class may be missing from the labels.
    """
    cross_entropy.agrees_on(3 * numbers(11, 4, 4), np.array([1, 1, 0, 2])).keeps_arguments()
    cross_entropy.agrees_on(numbers(12, 7, 1), np.array([5]))
    cross_entropy.agrees_on(numbers(13, 2, 9), np.ones(9, dtype=int))


@weight(2)
def test_loss_stability(cross_entropy):
    """Stays accurate and safe, however large the logits.

    One batch can hold very high and very low columns, and a true class can be far behind the
    others.
    """
    offsets = np.array([0.0, 9e4, -9e4, 720.0, -760.0])
    cross_entropy.agrees_on(numbers(14, 3, 5) + offsets, np.array([0, 2, 1, 1, 2])).is_stable()
    cross_entropy.agrees_on(2e4 * numbers(15, 3, 4), np.array([1, 0, 2, 0])).is_stable()


# ---- tanh_derivative


@public
def test_tanh_values(tanh_derivative):
    """Gives the slope of tanh, and leaves its argument unchanged."""
    tanh_derivative.agrees_on(np.array([-2.0, -0.5, 0.0, 1.0, 3.0])).keeps_arguments()
    tanh_derivative.agrees_on(np.arange(-20, 21) / 5)


@public
def test_tanh_large_entries(tanh_derivative):
    """Keeps the shape of a matrix, and handles large entries without overflow."""
    tanh_derivative.agrees_on(np.array([[-1000.0, 0.25, 8.0], [-6.0, 400.0, 1000.0]])).is_stable()


def test_tanh_other_shapes(tanh_derivative):
    """Is right for other values and shapes, and leaves them unchanged.

    Try a single entry, a square matrix and a 3-D array.
    """
    for shape in ((1,), (3, 3), (2, 1, 4)):
        tanh_derivative.agrees_on(2 * numbers(21, *shape)).keeps_arguments()


def test_tanh_range(tanh_derivative):
    """Is accurate and safe near zero and far from it.

    Exponentials, cosh and their squares all overflow for large entries.
    """
    sizes = np.array([1e-8, 1e-3, 5.5, 9.25, 30.0, 360.0, 711.0, 1e5])
    tanh_derivative.agrees_on(np.concatenate([sizes, -sizes])).is_stable()


# ---- relu_derivative


@public
def test_relu_values(relu_derivative):
    """Gives the slope on each side, and leaves its argument unchanged."""
    relu_derivative.agrees_on(np.array([-2.0, -0.5, 0.25, 3.0])).keeps_arguments()
    relu_derivative.agrees_on(np.arange(-20, 20) / 5 + 0.1)


@public
def test_relu_corner(relu_derivative):
    """Keeps the shape of a matrix, and is right at the corner and next to it."""
    relu_derivative.agrees_on(np.array([[-1.5, 0.0, 2.0], [1e-9, -1e-9, 40.0]]))


def test_relu_other_shapes(relu_derivative):
    """Is right for other values and shapes, and leaves them unchanged.

    Try a single entry, a square matrix and a 3-D array.
    """
    for shape in ((1,), (3, 3), (2, 1, 4)):
        relu_derivative.agrees_on(numbers(31, *shape)).keeps_arguments()


def test_relu_range(relu_derivative):
    """Is right from the tiniest entries to the largest.

    The slope changes at 0 and nowhere else, and the lesson says what it is there.
    """
    sizes = np.array([0.0, 1e-30, 1e-7, 0.6, 1e5])
    relu_derivative.agrees_on(np.concatenate([sizes, -sizes]))


# ---- backward


def matches_finite_differences(backward, seed, sizes, examples, scale=1):
    """The network has sine activations and its own loss, so that no other exercise plays a part."""
    weights, biases = parameters(seed, *sizes)
    X, delta = numbers(seed, sizes[0], examples), scale * numbers(seed + 99, sizes[-1], examples)

    def every_z():
        found = []
        for matrix, column in zip(weights, biases, strict=True):
            found.append(matrix.dot(np.sin(found[-1]) if found else X) + column)
        return found

    def nudged(array):
        """The loss is a weighted sum of the logits, which makes delta its exact derivative."""
        found = np.zeros(array.shape)
        for index, value in np.ndenumerate(array.copy()):
            array[index] = value + 1e-6
            above = every_z()[-1]
            array[index] = value - 1e-6
            found[index] = np.vdot(delta, above - every_z()[-1]) / 2e-6
            array[index] = value
        return found

    hidden = every_z()[:-1]
    # Rounded, so that every machine asks the same question whatever the last bit of its sine.
    inputs, slopes = (
        [X] + [np.sin(z).round(10) for z in hidden],
        [np.cos(z).round(10) for z in hidden],
    )
    loosely = backward.within(**LOOSE)
    # The reference comes first because it describes a wrong type or shape better.
    call = loosely.agrees_on(weights, inputs, slopes, delta)
    loosely.expect(call.got[0], [nudged(matrix) for matrix in weights], "weight_grads")
    loosely.expect(call.got[1], [nudged(column) for column in biases], "bias_grads")
    return call


@public
def test_backward_by_hand(backward):
    """Is right for a 2-2-2 network that is small enough to follow on paper."""
    weights = [np.array([[1.0, -1.0], [2.0, 1.0]]), np.array([[1.0, 2.0], [-3.0, 4.0]])]
    inputs = [np.array([[1.0, 2.0], [3.0, -1.0]]), np.array([[-1.0, 2.0], [4.0, 3.0]])]
    slopes = [np.array([[0.5, 1.0], [2.0, 0.25]])]
    backward.within(**LOOSE).agrees_on(weights, inputs, slopes, np.array([[1.0, -2.0], [3.0, 5.0]]))


@public
def test_backward_one_layer(backward):
    """Matches finite differences for a single layer."""
    matches_finite_differences(backward, 100, (3, 2), examples=4)


@public
def test_backward_hidden_layer(backward):
    """Matches finite differences for a 2-4-3 network and one example."""
    matches_finite_differences(backward, 200, (2, 4, 3), examples=1)


@public
def test_backward_deep(backward):
    """Matches finite differences for a 2-3-3-2 network, and leaves its arguments unchanged."""
    matches_finite_differences(backward, 300, (2, 3, 3, 2), examples=5).keeps_arguments()


def test_backward_depths(backward):
    """Matches finite differences at other depths.

    Take the number of layers from the arguments. Try five layers, some with a single unit.
    """
    matches_finite_differences(backward, 400, (1, 3, 1, 2, 2, 1), examples=3)


def test_backward_square(backward):
    """Matches finite differences when every array is square, and leaves its arguments unchanged.

    Here a missing transpose or a wrong index raises no error.
    """
    matches_finite_differences(backward, 500, (2, 2, 2, 2), examples=2).keeps_arguments()


def test_backward_batches(backward):
    """Matches finite differences for small and large batches, and for a large delta.

    Use delta just as it comes: do not average, scale or clip it.
    """
    matches_finite_differences(backward, 600, (4, 1), examples=1)
    matches_finite_differences(backward, 700, (3, 2, 2), examples=12, scale=20)


# ---- MLP


def network(MLP, seed, *sizes):
    """It uses finite differences, so a wrong loss, slope or backward pass is not charged again."""
    net = MLP.within(**LOOSE)(list(sizes), seed, numerical=True)
    net.weights, net.biases = parameters(seed, *sizes)
    return net


def has_right_parameters(net):
    net.weights.agrees()
    net.biases.agrees()


@public
def test_mlp_step(MLP):
    """Moves every weight and bias downhill, and leaves the gradients unchanged."""
    net = network(MLP, 1, 2, 3, 2)
    gradients = parameters(10, 2, 3, 2)
    net.step(*gradients, 0.1)
    has_right_parameters(net)
    # What step returns is up to the student, so the call is only asked about its arguments.
    try:
        call = net.step.agrees_on(*gradients, 0.5)
    except Failure as failure:
        call = failure.call.finished()
    call.keeps_arguments()
    has_right_parameters(net)


@public
def test_mlp_fit(MLP):
    """Takes one step in each epoch, and returns the loss before each."""
    net = network(MLP, 2, 2, 2, 2)
    X, labels = numbers(2, 2, 5), np.array([0, 1, 1, 0, 1])
    net.fit.agrees_on(X, labels, 3, 0.5).keeps_arguments()
    has_right_parameters(net)
    net.fit.agrees_on(X, labels, 2, 0.25)


@public
def test_mlp_predict(MLP):
    """Picks the class with the largest logit, for two classes and for three."""
    network(MLP, 3, 2, 4, 2).predict.agrees_on(2 * numbers(3, 2, 8)).keeps_arguments()
    network(MLP, 4, 2, 4, 3).predict.agrees_on(2 * numbers(4, 2, 8))


def test_mlp_other_networks(MLP):
    """Fits and predicts with other depths, classes and batches.

    Try three layers, four classes, and a prediction for a single example. Predicting must
    change nothing.
    """
    net = network(MLP, 41, 3, 2, 2, 4)
    net.fit.agrees_on(numbers(41, 3, 4), np.array([3, 0, 1, 3]), 1, 0.3).keeps_arguments()
    net.predict.agrees_on(numbers(42, 3, 1))
    net.predict.agrees_on(3 * numbers(43, 3, 40)).keeps_arguments()
    has_right_parameters(net)


def test_mlp_longer_training(MLP):
    """Keeps going for every epoch, and carries on when it is fitted again.

    Use all the examples in every epoch, keep the learning rate fixed, and never stop early.
    """
    net = network(MLP, 51, 1, 2)
    X, labels = numbers(51, 1, 70), np.arange(70) % 2
    net.fit.agrees_on(X, labels, 50, 1.0)
    net.fit.agrees_on(X + 1, labels, 2, 0.2)
    has_right_parameters(net)


def moons(count, seed):
    """The lesson's moons, shuffled so that a point's position gives nothing away."""
    rng = np.random.RandomState(seed)
    order = rng.permutation(count)
    labels, angles = order % 2, np.linspace(0, np.pi, count)[order]
    arc = np.stack([2 * np.cos(angles) - 1, 2 * np.sin(angles) - 0.5])
    return (np.where(labels, -arc, arc) + 0.12 * rng.randn(2, count)).round(4), labels


def summed_gradients(weights, biases, X, labels, epochs):
    """The gradients along a 2-layer network's descent at rate 1, summed so one step covers it."""
    (W, V), (b, c) = weights, biases
    targets = np.eye(2)[:, labels]
    for _ in range(epochs):
        a = np.tanh(W @ X + b)
        odds = np.exp(V @ a + c)
        outer = (odds / odds.sum(axis=0) - targets) / len(labels)
        inner = V.T @ outer * (1 - a * a)
        W, b = W - inner @ X.T, b - inner.sum(axis=1, keepdims=True)
        V, c = V - outer @ a.T, c - outer.sum(axis=1, keepdims=True)
    return [weights[0] - W, weights[1] - V], [biases[0] - b, biases[1] - c]


# This check stays last, because it relies on the verdicts of all the others.
@weight(1.25)
def test_mlp_accuracy(MLP, cross_entropy, tanh_derivative, backward):
    """Learns the moons, and labels at least 93% of new points correctly.

    Run the training cell and look at its plots. If an earlier part is still wrong, this check
    also needs every other check of MLP to pass.
    """
    supplied = cross_entropy.failed or tanh_derivative.failed or backward.failed
    # Supplied gradients bypass most of fit,
    # so they could otherwise hand this mark to a wrong class.
    assert not (supplied and MLP.failed), "Mend the other checks of MLP first."
    seed = 62
    X, labels = moons(120, seed)
    new_points, new_labels = moons(400, seed + 100)
    if supplied:
        net = MLP([2, 8, 2], seed, numerical=True)
        net.step(*summed_gradients(net.weights.value(), net.biases.value(), X, labels, 199), 1.0)
        net.fit(X, labels, 1, 1.0)
    else:
        net = MLP([2, 8, 2], seed)
        net.fit(X, labels, 200, 1.0)
    guesses = net.predict(new_points)
    assert np.shape(guesses) == new_labels.shape, "predict must give one class for each point."
    accuracy = np.mean(guesses == new_labels)
    assert accuracy >= 0.93, f"It labels {accuracy:.1%} of the new points correctly."
    if supplied:
        MLP.remark(
            "The check supplied the gradients, so the mistake in an earlier part costs "
            "nothing here."
        )
