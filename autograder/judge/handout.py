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
    given_names: dict[str, int]
    plotting_names: list[str]  # given names that need Matplotlib, such as a drawing helper
    stubs: dict[str, str]
    skipped: list[str]  # every cell that need not run while it is unchanged
    prose: list[str]

    def program(self, cells: list[Cell]) -> tuple[Program, bool]:
        """What to run, and whether it needs Matplotlib."""
        own = [
            (f"cell {number}", cell.source)
            for number, cell in enumerate(cells, start=1)
            if cell.kind == "code" and tidy(cell.source) not in self._skipped
        ]
        plotting = any(self._plotting.search(source) for _, source in own)
        setup = self.plotting_setup if plotting else self.setup
        return Program(setup, own, self.given, self.given_names, self.stubs, []), plotting

    @cached_property
    def _skipped(self) -> set[str]:
        return {"", *map(tidy, self.skipped)}

    @cached_property
    def _plotting(self) -> re.Pattern[str]:
        return re.compile("|".join([PLOTTING.pattern, *(rf"\b{name}\b" for name in self.plotting_names)]))


def tidy(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))
