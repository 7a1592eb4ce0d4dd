"""Asks the code that this very process holds: a student's own kernel."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..files import working_in
from ..sandbox.calls import Answerer
from ..sandbox.messages import Script


class LiveRunner:
    def __init__(self, namespace: dict[str, Any], stubs: dict[str, str]) -> None:
        self._answerer, self._folder = Answerer(namespace, stubs), Path.cwd()

    def ask(self, scripts: Sequence[Script]) -> list[list[bytes]]:
        """Running a check cell must not move the random numbers of the cells below it."""
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            with working_in(self._folder), self._answerer.answering():
                return [list(map(self._answerer.answer, script)) for script in scripts]
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    def close(self) -> None:
        """The kernel is the student's."""
