"""PyTorch's tensors. They travel as their numbers, without the graph that made them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from .adapter import (
    MAX_BYTES,
    MAX_ENTRIES_SHOWN,
    Compare,
    DifferenceKind,
    Inner,
    LibraryAdapter,
    Opaque,
    Tolerance,
    require,
)
from .arrays import close, holds, to_four_digits


class Tensor(LibraryAdapter):
    types = (torch.Tensor,)
    library, tag = "torch", "tensor"

    def parts(self, value: Any) -> Any:
        if value.numel() * value.element_size() > MAX_BYTES:
            return Opaque(f"a huge tensor of shape {tuple(value.shape)}")
        return [_numbers(value), value.dtype == torch.bfloat16, value.requires_grad]

    def from_parts(self, parts: Any) -> Any:
        array, is_bfloat16, requires_grad = parts
        require(isinstance(array, np.ndarray) and holds(array) == "numbers")
        tensor = torch.from_numpy(array)
        return (tensor.bfloat16() if is_bfloat16 is True else tensor).requires_grad_(
            requires_grad is True
        )

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        if not isinstance(got, torch.Tensor):
            return "type"
        return None if got.shape == expected.shape else "shape"

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        return close(_numbers(got), _numbers(expected), tolerance)

    def entries(self, value: Any) -> Any:
        return _numbers(value)

    def noun(self, value: Any) -> str:
        return "a tensor"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        if depth or not 0 < value.numel() <= MAX_ENTRIES_SHOWN:
            return f"<{' × '.join(map(str, value.shape))} tensor>"
        items = value.tolist()
        return f"tensor({to_four_digits(items) if value.is_floating_point() else items})"

    def rounded(self, value: Any, inner: Inner) -> Any:
        return "tensor", inner(_numbers(value))


def _numbers(tensor: Any) -> Any:
    tensor = tensor.detach().to_dense()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)


ADAPTERS = (Tensor(),)
