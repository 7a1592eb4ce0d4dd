import numpy as np
import torch
from torch import nn

from autograder import public

SIZES = {"first": (4, 2), "second": (3, 4), "last": (1, 3)}
TARGETS = torch.tensor([[1.0], [0.0], [1.0], [1.0], [0.0]])


def numbers(dice, *shape):
    """From NumPy, which draws the same on every processor."""
    return torch.tensor(dice.normal(size=shape), dtype=torch.float32)


def network_and_inputs(Network, seed):
    dice, net = np.random.default_rng(seed), Network()
    weights = {f"{name}.weight": numbers(dice, *size) for name, size in SIZES.items()}
    biases = {f"{name}.bias": numbers(dice, size[0]) for name, size in SIZES.items()}
    net.load_state_dict(weights | biases)
    return net, numbers(dice, 5, 2)


def one_layer(exercise, seed):
    """PyTorch's own, so that a mistake in Network is not charged again."""
    dice, layer = np.random.default_rng(seed), exercise.make(nn.Linear, 2, 1)
    layer.load_state_dict({"weight": numbers(dice, 1, 2), "bias": numbers(dice, 1)})
    return exercise.make(nn.Sequential, layer, exercise.make(nn.Sigmoid)), numbers(dice, 5, 2)


@public
def test_outputs(Network):
    """Gives the right probabilities for five examples."""
    net, x = network_and_inputs(Network, 3)
    net.agrees_on(x)


@public
def test_record(Network):
    """Lets the gradient reach the first layer."""
    net, x = network_and_inputs(Network, 3)
    net.kept(x).sum().backward()
    net.first.weight.grad.agrees()


def test_every_gradient(Network):
    """Gives every parameter its gradient, on other weights."""
    net, x = network_and_inputs(Network, 8)
    ((net.kept(x) - TARGETS) ** 2).mean().backward()
    for parameter in ("weight", "bias"):
        for name in SIZES:
            getattr(getattr(net, name), parameter).grad.agrees()


@public
def test_loss_and_gradient(backpropagate):
    """Returns the loss, and leaves its gradient."""
    net, x = one_layer(backpropagate, 1)
    backpropagate.agrees_on(net, x, TARGETS)
    net[0].weight.grad.agrees()


@public
def test_twice(backpropagate):
    """Leaves the same gradient after a second call."""
    net, x = one_layer(backpropagate, 1)
    for _ in range(2):
        backpropagate(net, x, TARGETS)
    net[0].bias.grad.agrees()


def test_other_targets(backpropagate):
    """Works for any inputs and targets.

    Use the arguments, and not the notebook's X and y.
    """
    net, x = one_layer(backpropagate, 2)
    backpropagate.agrees_on(net, x[:3], 1 - TARGETS[:3])
    net[0].weight.grad.agrees()
