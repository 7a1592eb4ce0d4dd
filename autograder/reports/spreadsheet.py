"""Writes CSV files that open properly in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from .fragments import points

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: object) -> str:
    """A number as people write it; text that a spreadsheet would run gets a leading apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_STARTS_A_FORMULA) else value
    return "" if value is None else points(value) if isinstance(value, float) else str(value)


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(value) for value in row] for row in rows)
    # Excel needs a byte-order mark to read anything but ASCII, and scripts are happier without one.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
