"""The exceptions that cross between layers."""

from typing import Any, Literal

FailureKind = Literal[
    "undefined",  # no call could be made
    "unstarted",
    "raised",  # the call did not finish
    "timeout",
    "memory",
    "crashed",
    "nothing",  # its result is wrong
    "type",
    "length",
    "shape",
    "values",
    "changed",  # its result is right, but it has a side effect
    "unstable",
    "rule",  # its source breaks a rule about how
    "claim",  # an assertion of the check's own
    "unusable",  # the check tripped over the result
    "reference",  # the reference has no result for this call
]


class UserError(Exception):
    """A fault that the user can mend. It is shown without a traceback, so it names the cause."""


class AuthorError(UserError):
    """A fault in an assignment's source."""

    def __init__(self, file: object, line: int | None, problem: str) -> None:
        super().__init__(file, line, problem)

    def __str__(self) -> str:
        file, line, problem = self.args
        return f"{file}:{line or 1}: {problem}"


class Failure(Exception):
    """Ends a check that did not pass. The text is worked out only if somebody will see it."""

    def __init__(self, kind: FailureKind, problem: object, call: Any) -> None:
        self.kind, self.problem, self.call = kind, problem, call

    def __str__(self) -> str:
        text = str(self.problem)
        return "T" + text[1:] if text.startswith("the ") else text
