"""Answers from a recording, so that a handout holds what the reference does and not its code."""

from collections.abc import Sequence
from functools import lru_cache

from ..sandbox import messages
from ..sandbox.messages import CallBack, Outcome, Script
from ..values import wire
from ..values.compare import fingerprint

_NOT_RECORDED = messages.encode(Outcome("raised", [], "no value was recorded for this input."))


@lru_cache(maxsize=64)
def key_of(request: bytes) -> str:
    """Rounded, because another machine may make the same input with another last bit."""
    return fingerprint(wire.decode(messages.question(request)))


class RecordedRunner:
    def __init__(self, replies: dict[str, bytes]) -> None:
        self._replies = replies

    def ask(
        self, scripts: Sequence[Script], call_back: CallBack | None = None
    ) -> list[list[bytes]]:
        return [
            [self._replies.get(key_of(request), _NOT_RECORDED) for request in script]
            for script in scripts
        ]

    def close(self) -> None:
        """There is no process."""
