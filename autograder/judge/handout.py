"""Sets a submission's own cells apart from those that the assignment handed out."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..intake.notebook import Cell
from ..sandbox.notebook import Program

PLOTTING = re.compile(r"\bplt\b|matplotlib|pylab|seaborn|\.(?:plot|hist)\b")


@dataclass
class Handout:
    setup: str  # without what needs Matplotlib
    plotting_setup: str  # all of it
    given: list[str]
    given_names: list[list[str]]
    plotting_names: list[str]  # given names that need Matplotlib, such as a drawing helper
    stubs: dict[str, str]
    skipped: list[str]  # every cell that need not run while it is unchanged
    prose: list[str]

    def program(self, cells: list[Cell]) -> tuple[Program, bool]:
        """What to run, and whether it needs Matplotlib."""
        kept: list[tuple[str, str] | int] = []
        plotting = False
        for number, cell in enumerate(cells, start=1):
            text = tidy(cell.source) if cell.kind == "code" else ""
            if text in self._given:
                kept.append(self._given[text])
            elif text not in self._skipped:
                kept.append((f"cell {number}", cell.source))
                plotting = plotting or bool(self._plotting.search(text))
        setup = self.plotting_setup if plotting else self.setup
        return Program(setup, kept, self.given, self.given_names, self.stubs, []), plotting

    @cached_property
    def _given(self) -> dict[str, int]:
        return {tidy(source): index for index, source in enumerate(self.given)}

    @cached_property
    def _skipped(self) -> set[str]:
        return {"", *map(tidy, self.skipped)}

    @cached_property
    def _plotting(self) -> re.Pattern[str]:
        return re.compile("|".join([PLOTTING.pattern, *(rf"\b{name}\b" for name in self.plotting_names)]))


def tidy(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))
