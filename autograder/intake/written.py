"""Finds a written answer in a notebook, whatever became of its cell's metadata or label."""

import re

from .notebook import Cell

LABEL = "**Your answer ({name}):**"
PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
MAX_CHARACTERS = 20_000
_OTTER_MARK = re.compile("<!-- (BEGIN|END) QUESTION -->")
_UNANSWERED = re.compile(rf"\*?{re.escape(PLACEHOLDER.strip('*'))}\*?|YOUR ANSWER HERE")


def find_answer(cells: list[Cell], name: str, prompt: str, handed_out: list[str]) -> str:
    """Whatever is new from the question down to the next handed-out cell. Empty if nothing is."""
    cells = [c._replace(source=_OTTER_MARK.sub("", c.source).strip()) if "<!--" in c.source else c for c in cells]
    label = re.compile(rf"(?im)^[#*_ ]*your answer \({re.escape(name)}\):?[*_]*:?")
    ending = _words(prompt)[-60:]
    last_word = ending.rpartition(" ")[2]
    known = {_opening(source) for source in handed_out}
    asked = [
        i
        for i, cell in enumerate(cells)
        if cell.kind != "code" and last_word in cell.source and ending in _words(cell.source)
    ]
    marked = [
        i for i, cell in enumerate(cells) if cell.label == name or (name in cell.source and label.search(cell.source))
    ]
    chosen: dict[int, str] = {}
    for start in sorted({*asked, *marked}):
        for index in range(start, len(cells)):
            cell = cells[index]
            if index in chosen or (index not in (start, *marked) and _ends_the_answer(cell, known)):
                break
            text = _prose(cell)
            if index in asked:  # an answer typed into the question's own cell
                text = "\n".join(line for line in text.split("\n") if _words(line) not in _words(prompt))
            chosen[index] = _UNANSWERED.sub("", label.sub("", text)).strip()
    return "\n\n".join(dict.fromkeys(filter(None, chosen.values())))[:MAX_CHARACTERS]


def _ends_the_answer(cell: Cell, known: set[str]) -> bool:
    other_answer = cell.label or re.match(r"[*_ ]*Your answer \(", cell.source)
    return bool(other_answer or (cell.source.strip() and (_opening(cell.source) in known or not _prose(cell))))


def _prose(cell: Cell) -> str:
    """A code cell counts if it is nothing but comments."""
    if cell.kind != "code":
        return cell.source
    return "" if re.search(r"(?m)^[ \t]*[^#\s]", cell.source) else re.sub(r"(?m)^[ \t]*# ?", "", cell.source)


def _words(text: str) -> str:
    return " ".join(text.split())


def _opening(source: str) -> str:
    return source.strip().partition("\n")[0]
