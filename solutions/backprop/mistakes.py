"""Known wrong answers. Each hint continues "This looks like a version that", and shows no code."""

import numpy as np
from lesson import MLP, forward

from autograder import mistake


@mistake(
    "cross_entropy",
    "exponentiates the logits as they come, so large ones overflow. "
    "What can you subtract first without changing the loss?",
)
def no_shift(logits, labels):
    s = logits
    return np.mean(np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))])


@mistake(
    "cross_entropy",
    "shifts the whole batch by one number. "
    "A column far below the others then underflows to nothing. What does each example need?",
)
def one_shift_for_the_batch(logits, labels):
    s = logits - logits.max()
    return np.mean(np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))])


@mistake(
    "cross_entropy",
    "reaches infinity when one class is far behind another. Does it take the logarithm of a "
    "probability that has become 0? Go through both facts in part 2 again.",
)
def log_of_a_probability(logits, labels):
    powers = np.exp(logits - logits.max(axis=0))
    p = powers / powers.sum(axis=0)
    return -np.log(p[labels, np.arange(len(labels))]).mean()


@mistake(
    "cross_entropy",
    "props up the probability with a small constant. That avoids log(0), "
    "but caps the loss of being sure and wrong. Can you do without the probability?",
)
def floor_under_the_probability(logits, labels):
    powers = np.exp(logits - logits.max(axis=0))
    p = powers / powers.sum(axis=0)
    return -np.log(p[labels, np.arange(len(labels))].clip(1e-15)).mean()


@mistake("cross_entropy", "adds up the examples' losses. Should a larger batch have a larger loss?")
def sums_the_losses(logits, labels):
    s = logits - logits.max(axis=0)
    return np.sum(np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))])


@mistake("cross_entropy", "returns a loss for each example. The batch needs a single number.")
def loss_for_each_example(logits, labels):
    s = logits - logits.max(axis=0)
    return np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))]


@mistake(
    "cross_entropy",
    "has the sign the wrong way round. "
    "A loss is never negative, and falls as the true class gets likelier.",
)
def log_likelihood(logits, labels):
    s = logits - logits.max(axis=0)
    return -np.mean(np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))])


@mistake(
    "cross_entropy",
    "compares a class's logits across the examples. "
    "Here an example is a column: which axis runs over its classes?",
)
def softmax_across_examples(logits, labels):
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    p = powers / powers.sum(axis=1, keepdims=True)
    return -np.log(p[labels, np.arange(len(labels))]).mean()


@mistake(
    "cross_entropy",
    "indexes with the labels alone, which picks whole rows. "
    "You want one entry from each column, as in plain_loss.",
)
def picks_whole_rows(logits, labels):
    s = logits - logits.max(axis=0)
    return np.mean(np.log(np.exp(s).sum(axis=0)) - s[labels])


@mistake(
    "cross_entropy",
    "shifts the logits inside the sum, but not the true class's logit. "
    "The shift only cancels if both have it.",
)
def half_shifted(logits, labels):
    s = logits - logits.max(axis=0)
    return np.mean(np.log(np.exp(s).sum(axis=0)) - logits[labels, np.arange(len(labels))])


@mistake(
    "cross_entropy",
    "shifts the caller's own logits. "
    "An operator such as -= writes into the array that it is given.",
)
def shifts_in_place(logits, labels):
    s = logits
    s -= logits.max(axis=0)
    return np.mean(np.log(np.exp(s).sum(axis=0)) - s[labels, np.arange(len(labels))])


@mistake(
    "tanh_derivative",
    "treats its argument as the activation. "
    "It is the pre-activation z: tanh has not been applied yet.",
)
def takes_z_for_the_activation(z):
    return 1 - z**2


@mistake(
    "tanh_derivative", "has lost a power. The slope of tanh is the same at z and at -z: is yours?"
)
def square_left_out(z):
    return 1 - np.tanh(z)


@mistake(
    "tanh_derivative",
    "borrows the pattern of the sigmoid's derivative. "
    "Work out the one for tanh from its own formula.",
)
def sigmoid_pattern(z):
    return np.tanh(z) * (1 - np.tanh(z))


@mistake(
    "tanh_derivative",
    "has a sign wrong. Far from zero tanh is flat, so what should its slope be there?",
)
def grows_at_the_ends(z):
    return 1 + np.tanh(z) ** 2


@mistake("tanh_derivative", "squares z before tanh is applied. Check where your brackets close.")
def square_inside(z):
    return 1 - np.tanh(z**2)


@mistake(
    "tanh_derivative",
    "is right on paper, but goes through cosh or an exponential, which overflows for large z. "
    "Can you say the same with tanh itself?",
)
def cosh_overflows(z):
    return 1 / np.cosh(z) ** 2


@mistake(
    "relu_derivative",
    "gives a slope of 1 at exactly 0. Look again at what we agreed for the corner.",
)
def one_at_the_corner(z):
    return np.where(z < 0, 0.0, 1.0)


@mistake(
    "relu_derivative", "returns the height of ReLU, not its slope. How steep is the rising piece?"
)
def height_for_slope(z):
    return z * (z > 0)


@mistake(
    "relu_derivative",
    "gives negative entries a slope of -1. What does ReLU look like to the left of 0?",
)
def sign_of_z(z):
    return np.sign(z)


@mistake(
    "relu_derivative",
    "divides by z, which gives NaN at 0. You can tell the slope without dividing.",
)
def divides_by_z(z):
    return z * (z > 0) / z


@mistake("relu_derivative", "writes the slopes into the caller's array. Make a new one.")
def overwrites_z(z):
    z[z > 0] = 1
    z[z < 0] = 0
    return z


@mistake(
    "relu_derivative",
    "uses Python's if on a whole array. That decides once, and each entry needs its own decision.",
)
def one_decision(z):
    return 1.0 if z > 0 else 0.0


@mistake(
    "backward",
    "divides by the number of examples. The delta that you are given has been divided already.",
)
def averages_again(weights, inputs, slopes, delta):
    dW, db = [], []
    delta = delta / delta.shape[1]
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "averages the biases' gradient over the examples. "
    "Compare it with the formula: where is the 1/m already?",
)
def mean_for_the_biases(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.mean(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward", "returns each bias's gradient as a 1-D array. It must be a column, like the bias."
)
def flat_bias_gradients(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "keeps a bias gradient for each example. "
    "One bias serves them all, so their effects must be combined.",
)
def bias_gradient_for_each_example(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta)
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "sums delta over the units. "
    "Each unit has a bias of its own: which axis runs over the examples?",
)
def sums_over_units(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=0).reshape(-1, 1))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "lists the gradients in the order that it finds them. The caller wants the first layer first.",
)
def last_layer_first(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.append(delta @ inputs[i].T)
        db.append(delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "carries delta back through the weights, but not through the activation. "
    "What are the slopes for?",
)
def slopes_left_out(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = weights[i].T @ delta
    return dW, db


@mistake(
    "backward",
    "sends delta through the weights in the forward direction. "
    "Going back, the sum runs over the other index of W.",
)
def transpose_left_out(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i] @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "gives each weight gradient with rows and columns exchanged. Row i belongs to unit i, as in W.",
)
def transposed_weight_gradients(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, inputs[i] @ delta.T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return dW, db


@mistake(
    "backward",
    "works out tanh's slopes for itself. "
    "Use the slopes that are passed in, since the activation may be another.",
)
def always_tanh(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * (1 - inputs[i] ** 2)
    return dW, db


@mistake(
    "backward",
    "uses the last hidden layer's slopes at every step back. Each hidden layer has its own.",
)
def same_slopes_throughout(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[-1]
    return dW, db


@mistake(
    "backward",
    "changes a list or an array that it was given. Both pop and operators such as *= do that.",
)
def changes_what_it_is_given(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes.pop()
    return dW, db


@mistake("backward", "returns the two lists in the other order. The weights' gradients come first.")
def gradients_swapped(weights, inputs, slopes, delta):
    dW, db = [], []
    for i in reversed(range(len(weights))):
        dW.insert(0, delta @ inputs[i].T)
        db.insert(0, delta.sum(axis=1, keepdims=True))
        if i:
            delta = (weights[i].T @ delta) * slopes[i - 1]
    return db, dW


@mistake("MLP", "steps along the gradient, which points uphill. Which way makes the loss fall?")
class climbs(MLP):
    def step(self, weight_grads, bias_grads, learning_rate):
        for i in range(len(self.weights)):
            self.weights[i] += learning_rate * weight_grads[i]
            self.biases[i] += learning_rate * bias_grads[i]


@mistake("MLP", "moves the weights but not the biases. They are parameters too.")
class biases_stand_still(MLP):
    def step(self, weight_grads, bias_grads, learning_rate):
        for i in range(len(self.weights)):
            self.weights[i] -= learning_rate * weight_grads[i]


@mistake("MLP", "subtracts the whole gradient. What decides the size of a step?")
class ignores_the_rate(MLP):
    def step(self, weight_grads, bias_grads, learning_rate):
        for i in range(len(self.weights)):
            self.weights[i] -= weight_grads[i]
            self.biases[i] -= bias_grads[i]


@mistake(
    "MLP",
    "leaves the parameters where they were. Assigning to a loop variable only renames it: "
    "the new array must end up in the network's list.",
)
class updates_a_loop_variable(MLP):
    def step(self, weight_grads, bias_grads, learning_rate):
        for W, b, dW, db in zip(self.weights, self.biases, weight_grads, bias_grads):
            W = W - learning_rate * dW
            b = b - learning_rate * db


@mistake(
    "MLP",
    "finds the gradients once and reuses them. "
    "After each step the network is somewhere new, and so is downhill.",
)
class stale_gradients(MLP):
    def fit(self, X, labels, epochs, learning_rate):
        losses = []
        loss, dW, db = self.loss_and_gradients(X, labels)
        for _ in range(epochs):
            self.step(dW, db, learning_rate)
            losses.append(loss)
        return losses


@mistake(
    "MLP",
    "records each loss after the step. The list should start with the loss before any learning.",
)
class loss_after_the_step(MLP):
    def fit(self, X, labels, epochs, learning_rate):
        losses = []
        for _ in range(epochs):
            loss, dW, db = self.loss_and_gradients(X, labels)
            self.step(dW, db, learning_rate)
            losses.append(self.loss_and_gradients(X, labels)[0])
        return losses


@mistake("MLP", "stops after one epoch. Check how far your return is indented.")
class returns_inside_the_loop(MLP):
    def fit(self, X, labels, epochs, learning_rate):
        losses = []
        for _ in range(epochs):
            loss, dW, db = self.loss_and_gradients(X, labels)
            self.step(dW, db, learning_rate)
            losses.append(loss)
            return losses


@mistake(
    "MLP", "also returns the losses of earlier calls. Each call of fit starts a list of its own."
)
class keeps_old_losses(MLP):
    def fit(self, X, labels, epochs, learning_rate):
        losses = self.losses = getattr(self, "losses", [])
        for _ in range(epochs):
            loss, dW, db = self.loss_and_gradients(X, labels)
            self.step(dW, db, learning_rate)
            losses.append(loss)
        return losses


@mistake(
    "MLP",
    "finds the best example for each class. "
    "You want the best class for each example, and an example is a column.",
)
class best_example_for_each_class(MLP):
    def predict(self, X):
        return forward(self.weights, self.biases, X)[0].argmax(axis=1)


@mistake("MLP", "returns the largest logit itself. The class is the position of that logit.")
class logit_for_class(MLP):
    def predict(self, X):
        return forward(self.weights, self.biases, X)[0].max(axis=0)


@mistake(
    "MLP", "only ever chooses between classes 0 and 1. The last layer may have any number of units."
)
class only_two_classes(MLP):
    def predict(self, X):
        logits = forward(self.weights, self.biases, X)[0]
        return (logits[1] > logits[0]).astype(int)
