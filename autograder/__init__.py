"""Autograded assignments. This module holds the words that an assignment's author needs."""

from .errors import Failure
from .markers import alternative, exercise, mistake, picture, public, ready, rule, weight, written

__all__ = [
    "Failure",
    "alternative",
    "exercise",
    "mistake",
    "picture",
    "public",
    "ready",
    "rule",
    "weight",
    "written",
]
