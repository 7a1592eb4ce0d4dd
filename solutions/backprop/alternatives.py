"""Unusual right answers. Each must earn full marks."""

import math

import numpy as np
from lesson import MLP, forward, plain_softmax

from autograder import alternative


@alternative("cross_entropy")
def logaddexp(logits, labels):
    return float((np.logaddexp.reduce(logits, axis=0) - np.choose(labels, logits)).mean())


@alternative("cross_entropy")
def one_hot(logits, labels):
    top = logits.max(axis=0, keepdims=True)
    log_p = logits - (top + np.log(np.exp(logits - top).sum(axis=0, keepdims=True)))
    return -(np.eye(len(logits))[labels].T * log_p).sum() / labels.size


@alternative("cross_entropy")
def plain_python(logits, labels):
    losses = []
    for column, label in zip(logits.T.tolist(), labels):
        top = max(column)
        losses.append(top - column[label] + math.log(math.fsum(math.exp(z - top) for z in column)))
    return sum(losses) / len(losses)


@alternative("tanh_derivative")
def factored(z):
    a = np.tanh(z)
    return (1 - a) * (1 + a)


@alternative("tanh_derivative")
def clipped_cosh(z):
    return np.cosh(z.clip(-40, 40)) ** -2


@alternative("tanh_derivative")
def decaying_exponential(z):
    small = np.exp(-2 * abs(z))
    return 4 * small / (1 + small) ** 2


@alternative("relu_derivative")
def booleans(z):
    return z > 0


@alternative("relu_derivative")
def heaviside(z):
    return np.heaviside(z, 0)


@alternative("relu_derivative")
def integers(z):
    return np.where(z <= 0, 0, 1)


@alternative("backward")
def einsum(weights, inputs, slopes, delta):
    deltas = [delta]
    for W, slope in zip(weights[:0:-1], slopes[::-1]):
        deltas.insert(0, np.einsum("je,ij,ie->je", slope, W, deltas[0]))
    return [
        [np.einsum("ie,je->ij", d, a) for d, a in zip(deltas, inputs)],
        [d.sum(1)[:, None] for d in deltas],
    ]


@alternative("backward")
def recursive(weights, inputs, slopes, delta):
    dW, db = (), ()
    if slopes:
        dW, db = recursive(
            weights[:-1], inputs[:-1], slopes[:-1], slopes[-1] * (delta.T @ weights[-1]).T
        )
    return (*dW, delta.dot(inputs[-1].T)), (*db, delta @ np.ones((delta.shape[1], 1)))


@alternative("backward")
def one_example_at_a_time(weights, inputs, slopes, delta):
    dW = [np.zeros_like(W) for W in weights]
    db = [np.zeros((len(W), 1)) for W in weights]
    for e, d in enumerate(delta.T):
        for i in range(len(weights) - 1, -1, -1):
            dW[i] += np.outer(d, inputs[i][:, e])
            db[i][:, 0] += d
            if i:
                d = d @ weights[i] * slopes[i - 1][:, e]
    return dW, db


@alternative("MLP")
class new_lists(MLP):
    def step(self, weight_grads, bias_grads, learning_rate):
        self.weights = [W - learning_rate * g for W, g in zip(self.weights, weight_grads)]
        self.biases = [b - learning_rate * g for b, g in zip(self.biases, bias_grads)]
        return self


@alternative("MLP")
class one_loop_and_probabilities(MLP):
    def fit(self, X, y, n, rate):
        self.history = []
        while len(self.history) < n:
            loss, dW, db = self.loss_and_gradients(X, y)
            for array, gradient in zip([*self.weights, *self.biases], [*dW, *db]):
                array += -rate * gradient
            self.history.append(float(loss))
            print(loss)
        return self.history

    def predict(self, X):
        return np.array(
            [np.argmax(p) for p in plain_softmax(forward(self.weights, self.biases, X)[0]).T]
        )
