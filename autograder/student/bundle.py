"""An assignment without its reference: checks, rules, and recorded values in place of code."""

import json
import re
from pathlib import Path
from typing import Any

from ..assignment.checks_file import collect_checks, run_module
from ..assignment.handout import Handout
from ..assignment.model import Assignment, Exercise, Question
from ..checks.key import AnswerKey, Mistake, Rehearsal
from ..checks.verdicts import rehearsal_of, rehearse
from ..runners.limits import Limits
from ..runners.recorded import RecordedRunner
from ..values.adapter import Tolerance

MEMBERS = ("assignment.json", "recorded.json", "checks.txt", "rules.txt")


def unpack(files: dict[str, str], folder: Path) -> AnswerKey:
    """`folder` is where the notebook and its data are."""
    facts, recorded = json.loads(files["assignment.json"]), json.loads(files["recorded.json"])
    assignment = _assignment(facts, files, folder)
    replies = [reply.encode() for reply in recorded["replies"]]
    reference = RecordedRunner({key: replies[i] for key, i in recorded["reference"].items()})

    def mistake(name: str, exercise: str, hint: str, breach: str) -> Mistake:
        by_check = recorded["mistakes"][name].items()
        known = {check: [replies[i] for i in indexes] for check, indexes in by_check}
        return Mistake(name, exercise, hint, lambda: known, lambda: breach)

    rehearsals = {}
    for check in assignment.checks:
        if (requests := recorded["unrehearsed"].get(check.name)) is not None:
            rehearsals[check.name] = Rehearsal([request.encode() for request in requests], [])
        else:
            rehearsals[check.name] = rehearsal_of(rehearse(assignment, check, reference))
    return AnswerKey(assignment, rehearsals, reference, [mistake(*m) for m in facts["mistakes"]])


def _assignment(facts: dict[str, Any], files: dict[str, str], folder: Path) -> Assignment:
    def run(name: str) -> dict[str, Any]:
        package = __name__.partition(".")[0]
        source = re.sub(r"(?m)^from autograder\b", f"from {package}", files[f"{name}.txt"])
        return run_module(source, folder / name)

    checks = collect_checks(run("checks"))
    for check in checks:
        check.points = facts["points"][check.name]
    return Assignment(
        name=facts["name"],
        title=facts["title"],
        exercises={exercise["name"]: Exercise(**exercise) for exercise in facts["exercises"]},
        questions=[Question(**question) for question in facts["questions"]],
        handout=Handout(**facts["handout"]),
        checks=checks,
        tolerance=Tolerance(**facts["tolerance"]),
        limits=Limits(**facts["limits"]),
        folder=folder,
        files={name: folder / name for name in facts["files"]},
        handed_out_code=facts["code"],
        seed=facts["seed"],
        libraries=frozenset(facts["libraries"]),
        rules=run("rules"),
    )
