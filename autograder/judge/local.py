"""Asks trusted code in this very process: the reference, a known mistake, or a student's own live kernel."""

from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ..files import working_in
from ..sandbox.calls import Answerer, Discard
from .marking import Ask


def asker(namespace: dict[str, Any], stubs: dict[str, str], folder: Path) -> Ask:
    answerer = Answerer(namespace, stubs)

    def ask(groups: list[list[bytes]]) -> list[list[bytes]]:
        replies: list[list[bytes]] = [[] for _ in groups]
        with working_in(folder):
            for group, answers in zip(groups, replies, strict=True):
                answerer.answer_each(group, answers.append)
        return replies

    return ask


def silenced() -> "redirect_stdout[Any]":
    return redirect_stdout(Discard().as_text())
