"""Finds a written answer in a notebook, whatever became of its cell's metadata or label."""

import re

from .cells import Cell

LABEL = "**Your answer ({name}):**"
PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
MAX_CHARACTERS = 20_000
MAX_CELLS = 30
# What leads up to a picture's address, in Markdown or in HTML, and that address.
PICTURE = re.compile(
    r"""(!\[[^\]\n]{0,500}\]\( *|<img\b[^>]{0,500}?\bsrc *= *["']?)"""
    r"""((?<=[(])<[^>\n]+>|(?<=["'])[^"'\n]+|[^\s)>"']+)"""
)
# Otter's marks, and pasted pictures.
_NOT_WORDS = re.compile(r"<!-- (BEGIN|END) QUESTION -->|data:image/[\w+;,/=]+")
_UNANSWERED = re.compile(rf"\*?{re.escape(PLACEHOLDER.strip('*'))}\*?|YOUR ANSWER HERE")


def find_answer(cells: list[Cell], name: str, prompt: str, handed_out: list[str]) -> str:
    """Whatever is new from the question down to the next handed-out cell. Empty if nothing is."""
    cells = list(map(_plain, cells))
    label = re.compile(rf"(?im)^r?[#*_ \"]*your answer \({re.escape(name)}\):?[*_]*:?")
    question = _words(prompt)
    ending, last_word = question[-60:], question.rpartition(" ")[2]
    known = {_opening(source) for source in handed_out}
    asked = {
        i
        for i, c in enumerate(cells)
        if c.kind != "code" and last_word in c.source and ending in _words(c.source)
    }
    marked = {
        i
        for i, c in enumerate(cells)
        if c.label == name or (name in c.source and label.search(c.source))
    }
    found: list[str] = []
    inside = False
    for index, cell in enumerate(cells):
        inside = index in asked or index in marked or (inside and not _ends_the_answer(cell, known))
        if inside and len(found) < MAX_CELLS:
            in_script = cell.kind == "code" and index in marked
            text = _from_script(cell.source, label) if in_script else _prose(cell)
            lines = text[:MAX_CHARACTERS].split("\n")
            if index in asked:  # an answer typed into the question's own cell
                lines = [line for line in lines if _words(line) not in question]
            found += filter(None, [_UNANSWERED.sub("", label.sub("", "\n".join(lines))).strip()])
    return "\n\n".join(dict.fromkeys(found))[:MAX_CHARACTERS]


def _plain(cell: Cell) -> Cell:
    return (
        cell
        if cell.kind == "code" and "data:image" not in cell.source
        else cell._replace(source=words_alone(cell.source))
    )


def words_alone(text: str) -> str:
    """The same whether a picture is in the text, or in a file that it names."""
    marked_up = any(sign in text for sign in ("<!--", "data:image", "![", "<img"))
    return _NOT_WORDS.sub("", PICTURE.sub(r"\1", text)).strip() if marked_up else text


def _from_script(source: str, label: re.Pattern[str]) -> str:
    """An exported script keeps prose in comments or strings, and only a heading marks its end."""
    after = re.sub(r"(?m)^#(?: |$)", "", label.split(source)[-1][:MAX_CHARACTERS])
    return re.split(r'(?m)^#{1,3} |"""', after)[0]


def _ends_the_answer(cell: Cell, known: set[str]) -> bool:
    other_answer = cell.label or re.match(r"[*_ ]*Your answer \(", cell.source)
    return bool(other_answer or (cell.source.strip() and _opening(cell.source) in known))


def _prose(cell: Cell) -> str:
    """A code cell counts if it is nothing but comments."""
    if cell.kind != "code":
        return cell.source
    if re.search(r"(?m)^[ \t]*[^#\s]", cell.source):
        return ""
    return re.sub(r"(?m)^[ \t]*# ?", "", cell.source)


def _words(text: str) -> str:
    return " ".join(text.split())


def _opening(source: str) -> str:
    return source.strip().partition("\n")[0]
