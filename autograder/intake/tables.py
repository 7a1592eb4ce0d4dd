"""Reads a table as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import UserError

MAX_BYTES = 64 << 20
MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"


@dataclass
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]  # each at least as long as the header; empty ones are left out
    lines: list[int]
    delimiter: str
    text: str
    has_bom: bool
    modified: int

    def column(self, *names: str) -> int | None:
        return next((self._columns[key] for key in map(label, names) if key in self._columns), None)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {label(title): index for index, title in reversed(list(enumerate(self.header)))}

    def cell(self, row: list[str], *names: str) -> str:
        index = self.column(*names)
        return "" if index is None else row[index].strip()


@lru_cache(maxsize=256)
def label(text: str) -> str:
    """Letters and digits alone, so that case, spacing and how accents are typed do not matter."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Category M holds many scripts' vowels.
    return "".join(sign for sign in folded if unicodedata.category(sign)[0] in "LMN")


def number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'")
    if re.fullmatch(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?", text):
        return float(text.replace(",", "."))
    return None


def read_table(
    path: Path, is_header: Callable[[list[str], list[list[str]]], object], wanted: str
) -> Table:
    """The header is the first row that `is_header` accepts, given a few of the rows below it."""
    from charset_normalizer import from_bytes

    if (status := path.stat()).st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    decoded = from_bytes(path.read_bytes(), cp_isolation=encodings, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise UserError(f"{path} is not a text table. Save it as CSV UTF-8.")
    csv.field_size_limit(MAX_BYTES)
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        found = [(reader.line_num, row) for row in reader if any(cell.strip() for cell in row)]
        for index, (_, header) in enumerate(found[:MAX_TITLE_ROWS]):
            body = found[index + 1 :]
            rows = [row + [""] * (len(header) - len(row)) for _, row in body]
            if is_header(header, rows[:5]):
                lines, modified = [line for line, _ in body], status.st_mtime_ns
                table = Table(path, header, rows, lines, delimiter, text, decoded.bom, modified)
                return _checked(table)
    raise UserError(f"{path} has no header row with {wanted}.")


def _checked(table: Table) -> Table:
    for line, row in zip(table.lines, table.rows, strict=True):
        if any(cell.strip() for cell in row[len(table.header) :]):
            problem = "more cells than the header has. Put text with a comma in quotes."
            raise UserError(f"{table.path}, line {line}: {problem}")
    reader = csv.reader(io.StringIO(table.text, newline=""), delimiter=table.delimiter, strict=True)
    try:
        for _ in reader:
            pass
    except csv.Error as error:
        problem = f"a quotation mark is not closed, or is out of place ({error})."
        raise UserError(f"{table.path}: {problem}") from None
    return table
