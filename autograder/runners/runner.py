"""What every runner does, wherever the code that answers may be."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Protocol

from ..sandbox.messages import CallBack, Script


class Runner(Protocol):
    def ask(
        self, scripts: Sequence[Script], call_back: CallBack | None = None
    ) -> list[list[bytes]]:
        """A reply to every request, in order. `call_back` answers for the check's own functions."""

    def close(self) -> None:
        """Let go of any process. The next `ask` starts a new one."""


class Remembered:
    """Answers each script once, in a new runner, so that no reply depends on who asked before."""

    MAX_BYTES = 32 << 20

    def __init__(self, open_runner: Callable[[], Runner]) -> None:
        self._open_runner = open_runner
        self._replies: dict[tuple[bytes, ...], list[bytes]] = {}
        self._size = 0

    def ask(
        self, scripts: Sequence[Script], call_back: CallBack | None = None
    ) -> list[list[bytes]]:
        if call_back:  # the same request may stand for another function
            with closing(self._open_runner()) as runner:
                return runner.ask(scripts, call_back)
        return [self._ask(tuple(script)) for script in scripts]

    def close(self) -> None:
        """Each runner is closed as soon as it has answered."""

    def _ask(self, script: tuple[bytes, ...]) -> list[bytes]:
        if script in self._replies:
            return self._replies[script]
        with closing(self._open_runner()) as runner:
            [replies] = runner.ask([script])
        self._size += sum(map(len, (*script, *replies)))
        if self._size < self.MAX_BYTES:
            self._replies[script] = replies
        return replies
