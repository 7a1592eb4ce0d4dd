"""Makes the bundle that student/bundle.py opens. It holds what the reference and mistakes do, never their code."""

import ast
import json
from dataclasses import asdict, replace
from itertools import takewhile

from .. import wire
from ..judge.compare import fingerprint
from ..judge.marking import mark, run_on_reference
from ..student.bundle import key_of
from .source import Source, run_answers
from .syntax import needed_by, read_source


def make_bundle(source: Source, hidden: bool = False) -> dict[str, str]:
    """With the public checks alone, unless `hidden`."""
    assignment = source.assignment
    checks = [check for check in assignment.checks if hidden or check.public]
    rules = source.folder / "rules.py"
    facts = {
        "name": assignment.name,
        "title": assignment.title,
        "exercises": [asdict(exercise) for exercise in assignment.exercises.values()],
        "questions": [asdict(question) for question in assignment.questions],
        "handout": asdict(assignment.handout),
        "tolerance": asdict(assignment.tolerance),
        "limits": asdict(assignment.limits),
        "has_data": bool(assignment.data),
        "points": {check.name: check.points for check in checks},
        "mistakes": [[mistake.name, mistake.exercise, mistake.hint] for mistake in assignment.mistakes],
    }
    return {
        "assignment.json": json.dumps(facts, indent=1),
        "recorded.json": json.dumps(_record(source, {check.name for check in checks})),
        "checks.txt": _source_of_checks(source, {check.name for check in checks}),
        "rules.txt": ast.unparse(ast.parse(read_source(rules))) if rules.exists() else "",
    }


def _source_of_checks(source: Source, names: set[str]) -> str:
    """These checks and what they use, without comments."""
    body = ast.parse(read_source(source.folder / "checks.py")).body
    roots = [node for node in body if isinstance(node, ast.FunctionDef) and node.name in names]
    needed = {*roots, *needed_by(roots, body)}
    return ast.unparse(ast.Module([node for node in body if node in needed], []))


def _record(source: Source, names: set[str]) -> dict[str, object]:
    numbered: dict[str, int] = {}
    asked: dict[bytes, bytes] = {}

    def number(reply: bytes, veiled: bool = False) -> int:
        outcome = wire.decode_outcome(reply)._replace(where="")  # a traceback quotes the code
        if veiled:  # a wrong value is often the right one with one number changed
            outcome = outcome._replace(value=wire.Opaque(fingerprint(outcome.value)))
        return numbered.setdefault(wire.encode_record(outcome).decode(), len(numbered))

    def reference(request: bytes) -> bytes:
        return asked.setdefault(request, source.assignment.reference(request))

    checks = [check for check in source.assignment.checks if check.name in names]
    watched = replace(source.assignment, checks=checks, reference=reference)
    for check in checks:
        run_on_reference(watched, check, source.assignment.reference)
    # A variable's value is its solution. A check that asks only for a property of it goes out without it.
    unrehearsed = {
        check.name: [request.decode() for request in takewhile(_reads_a_variable, check.requests)]
        for check in checks
        if any(_reads_a_variable(request) and request not in asked for request in check.requests)
    }
    for check in (check for check in checks if check.name not in unrehearsed):
        asked.update(zip(check.requests, check.replies, strict=True))
    # A check may ask other things of a wrong answer, so every mistake goes through them too.
    for answer in source.mistakes:
        mark(watched, run_answers(source.lesson, watched.handout, {answer.exercise: answer.source}))
    variables = {name: exercise.kind == "variable" for name, exercise in watched.exercises.items()}
    return {
        "unrehearsed": unrehearsed,
        "reference": {key_of(request): number(reply) for request, reply in asked.items()},
        "mistakes": {
            mistake.name: {
                name: [number(reply, variables[mistake.exercise]) for reply in group]
                for name, group in mistake.replies().items()
                if name in names
            }
            for mistake in source.assignment.mistakes
        },
        "replies": list(numbered),
    }


def _reads_a_variable(request: bytes) -> bool:
    asked = wire.decode_request(request)
    return asked.action == "read" and not asked.about
