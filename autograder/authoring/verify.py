"""Proves an assignment's checks, by grading known answers as any submission is graded."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ..assignment.source import Source
from ..judge.grading import Judge, grade_cells, ungraded
from ..judge.opening import open_judge
from ..judge.result import Result
from ..runners import pool
from .build import prove_lesson
from .mutants import Mutant, mutants

_TYPOS = ("AttributeError", "NameError")


@dataclass
class Trial:
    kind: Literal["alternative", "mistake", "mutant"]
    name: str
    exercise: str
    source: str
    mutant: Mutant | None = None


@dataclass
class Findings:
    counts: Counter[str]  # of each kind of trial
    survivors: int
    doubts: list[str]
    problems: list[str]


def verify(source: Source, sandboxed: bool) -> Findings:
    prove_lesson(source, sandboxed)
    trials, opener = _trials(source), partial(open_judge, source, sandboxed)
    work, give_up = partial(_grade, source), partial(_give_up, source)
    graded = list(pool.run_all(trials, work, opener, give_up, pool.cores()))
    graded.sort(key=lambda pair: trials.index(pair[0]))
    survivors = [trial for trial, r in graded if trial.mutant and r.score == r.max_score]
    problems = [problem for trial, result in graded if (problem := _fault(trial, result))]
    problems += _idle_checks(source, [result for _, result in graded])
    problems += _unexplained(source, survivors)
    doubts = [doubt for trial, result in graded if (doubt := _likely_typo(trial, result))]
    return Findings(Counter(trial.kind for trial in trials), len(survivors), doubts, problems)


def _trials(source: Source) -> list[Trial]:
    trials = [Trial("alternative", a.name, a.exercise, a.source) for a in source.alternatives]
    trials += [Trial("mistake", a.name, a.exercise, a.source) for a in source.mistakes]
    for cell in source.lesson.of("exercise"):
        trials += [
            Trial("mutant", found.after, cell.name, found.source, found)
            for found in mutants(cell.solution)
        ]
    return trials


def _grade(source: Source, judge: Judge, trial: Trial) -> tuple[Trial, Result]:
    cells = source.lesson.answered({trial.exercise: trial.source})
    return trial, grade_cells(judge, trial.name, cells)


def _give_up(source: Source, trial: Trial) -> tuple[Trial, Result]:
    return trial, ungraded(source.assignment, "", "error", "the grader kept stopping")


def _likely_typo(trial: Trial, result: Result) -> str | None:
    for exercise in result.exercises:
        feedback = exercise.feedback if exercise.name == trial.exercise else None
        if trial.kind == "mistake" and feedback and feedback.error in _TYPOS:
            return f"Is this a typo in the mistake {trial.name}? {feedback.difference}"
    return None


def _fault(trial: Trial, result: Result) -> str | None:
    if result.status == "error":
        return f"{trial.name}: {result.reason}"
    failed = [
        check for exercise in result.exercises for check in exercise.checks if not check.passed
    ]
    if trial.kind == "alternative" and (failed or result.score is None):
        why = f"{failed[0].name}: {failed[0].message}" if failed else result.reason
        return f"{trial.name} is meant to be right, but fails {why}"
    if trial.kind != "mistake":
        return None
    own = next((exercise for exercise in result.exercises if exercise.name == trial.exercise), None)
    if own and own.score == own.max_score:
        return f"the mistake {trial.name} loses nothing. Add a check that catches it."
    undefined = own and (own.mistake == "definition_fails" or not own.code)
    if own and own.feedback and undefined and own.mistake != trial.name:
        return f"the mistake {trial.name} does not define {trial.exercise}. {own.feedback.hint}"
    if not own or own.mistake != trial.name:
        if own and own.mistake:
            taken_for = f"is taken for {own.mistake}"
        else:
            taken_for = "is not told apart from the others"
        advice = "Merge them, or add a public input on which they differ."
        return f"the mistake {trial.name} {taken_for}. {advice}"
    return None


def _idle_checks(source: Source, results: list[Result]) -> list[str]:
    """An answer that fails every check, by raising, say, shows nothing about any one of them."""
    caught = set()
    for exercise in (exercise for result in results for exercise in result.exercises):
        if exercise.score or (exercise.feedback and not exercise.feedback.where and exercise.code):
            caught |= {check.name for check in exercise.checks if not check.passed}
    return [
        f"{check.name} catches nothing."
        for check in source.assignment.checks
        if check.name not in caught
    ]


def _unexplained(source: Source, survivors: list[Trial]) -> list[str]:
    entries = source.settings.equivalent
    problems = [
        f"a mutant of {trial.exercise} earns full marks.\n"
        f"    - {trial.mutant.before}\n    + {trial.name}\n"
        "    Add a check that catches it or, if it is right, put this in assignment.toml:\n"
        f"      [[equivalent]]\n      exercise = {json.dumps(trial.exercise)}\n"
        f'      mutant = {json.dumps(trial.name)}\n      reason = "..."'
        for trial in survivors
        if trial.mutant and not any(entry.covers(trial.exercise, trial.name) for entry in entries)
    ]
    stale = [
        entry
        for entry in entries
        if not any(entry.covers(trial.exercise, trial.name) for trial in survivors)
    ]
    return problems + [
        f"assignment.toml explains a survivor that is not one: {entry.mutant}" for entry in stale
    ]
