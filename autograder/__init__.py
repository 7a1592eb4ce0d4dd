"""Autograded assignments. This module holds the words that an assignment's author needs."""

from .errors import Failure
from .markers import (
    alternative,
    answer,
    choice,
    exercise,
    mistake,
    picture,
    public,
    ready,
    rule,
    solution,
    starter,
    weight,
    written,
)

__all__ = [
    "Failure",
    "alternative",
    "answer",
    "choice",
    "exercise",
    "mistake",
    "picture",
    "public",
    "ready",
    "rule",
    "solution",
    "starter",
    "weight",
    "written",
]
