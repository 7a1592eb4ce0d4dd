"""Jupyter's stop button: the runner sends SIGINT, and the student's code gets KeyboardInterrupt."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

# The runner watches a step for longer than this before it interrupts. So a signal that comes
# sooner was meant for the step before, which has just ended by itself.
SHORTEST_LIFE = 0.015


class StopButton:
    """A context for the student's code. Outside it, the signal does nothing."""

    def __init__(self) -> None:
        self.pressed = False
        self._began: float | None = None
        self._is_put_off = False

    def connect(self) -> None:
        """Again for each cell, as in Jupyter, since the cell before may have taken the signal."""
        signal.signal(signal.SIGINT, self._press)

    def __enter__(self) -> None:
        self.pressed, self._began = False, monotonic()

    def __exit__(self, *error: object) -> None:
        self._began = None

    @contextmanager
    def put_off(self) -> Iterator[None]:
        """A press inside this takes effect at its end."""
        was_pressed, self._is_put_off = self.pressed, True
        try:
            yield
        finally:
            self._is_put_off = False
        if self.pressed and not was_pressed:
            raise KeyboardInterrupt

    def _press(self, *signal_and_frame: object) -> None:
        if self._began is not None and monotonic() - self._began > SHORTEST_LIFE:
            self.pressed, self._began = True, None
            if not self._is_put_off:
                raise KeyboardInterrupt
