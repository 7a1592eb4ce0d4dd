"""Makes a simulated class from an assignment's own mistakes and alternatives."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..intake.notebook import Cell
from .answers import Answer
from .notebooks import METADATA
from .source import Source

SHARE_WITH_A_MISTAKE = 0.4
SHARE_WITH_A_PLOT = 1 / 3
SHARE_UNUSUAL = 0.5
_PYPLOT = """\
import matplotlib.pyplot as plt
import numpy as np

my_points = np.linspace(-{reach}, {reach}, 200)
plt.figure(figsize=(6, 4))
plt.plot(my_points, np.tanh(my_points), label="tanh")
plt.plot(my_points, np.abs(my_points), label="abs")
plt.title("My own experiment {number}")
plt.xlabel("z")
plt.legend()
plt.grid(True)
plt.show()"""
_PANELS = """\
fig, (first, second) = plt.subplots(1, 2, figsize=(8, 3))
for panel, curve in ((first, np.sin), (second, np.tanh)):
    my_points = np.linspace(-{reach}, {reach}, 200)
    panel.plot(my_points, curve(my_points))
    panel.set_title("Experiment {number}")
fig.tight_layout()"""
_READS_ITS_FIGURE = """\
counts, edges, _ = plt.hist(np.random.randn(500) * {reach}, bins=12)
plt.title(f"Experiment {number}: the fullest bin holds {{counts.max():.0f}}")
plt.show()"""
_PLOTS = (_PYPLOT, _PYPLOT, _PANELS, _PANELS, _READS_ITS_FIGURE)


@dataclass
class Simulated:
    """One simulated student's work, apart from the handout that it goes into."""

    number: int
    answers: dict[str, str]  # the source of every exercise's cell
    own_cells: list[str]
    mistake: Answer | None

    def cells(self, source: Source) -> list[Cell]:
        return [*source.lesson.answered(self.answers), *(Cell("code", text) for text in self.own_cells)]


def simulate(source: Source, size: int, seed: int = 0) -> Iterator[Simulated]:
    """No two are alike: each has its own comments and a scratch cell with its own numbers."""
    dice = random.Random(seed)
    alternatives = source.alternatives
    wrong = set(dice.sample(range(size), round(size * SHARE_WITH_A_MISTAKE) if source.mistakes else 0))
    plotting = set(dice.sample(range(size), round(size * SHARE_WITH_A_PLOT)))
    # As in a real class, a few mistakes are common and most are rare.
    popularity = [1 / rank for rank in dice.sample(range(1, len(source.mistakes) + 1), len(source.mistakes))]
    for number in range(size):
        answers = {}
        for cell in source.lesson.of("exercise"):
            unusual = [answer.source for answer in alternatives if answer.exercise == cell.name]
            answers[cell.name] = dice.choice(unusual) if unusual and dice.random() < SHARE_UNUSUAL else cell.solution
        mistake = dice.choices(source.mistakes, popularity)[0] if number in wrong else None
        if mistake:
            answers[mistake.exercise] = mistake.source
        answers = {name: f"# attempt {seed}.{number}\n{text}" for name, text in answers.items()}
        own = [f"scratch = [{dice.random():.6f} * step for step in range(5)]\nprint(scratch)"]
        if number in plotting:
            own.append(dice.choice(_PLOTS).format(reach=dice.randint(3, 9), number=number))
        yield Simulated(number, answers, own, mistake)


def notebook_bytes(cells: list[Cell]) -> bytes:
    """A valid notebook, written without nbformat, whose checks would take longer than the grading."""
    unrun: dict[str, dict[str, object]] = {"code": {"execution_count": None, "outputs": []}, "markdown": {}}
    entries = [
        {
            "cell_type": cell.kind,
            "id": f"cell-{number}",
            "metadata": {"written": cell.label} if cell.label else {},
            "source": cell.source.splitlines(keepends=True),
            **unrun[cell.kind],
        }
        for number, cell in enumerate(cells, start=1)
    ]
    return json.dumps({"cells": entries, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}, indent=1).encode()
