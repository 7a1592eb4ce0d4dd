"""What an adapter does for the type that it carries, and the limits that all of them keep."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

MAX_BYTES = 64 << 20  # of one value
MAX_ENTRIES_SHOWN = 8
MAX_TEXT_SHOWN = 200

DifferenceKind = Literal["type", "length", "shape", "values"]
Inner = Callable[[Any], Any]  # does the same job for a part of a value


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-9
    absolute: float = 1e-12
    any_order: bool = False  # of rows, or of a list's items
    any_index: bool = False
    any_column_order: bool = False


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot travel."""

    description: str


@dataclass(frozen=True)
class Named:
    """Something that the child has already: an exercise, a kept object, or "numpy:tanh"."""

    name: str
    path: tuple[Any, ...] = ()  # attributes by name, and items by a key in a list
    shown: str = ""  # as a student would write it


@dataclass(frozen=True)
class Callback:
    """A function that stays with the judge."""

    key: str
    description: str


class Finding(NamedTuple):
    """How two values of one type differ, as words that follow the name of the first."""

    kind: DifferenceKind
    text: str
    expected: str = ""  # the end of the sentence, if that gives away a part of the answer


Compare = Callable[[Any, Any], object]  # true if two values differ


class Adapter:
    """How to send, compare and describe a type. A copy is what comes of sending a value."""

    types: tuple[type, ...] = ()
    tag = ""  # on the wire a value is {tag: body}, unless JSON has a spelling for it

    def send(self, value: Any, inner: Inner) -> Any:
        return value

    def receive(self, body: Any, inner: Inner) -> Any:
        """The body is untrusted: raise on anything odd, and never grow far beyond its size."""
        raise ValueError("an unknown tag")

    def misfit(self, got: Any, expected: Any) -> DifferenceKind | None:
        """Why the two cannot be compared item by item, if they cannot."""
        return None if type(got) is type(expected) else "type"

    def items(self, value: Any) -> dict[Any, Any] | None:
        """A container's items, by the index that reaches each."""
        return None

    def matches(self, got: Any, expected: Any, tolerance: Tolerance, differ: Compare) -> Any:
        """True or False, an array with one of those for each entry, or a Finding."""
        return bool(got == expected)

    def entries(self, value: Any) -> Any:
        """The array that the entries of `matches` are about."""
        return value

    def in_order(self, value: Any) -> Any:
        """With its items sorted, for when their order does not matter."""
        return value

    def noun(self, value: Any) -> str:
        return f"a {type(value).__name__}"

    def describe(self, value: Any, depth: int, describe: Callable[[Any, int], str]) -> str:
        return repr(value)[:MAX_TEXT_SHOWN]

    def rounded(self, value: Any, inner: Inner) -> Any:
        """Something whose repr is the same for values that agree to about ten digits."""
        return value


class LibraryAdapter(Adapter):
    """For a type that the other side may not want to import. Its body starts with a stand-in."""

    library = ""

    def send(self, value: Any, inner: Inner) -> Any:
        parts = self.parts(value)
        if isinstance(parts, Opaque):
            return inner(parts)
        return {self.library: [inner(self.stand_in(value)), self.tag, inner(parts)]}

    def stand_in(self, value: Any) -> Any:
        """A plain value that means the same, or else words for it."""
        return self.noun(value)

    def parts(self, value: Any) -> Any:
        """It as other values that can travel, or an Opaque."""
        raise NotImplementedError

    def from_parts(self, parts: Any) -> Any:
        """They are untrusted."""
        raise NotImplementedError


def require(condition: object) -> None:
    if not condition:
        raise ValueError("a part is not what it should be")


def sort_key(value: Any) -> tuple[Any, ...]:
    """Puts any two plain values in order, and values that nearly agree side by side."""
    if isinstance(value, (int, float)):
        is_whole = isinstance(value, int) or value.is_integer()
        return (0, value if is_whole else float(f"{value:.9g}")) if value == value else (1,)
    if isinstance(value, dict):
        return 2, sorted(map(sort_key, value.items()))
    if isinstance(value, (set, frozenset)):
        return 2, sorted(map(sort_key, value))
    if isinstance(value, (list, tuple)):
        return 3, list(map(sort_key, value))
    return sort_key(value.tolist()) if hasattr(value, "tolist") else (4, str(value))
