"""Reads an author's checks, and rehearses them on the reference."""

import inspect
import traceback
from pathlib import Path
from typing import Any

from ..errors import AuthorError
from .assignment import Assignment, Check
from .marking import run_on_reference


def run_module(source: str, path: Path) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__file__": str(path), "__name__": path.stem}
    try:
        exec(compile(source, path, "exec"), namespace)
    except Exception as error:
        raise AuthorError(path, _line_of(error, str(path)), f"{type(error).__name__}: {error}") from error
    return namespace


def collect_checks(namespace: dict[str, Any]) -> list[Check]:
    checks = []
    for name, function in namespace.items():
        if name.startswith("test_") and inspect.isfunction(function):
            title, _, advice = (inspect.getdoc(function) or name[5:].replace("_", " ")).partition("\n\n")
            needs = list(inspect.signature(function).parameters)
            public = getattr(function, "public", False)
            checks.append(Check(name, " ".join(title.split()), " ".join(advice.split()), needs, public, function))
    return checks


def rehearse(assignment: Assignment, checks: list[Check]) -> None:
    """Record what each check asks. The reference must pass them all."""
    for check in checks:
        verdict = run_on_reference(assignment, check, assignment.reference)
        if failure := verdict.failure:
            cause = failure.__cause__ or failure
            problem = f"{check.name} fails on the reference: {str(cause) or type(cause).__name__}"
            if failure.call and (where := failure.call.outcome.where):
                problem += f" (in the lesson's {where.splitlines()[-1].partition(', in ')[2]})"
            elif "'Proxy'" in problem:
                problem += ". An exercise has agrees_on(), and a variable value(): see docs/authoring.md"
            raise fault_in(check, problem, _line_of(cause, check.function.__code__.co_filename))
        if not verdict.calls:
            raise fault_in(check, f"{check.name} never touches the student's work")
        check.requests = [call.request for call in verdict.calls]
        check.replies = [call.reply for call in verdict.calls]


def fault_in(check: Check, problem: str, line: int | None = None) -> AuthorError:
    code = check.function.__code__
    return AuthorError(code.co_filename, line or code.co_firstlineno, problem)


def _line_of(error: BaseException, file: str) -> int | None:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return lines[-1] if lines else getattr(error, "lineno", None)
