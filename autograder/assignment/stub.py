"""An exercise as students get it, as the solution has it, and as other tools mark it up."""

import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

from ..sandbox.stubs import BLANK
from .model import Exercise


class Part(NamedTuple):
    text: str
    blank_at: int | None = None  # the indentation of the blank, if students write this part

    @property
    def student(self) -> str:
        return self.text if self.blank_at is None else " " * self.blank_at + BLANK


@dataclass
class Stub:
    """One exercise. A cell may hold several."""

    exercise: Exercise
    parts: list[Part]
    helpers: str  # the rest of its lines, which belong to the solution
    solution: str  # without `before` and `after`
    before: list[str] = field(default_factory=list)  # starter code
    after: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for students, as comments

    @property
    def blank(self) -> str:
        """What an untouched answer is."""
        if self.exercise.kind == "variable":
            return f"{self._variable} = {BLANK}"
        return "\n".join(part.student for part in self.parts)

    @property
    def student(self) -> str:
        texts = [self.blank if self._is_its_value(part) else part.student for part in self.parts]
        return self.around("\n".join(self._with_notes(texts)))

    def around(self, answer: str) -> str:
        return "\n".join([*self.before, answer, *self.after])

    def with_marks(self, begin: str, end: str) -> str:
        """The solution with another tool's marks around each blank, which hide the helpers too."""
        texts = []
        for part in self.parts:
            text, indent = part
            if indent is not None:
                opening = textwrap.indent(f"{begin}\n{self.helpers}".strip(), " " * indent)
                text = "\n".join([opening, text, " " * indent + end])
            texts.append(f"{self._variable} = ...\n{text}" if self._is_its_value(part) else text)
        return self.around("\n".join(self._with_notes(texts)))

    @property
    def _variable(self) -> str:
        return self.exercise.variable or self.exercise.name

    def _is_its_value(self, part: Part) -> bool:
        assigns = part.blank_at == 0 and part.text.startswith(f"{self._variable} = ")
        return assigns and self.exercise.kind == "variable"

    def _with_notes(self, texts: list[str]) -> list[str]:
        """Above a variable, and below a definition's docstring."""
        place = int(self.exercise.kind != "variable")
        first = next((part.text for part in self.parts[place:] if part.text.strip()), "").lstrip(
            "\n"
        )
        margin = first[: len(first) - len(first.lstrip())]
        comments = [f"{margin}# {line}" for note in self.notes for line in textwrap.wrap(note, 84)]
        return [*texts[:place], *comments, *texts[place:]]
