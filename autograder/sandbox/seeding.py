"""Sets, saves and restores every source of random numbers that a notebook is likely to use."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_everything(seed: int, namespace: dict[str, Any]) -> None:
    """The global generators, and those of NumPy's that the notebook has named."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
    for generator in _generators(namespace):
        generator.state = type(generator)(seed).state


@contextmanager
def unmoved(namespace: dict[str, Any]) -> Iterator[None]:
    torch = sys.modules.get("torch")
    python_state, numpy_state = random.getstate(), np.random.get_state()
    torch_state = torch.get_rng_state() if torch else None
    own = [(generator, generator.state) for generator in _generators(namespace)]
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        if torch:
            torch.set_rng_state(torch_state)
        for generator, state in own:
            generator.state = state


def _generators(namespace: dict[str, Any]) -> list[Any]:
    values = list(namespace.values())
    return [value.bit_generator for value in values if type(value) is np.random.Generator]
