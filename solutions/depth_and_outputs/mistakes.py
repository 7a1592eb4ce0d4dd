"""Known wrong answers. Each hint continues "This looks like a version that", and shows no code."""

import matplotlib.pyplot as plt
import numpy as np

from autograder import mistake


@mistake(
    "layer_plan",
    "has each weight matrix the wrong way round. Which of the two sizes gives the number of rows?",
)
def shapes_transposed(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = pairs
    bias_shapes = [(n_out, 1) for _, n_out in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in + n_out for n_in, n_out in pairs)


@mistake(
    "layer_plan", "makes each bias 1-D. Here a bias is a column, so its shape has two numbers."
)
def flat_bias_shapes(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = [(n_out, n_in) for n_in, n_out in pairs]
    bias_shapes = [(n_out,) for _, n_out in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in + n_out for n_in, n_out in pairs)


@mistake(
    "layer_plan", "gives a layer one bias for each input. Biases belong to the layer's own units."
)
def bias_for_each_input(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = [(n_out, n_in) for n_in, n_out in pairs]
    bias_shapes = [(n_in, 1) for n_in, _ in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in + n_in for n_in, n_out in pairs)


@mistake("layer_plan", "counts only the weights. Training has to find the biases too.")
def biases_not_counted(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = [(n_out, n_in) for n_in, n_out in pairs]
    bias_shapes = [(n_out, 1) for _, n_out in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in for n_in, n_out in pairs)


@mistake("layer_plan", "counts one bias for each layer. How many entries does a layer's b have?")
def one_bias_for_a_layer(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = [(n_out, n_in) for n_in, n_out in pairs]
    bias_shapes = [(n_out, 1) for _, n_out in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in + 1 for n_in, n_out in pairs)


@mistake("layer_plan", "counts biases for the inputs as well. The first size is not a layer.")
def inputs_have_biases(sizes):
    pairs = list(zip(sizes, sizes[1:]))
    weight_shapes = [(n_out, n_in) for n_in, n_out in pairs]
    bias_shapes = [(n_out, 1) for _, n_out in pairs]
    return weight_shapes, bias_shapes, sum(n_out * n_in for n_in, n_out in pairs) + sum(sizes)


@mistake(
    "collapse",
    "multiplies the matrices in the order of the list. "
    "The first layer meets x first, so on which side does it stand?",
)
def product_in_the_wrong_order(weights, biases):
    W, b = weights[0], biases[0]
    for V, c in zip(weights[1:], biases[1:]):
        W, b = W @ V, V @ b + c
    return W, b


@mistake("collapse", "multiplies entry by entry. Chaining layers takes the matrix product.")
def entrywise_product(weights, biases):
    W, b = weights[0], biases[0]
    for V, c in zip(weights[1:], biases[1:]):
        W, b = V * W, V * b + c
    return W, b


@mistake(
    "collapse",
    "simply adds the biases. An early bias still has the later layers' weights to pass through.",
)
def biases_added_up(weights, biases):
    W, b = weights[0], biases[0]
    for V, c in zip(weights[1:], biases[1:]):
        W, b = V @ W, b + c
    return W, b


@mistake("collapse", "keeps only the last bias. The earlier ones move the output too.")
def last_bias_alone(weights, biases):
    W, b = weights[0], biases[0]
    for V, c in zip(weights[1:], biases[1:]):
        W, b = V @ W, c
    return W, b


@mistake(
    "collapse",
    "sends the bias through the product of all the weights so far. "
    "Which layers does it really pass through?",
)
def bias_through_the_product(weights, biases):
    W, b = weights[0], biases[0]
    for V, c in zip(weights[1:], biases[1:]):
        W = V @ W
        b = W @ b + c
    return W, b


@mistake("collapse", "always combines exactly two layers. Take their number from the arguments.")
def two_layers_only(weights, biases):
    return weights[1] @ weights[0], weights[1] @ biases[0] + biases[1]


@mistake(
    "collapse", "takes layers out of the caller's lists. Read them, and leave them as they were."
)
def empties_the_lists(weights, biases):
    W, b = weights.pop(0), biases.pop(0)
    for V, c in zip(weights, biases):
        W, b = V @ W, V @ b + c
    return W, b


@mistake(
    "xor_network",
    "has an array the wrong way round, or of the wrong size. Each unit has a row: see part 1.",
)
def xor_shapes_do_not_fit():
    xor_network = {"W1": [[2, 0], [0, 2]], "b1": [[0], [0]], "W2": [[1], [1]], "b2": [[0]]}


@mistake(
    "xor_network",
    "has a hidden unit that never wakes up, and so cannot help. Look at its weights and its bias.",
)
def unit_never_wakes():
    xor_network = {"W1": [[1, 0], [0, 1]], "b1": [[0], [-1]], "W2": [[1, 1]], "b2": [[0]]}


@mistake(
    "xor_network",
    "never lets ReLU cut anything off, so its layers collapse into one. "
    "What would make a z negative?",
)
def relu_never_bends():
    xor_network = {"W1": [[1, 0], [0, 1]], "b1": [[0], [0]], "W2": [[1, -1]], "b2": [[0]]}


@mistake(
    "xor_network",
    "also says yes when both inputs are 1. "
    "What could pull the output back down for that input alone?",
)
def inclusive_or():
    xor_network = {"W1": [[1, 1], [1, 1]], "b1": [[0], [-1]], "W2": [[1, 1]], "b2": [[0]]}


@mistake(
    "xor_network",
    "has yes and no the wrong way round. It should say yes when the two inputs differ.",
)
def yes_and_no_swapped():
    xor_network = {"W1": [[1, -1], [-1, 1]], "b1": [[0], [0]], "W2": [[-1, -1]], "b2": [[1]]}


@mistake(
    "xor_network",
    "says no to every input. A yes needs an output above 0.5, and 0.5 itself is not enough.",
)
def never_says_yes():
    xor_network = {"W1": [[1, -1], [-1, 1]], "b1": [[0], [0]], "W2": [[0.5, 0.5]], "b2": [[0]]}


@mistake("silent_shares", "measures the units that are awake. The silent ones are wanted.")
def counts_the_active(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.mean(a > 0))
    return shares


@mistake("silent_shares", "gives percentages. A share runs from 0 to 1.")
def percentages(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(100 * np.mean(a == 0))
    return shares


@mistake(
    "silent_shares",
    "divides by the number of units. How many outputs does a layer give for a whole batch?",
)
def divides_by_the_units(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.sum(a == 0) / len(a))
    return shares


@mistake(
    "silent_shares", "counts only a negative z as silent. What does ReLU give when z is exactly 0?"
)
def zero_is_not_silent(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.mean(z < 0))
    return shares


@mistake("silent_shares", "gives the next layer z. It should get what comes out of the ReLU.")
def passes_z_on(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = z
        shares.append(np.mean(z <= 0))
    return shares


@mistake("silent_shares", "never adds the biases, which help to decide whether a unit wakes up.")
def forgets_the_biases(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a
        a = np.maximum(0, z)
        shares.append(np.mean(a == 0))
    return shares


@mistake(
    "silent_shares",
    "counts only the units that are silent for every example. Each single output counts.",
)
def always_silent_units(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.mean((a == 0).all(axis=1)))
    return shares


@mistake("silent_shares", "leaves out the last layer. Here every layer has a ReLU, and a share.")
def skips_the_last_layer(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights[:-1], biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.mean(a == 0))
    return shares


@mistake(
    "silent_shares",
    "treats tiny outputs as silent. ReLU's zeros are exact, so no tolerance is needed.",
)
def nearly_zero_is_silent(x, weights, biases):
    a, shares = x, []
    for W, b in zip(weights, biases):
        z = W @ a + b
        a = np.maximum(0, z)
        shares.append(np.mean(np.isclose(a, 0)))
    return shares


@mistake(
    "sigmoid",
    "is safe in float64, but still overflows in float32. At what power does float32 run out?",
)
def safe_only_in_float64(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


@mistake(
    "sigmoid",
    "lets very negative inputs reach the exponential, where they overflow. Rein them in first.",
)
def no_overflow_guard(z):
    return 1 / (1 + np.exp(-z))


@mistake(
    "sigmoid",
    "counts on np.where to skip the dangerous branch. "
    "Both branches are computed before it chooses.",
)
def where_computes_both(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@mistake(
    "sigmoid",
    "turns float32 into float64. Whatever you work in, the result must have the argument's dtype.",
)
def widens_to_float64(z):
    return 1 / (1 + np.exp(-np.clip(z.astype(float), -500, 500)))


@mistake(
    "sigmoid",
    "turns everything into float32. A float64 argument must keep its dtype, and its digits.",
)
def narrows_to_float32(z):
    return 1 / (1 + np.exp(-np.clip(z, -80, 80).astype(np.float32)))


@mistake(
    "sigmoid",
    "flattens the curve where it is still moving. "
    "If you clip, clip the input, far out on the flat part.",
)
def clip_too_tight(z):
    return 1 / (1 + np.exp(-np.clip(z, -20, 20)))


@mistake(
    "sigmoid",
    "has the curve back to front: it falls where it should rise. Check the sign in the exponent.",
)
def lost_minus_sign(z):
    return 1 / (1 + np.exp(np.clip(z, -80, 80)))


@mistake(
    "softmax",
    "takes the exponential of the raw scores, which overflows. "
    "Only their differences matter, so shift them first.",
)
def no_shift(z):
    powers = np.exp(z)
    return powers / powers.sum(axis=0)


@mistake(
    "softmax",
    "shifts the whole batch by one number. A column far below the others then underflows to 0 / 0.",
)
def one_shift_for_the_batch(z):
    powers = np.exp(z - z.max())
    return powers / powers.sum(axis=0)


@mistake("softmax", "makes the whole batch add up to 1. Each example needs a total of its own.")
def one_sum_for_the_batch(z):
    powers = np.exp(z - z.max(axis=0))
    return powers / powers.sum()


@mistake(
    "softmax",
    "makes each row add up to 1. An example is a column, so which axis runs over its classes?",
)
def along_the_rows(z):
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake(
    "softmax",
    "works along the rows and loses that axis, so the results no longer line up with z. "
    "Print their shapes: you need one number for each column.",
)
def rows_without_keepdims(z):
    powers = np.exp(z - z.max(axis=1))
    return powers / powers.sum(axis=1)


@mistake(
    "softmax",
    "shifts by a number that can leave some scores far above 0. Which choice leaves none above it?",
)
def shifts_by_the_mean(z):
    powers = np.exp(z - z.mean(axis=0))
    return powers / powers.sum(axis=0)


@mistake(
    "softmax",
    "clips the scores, which turns different large scores into a tie. Keep their differences.",
)
def clips_the_scores(z):
    powers = np.exp(np.clip(z, -500, 500))
    return powers / powers.sum(axis=0)


@mistake(
    "softmax",
    "clips the probabilities, so the smallest ones come out too large. Leave them as they are.",
)
def clips_the_probabilities(z):
    powers = np.exp(z - z.max(axis=0))
    return np.clip(powers / powers.sum(axis=0), 1e-7, 1 - 1e-7)


@mistake(
    "softmax",
    "stores its results in an array of the input's type. "
    "For integer scores, every fraction is cut off.",
)
def integer_buffer(z):
    result = np.zeros_like(z)
    for j in range(z.shape[1]):
        powers = np.exp(z[:, j] - z[:, j].max())
        result[:, j] = powers / powers.sum()
    return result


@mistake("softmax", "shifts the caller's own array, as -= does. Work on a new one.")
def shifts_in_place(z):
    z -= z.max(axis=0)
    return np.exp(z) / np.exp(z).sum(axis=0)


@mistake(
    "plot_classes",
    "starts a new set of axes for each class. The curves are easier to compare on one.",
)
def separate_axes(scores, probabilities, names):
    for row, name in zip(probabilities, names):
        plt.figure()
        plt.plot(scores, row, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")
    plt.legend()


@mistake(
    "plot_classes",
    "leaves out the scores, so Matplotlib numbers the points 0, 1, 2 and so on along the x axis.",
)
def no_x_values(scores, probabilities, names):
    for row, name in zip(probabilities, names):
        plt.plot(row, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")
    plt.legend()


@mistake("plot_classes", "has the scores going up the y axis. Matplotlib takes the x values first.")
def axes_swapped(scores, probabilities, names):
    for row, name in zip(probabilities, names):
        plt.plot(row, scores, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")
    plt.legend()


@mistake(
    "plot_classes",
    "draws some classes but not all. How many times does your loop run, and what is inside it?",
)
def class_left_out(scores, probabilities, names):
    for row, name in zip(probabilities[1:], names[1:]):
        plt.plot(scores, row, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")
    plt.legend()


@mistake(
    "plot_classes",
    "leaves an axis without a label. A reader needs to know what each direction measures.",
)
def unlabelled_axis(scores, probabilities, names):
    for row, name in zip(probabilities, names):
        plt.plot(scores, row, label=name)
    plt.legend()


@mistake(
    "plot_classes",
    "shows no legend. Labels appear only if you ask for a legend after the curves are drawn.",
)
def no_legend(scores, probabilities, names):
    for row, name in zip(probabilities, names):
        plt.plot(scores, row, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")


@mistake(
    "plot_classes",
    "does not give each curve its own name. Take the names from the argument, one for each row.",
)
def wrong_names(scores, probabilities, names):
    for row, name in zip(probabilities, sorted(names)):
        plt.plot(scores, row, label=name)
    plt.xlabel("score")
    plt.ylabel("probability")
    plt.legend()


@mistake(
    "output_choices",
    "leaves out a task, or uses a word that is not one of the three. Run the spelling cell.",
)
def unreadable_choice():
    output_choices = {
        "digit": "softmax",
        "temperature": "relu",
        "spam": "sigmoid",
        "instruments": "sigmoid",
        "next word": "softmax",
        "robot": "identity",
    }


@mistake(
    "output_choices",
    "squeezes a quantity into the range from 0 to 1. Is every answer a probability?",
)
def squeezes_a_quantity():
    output_choices = {
        "digit": "softmax",
        "temperature": "identity",
        "spam": "sigmoid",
        "instruments": "sigmoid",
        "next word": "softmax",
        "robot": "softmax",
    }


@mistake(
    "output_choices",
    "leaves raw scores where probabilities are wanted. A score can be any number at all.",
)
def raw_scores():
    output_choices = {
        "digit": "softmax",
        "temperature": "identity",
        "spam": "identity",
        "instruments": "sigmoid",
        "next word": "softmax",
        "robot": "identity",
    }


@mistake(
    "output_choices",
    "makes outputs add up to 1 where they need not. Is exactly one of the units always right?",
)
def needless_rivals():
    output_choices = {
        "digit": "softmax",
        "temperature": "identity",
        "spam": "sigmoid",
        "instruments": "softmax",
        "next word": "softmax",
        "robot": "identity",
    }


@mistake(
    "output_choices",
    "treats rival answers as separate questions. Can two of them be right at once?",
)
def rivals_kept_apart():
    output_choices = {
        "digit": "sigmoid",
        "temperature": "identity",
        "spam": "sigmoid",
        "instruments": "sigmoid",
        "next word": "sigmoid",
        "robot": "identity",
    }
