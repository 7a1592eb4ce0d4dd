"""Sets a submission's own cells apart from those that the assignment handed out."""

from dataclasses import dataclass
from functools import cached_property

from ..intake.notebook import Cell
from ..sandbox.notebook import Program


@dataclass
class Handout:
    setup: str
    given: list[str]
    given_names: list[list[str]]
    stubs: dict[str, str]
    skipped: list[str]  # every cell that need not run while it is unchanged
    prose: list[str]

    def program(self, cells: list[Cell]) -> Program:
        kept: list[tuple[str, str] | int] = []
        for number, cell in enumerate(cells, start=1):
            text = tidy(cell.source) if cell.kind == "code" else ""
            if text in self._given:
                kept.append(self._given[text])
            elif text not in self._skipped:
                kept.append((f"cell {number}", cell.source))
        return Program(self.setup, kept, self.given, self.given_names, self.stubs, [])

    def is_among(self, cells: list[Cell]) -> bool:
        """Whether these cells hold some of the lesson's own prose."""
        return not set(self.prose[:-1]).isdisjoint(cell.source for cell in cells)

    @cached_property
    def _given(self) -> dict[str, int]:
        return {tidy(source): index for index, source in enumerate(self.given)}

    @cached_property
    def _skipped(self) -> set[str]:
        return {"", *map(tidy, self.skipped)}


def tidy(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))
