"""Unusual right answers. Each must earn full marks."""

import math
from functools import reduce

import numpy as np
from lesson import relu, sigmoid

from autograder import alternative


@alternative("relu")
def clip_method(z):
    return z.clip(0)


@alternative("relu")
def half_of_abs(x):
    return (abs(x) + x) / 2


@alternative("relu")
def fmax(z):
    return np.fmax(z, 0.0)


@alternative("relu")
def times_mask(z):
    return z * (z > 0)


@alternative("relu")
def mask_on_a_copy(z):
    result = z.copy()
    result[result < 0] = 0
    return result


@alternative("relu")
def where(z, slope=0):
    return np.where(z > 0, z, slope * z)


@alternative("relu")
def entry_by_entry(z):
    return np.array([max(0, entry) for entry in z.flat], dtype=float).reshape(z.shape)


@alternative("relu", cell=True)
def as_a_lambda():
    relu = lambda z: np.maximum(z, 0)


@alternative("relu", cell=True)
def vectorized_with_a_type():
    relu = np.vectorize(lambda entry: entry if entry > 0 else 0, otypes=[float])


@alternative("sigmoid")
def by_tanh(z):
    return 0.5 * (1 + np.tanh(z / 2))


@alternative("sigmoid")
def by_logaddexp(z):
    return np.exp(-np.logaddexp(0, -z))


@alternative("sigmoid")
def two_masks(z):
    result = np.empty(z.shape)
    up = z >= 0
    result[up] = 1 / (1 + np.exp(-z[up]))
    result[~up] = np.exp(z[~up]) / (1 + np.exp(z[~up]))
    return result


@alternative("sigmoid")
def one_sided_clip(z):
    return 1 / (1 + np.exp(-np.maximum(z, -700)))


@alternative("sigmoid")
def clip_at_forty(z, bound=40):
    return 1.0 / (1.0 + np.e ** -z.clip(-bound, bound))


@alternative("sigmoid")
def clip_at_the_edge(z):
    grown = np.exp(np.clip(z, -709, 709))
    return grown / (1 + grown)


@alternative("sigmoid")
def safe_where(z):
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def one_sigmoid(t):
    return 1 / (1 + math.exp(-t)) if t >= 0 else math.exp(t) / (1 + math.exp(t))


@alternative("sigmoid")
def with_a_helper(z):
    return np.reshape([one_sigmoid(float(t)) for t in z.ravel()], z.shape)


@alternative("forward_pass")
def by_index(x, weights, biases, hidden_activation=relu, output_activation=sigmoid):
    A, Z = [np.array(x, dtype=float).reshape(len(x), -1)], []
    for i in range(len(weights)):
        Z.append(np.dot(weights[i], A[i]) + biases[i])
        A.append((hidden_activation if i < len(weights) - 1 else output_activation)(Z[i]))
    return A, Z


@alternative("forward_pass")
def recursive(x, weights, biases, hidden_activation=relu, output_activation=sigmoid):
    x = x[:, None] if x.ndim == 1 else x
    z = weights[0] @ x + biases[0]
    if len(weights) == 1:
        return (x, output_activation(z)), (z,)
    later_a, later_z = recursive(
        hidden_activation(z), weights[1:], biases[1:], hidden_activation, output_activation
    )
    return (x, *later_a), (z, *later_z)


@alternative("forward_pass")
def bias_as_a_column(x, weights, biases, hidden_activation=relu, output_activation=sigmoid):
    A, Z = [x.reshape(x.shape[0], -1)], []
    functions = [hidden_activation] * (len(weights) - 1) + [output_activation]
    for W, b, f in zip(weights, biases, functions):
        Z.append(np.hstack([W, b]) @ np.vstack([A[-1], np.ones(A[-1].shape[1])]))
        A.append(f(Z[-1]))
    return [A, Z]


@alternative("forward_pass")
def rows_inside(
    x, weights, biases, hidden_activation=relu, output_activation=sigmoid, verbose=True
):
    rows = np.atleast_2d(x.T)
    A, Z = [rows.T], []
    for W, b in zip(weights, biases):
        z = rows @ W.T + b.T
        rows = output_activation(z) if len(Z) == len(weights) - 1 else hidden_activation(z)
        Z.append(z.T)
        A.append(rows.T)
        if verbose:
            print("layer", len(Z), rows.shape)
    return A, Z


@alternative("forward_pass")
def last_layer_apart(x, weights, biases, hidden_activation=None, output_activation=None):
    hidden_activation, output_activation = hidden_activation or relu, output_activation or sigmoid
    A, Z = [x if x.ndim == 2 else np.expand_dims(x, 1)], []
    for W, b in zip(weights[:-1], biases[:-1]):
        Z += [np.einsum("ij,jk->ik", W, A[-1]) + b]
        A += [hidden_activation(Z[-1])]
    Z += [weights[-1].dot(A[-1]) + biases[-1]]
    return A + [output_activation(Z[-1])], Z


@alternative("forward_pass")
def folded(x, weights, biases, hidden_activation=relu, output_activation=sigmoid):
    def step(trace, i):
        z = np.matmul(weights[i], trace[0][-1]) + biases[i]
        f = output_activation if i + 1 == len(weights) else hidden_activation
        return trace[0] + [f(z)], trace[1] + [z]

    return reduce(step, range(len(weights)), ([x.reshape(len(x), -1)], []))
