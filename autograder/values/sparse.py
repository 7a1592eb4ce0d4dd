"""SciPy's sparse matrices and arrays. Those in a format but CSR, CSC and COO arrive as CSR."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from .adapter import (
    Compare,
    DifferenceKind,
    Finding,
    Inner,
    LibraryAdapter,
    Opaque,
    Tolerance,
    require,
)
from .arrays import close, holds, tell_apart

MAX_SIDE = 1 << 22  # a compressed format takes memory for each row, however empty
FORMATS = "csr", "csc", "coo"


class Sparse(LibraryAdapter):
    types = (sparse.spmatrix, sparse.sparray)
    library, tag = "scipy", "sparse"

    def parts(self, value: Any) -> Any:
        if value.ndim != 2 or max(value.shape) > MAX_SIDE:
            return Opaque(f"a sparse matrix of shape {value.shape}")
        form = value.format if value.format in FORMATS else "csr"
        return [isinstance(value, sparse.spmatrix), form, value.shape, *_entries(value)]

    def from_parts(self, parts: Any) -> Any:
        is_matrix, form, shape, places, numbers = parts
        height, width = shape
        require(form in FORMATS and all(type(n) is int and 0 <= n <= MAX_SIDE for n in shape))
        require(places.dtype == np.int64 and holds(numbers) == "numbers")
        require(places.ndim == 1 and places.shape == numbers.shape and numbers.dtype != np.float16)
        require(((places >= 0) & (places < height * width)).all())
        kind = sparse.coo_matrix if is_matrix is True else sparse.coo_array
        matrix = kind((numbers, np.divmod(places, width or 1)), shape=(height, width))
        # A small message must not ask for a long list of rows, or many such could fill the memory.
        is_cheap = {"csr": height, "csc": width}.get(form, 0) <= 256 * (len(places) + 4)
        return matrix.asformat(form) if is_cheap else matrix

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        if not isinstance(got, self.types):
            return "type"
        return None if got.shape == expected.shape else "shape"

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        entries = _entries(got), _entries(expected)
        places = np.union1d(*(own for own, _ in entries))
        ours, theirs = (_at(places, *each) for each in entries)
        if (right := close(ours, theirs, tolerance)).all():
            return True
        first = int(right.argmin())
        has, wanted = tell_apart(ours[first], theirs[first])
        place = list(divmod(int(places[first]), expected.shape[1]))
        return Finding("values", f"has {has} at {place}", f", and should have {wanted}")

    def noun(self, value: Any) -> str:
        return "a sparse matrix"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return f"<{' × '.join(map(str, value.shape))} sparse matrix>"

    def rounded(self, value: Any, inner: Inner) -> Any:
        return value.shape, inner(_entries(value))


def _entries(matrix: Any) -> tuple[Any, Any]:
    """The places that are not zero, counted along the rows, and their numbers."""
    listed = sparse.coo_array(matrix, copy=True)
    listed.sum_duplicates()
    listed.eliminate_zeros()
    places = listed.row.astype(np.int64) * matrix.shape[1] + listed.col
    order = np.argsort(places)
    return places[order], listed.data[order]


def _at(places: Any, own: Any, numbers: Any) -> Any:
    found = np.zeros(len(places), numbers.dtype)
    found[np.searchsorted(places, own)] = numbers
    return found


ADAPTERS = (Sparse(),)
