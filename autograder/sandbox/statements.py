"""Cuts a cell into its statements, even where the cell as a whole does not parse."""

import ast
import re
from collections.abc import Callable, Iterator

MAX_PIECES_IN_A_STATEMENT = 200
MAY_START_A_STATEMENT = re.compile(r"(?m)^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")


def split(source: str, to_python: Callable[[str], str] = str) -> Iterator[tuple[int, str]]:
    """Each statement's text, after the number of lines above it. A typo spoils only its own."""
    pieces = MAY_START_A_STATEMENT.split(source)
    start = lines_above = 0
    while start < len(pieces):
        taken = _length_of_first(pieces[start : start + MAX_PIECES_IN_A_STATEMENT], to_python)
        text = "".join(pieces[start : start + taken])
        if text.strip():
            yield lines_above, text
        lines_above += text.count("\n")
        start += taken


def _length_of_first(pieces: list[str], to_python: Callable[[str], str]) -> int:
    """Pieces start at unindented lines. Neighbours are joined until they parse."""
    for taken in range(1, len(pieces) + 1):
        text = "".join(pieces[:taken])
        try:
            ast.parse(to_python(text))
        except (SyntaxError, RuntimeError, ValueError) as error:
            if not (text.startswith("@") or re.search("never closed|unterminated|EOF", str(error))):
                break
        else:
            return taken
    return 1
