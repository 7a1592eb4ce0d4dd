"""Reads an author's checks.py."""

import inspect
import traceback
from pathlib import Path
from typing import Any

from ..errors import AuthorError
from ..files import working_in
from .model import Check


def run_module(source: str, path: Path) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__file__": str(path), "__name__": path.stem}
    try:
        with working_in(path.parent):
            exec(compile(source, path, "exec"), namespace)
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise AuthorError(path, line_of(error, str(path)), problem) from error
    return namespace


def collect_checks(namespace: dict[str, Any]) -> list[Check]:
    checks = []
    for name, function in namespace.items():
        if name.startswith("test_") and inspect.isfunction(function):
            words = inspect.getdoc(function) or name.removeprefix("test_").replace("_", " ")
            title, _, advice = (" ".join(part.split()) for part in words.partition("\n\n"))
            needs = list(inspect.signature(function).parameters)
            public = getattr(function, "public", False)
            checks.append(Check(name, title, advice, needs, public, function))
    return checks


def fault_in(check: Check, problem: str, line: int | None = None) -> AuthorError:
    code = check.function.__code__
    return AuthorError(code.co_filename, line or code.co_firstlineno, problem)


def line_of(error: BaseException, file: str) -> int | None:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return lines[-1] if lines else getattr(error, "lineno", None)
