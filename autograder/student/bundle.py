"""An assignment without its reference: checks, rules, and recorded values in place of code."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from .. import wire
from ..files import working_in
from ..judge.assignment import Assignment, Exercise, Mistake, Question, Tolerance
from ..judge.checks import collect_checks, rehearse, run_module
from ..judge.compare import fingerprint
from ..judge.handout import Handout
from ..supervisor.limits import Limits

MEMBERS = ("assignment.json", "recorded.json", "checks.txt", "rules.txt")
_NOT_RECORDED = wire.encode_record(wire.Outcome("raised", error="no value was recorded for this input."))


def key_of(request: bytes) -> str:
    """Rounded, because another machine may make the same input with another last bit."""
    return fingerprint(wire.decode(request))


def unpack(files: dict[str, str], folder: Path) -> Assignment:
    """`folder` is where the notebook and its data are."""
    facts, recorded = json.loads(files["assignment.json"]), json.loads(files["recorded.json"])
    replies = [reply.encode() for reply in recorded["replies"]]

    def run(name: str) -> dict[str, Any]:
        package = __name__.partition(".")[0]
        with working_in(folder):
            return run_module(re.sub(r"(?m)^from autograder\b", f"from {package}", files[f"{name}.txt"]), folder / name)

    @cache
    def reference(request: bytes) -> bytes:
        index = recorded["reference"].get(key_of(request))
        return _NOT_RECORDED if index is None else replies[index]

    def mistake(name: str, exercise: str, hint: str) -> Mistake:
        known = {check: [replies[i] for i in indexes] for check, indexes in recorded["mistakes"][name].items()}
        return Mistake(name, exercise, hint, lambda: known)

    assignment = Assignment(
        facts["name"],
        facts["title"],
        {exercise["name"]: Exercise(**exercise) for exercise in facts["exercises"]},
        [Question(**question) for question in facts["questions"]],
        Handout(**facts["handout"]),
        collect_checks(run("checks")),
        reference,
        Tolerance(**facts["tolerance"]),
        Limits(**facts["limits"]),
        folder / "data" if facts["has_data"] else None,
        [mistake(*entry) for entry in facts["mistakes"]],
        run("rules"),
    )
    for check in assignment.checks:
        check.points = facts["points"][check.name]
        check.requests = [request.encode() for request in recorded["unrehearsed"].get(check.name, ())]
    rehearse(assignment, [check for check in assignment.checks if check.name not in recorded["unrehearsed"]])
    return assignment
