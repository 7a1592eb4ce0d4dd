"""`autograder verify`: proves an assignment's checks, by grading known answers as any submission is graded."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from ..authoring.build import release_files
from ..authoring.mutants import Mutant, mutants
from ..authoring.source import Source, load
from ..judge.grading import grade_cells, ungraded
from ..judge.result import Result
from ..supervisor import batch
from ..supervisor.watch import Launcher
from .launchers import open_launcher


@dataclass
class Trial:
    kind: str  # reference, alternative, mistake or mutant
    name: str
    exercise: str
    source: str
    mutant: Mutant | None = None


def run(folder: Path, sandboxed: bool) -> bool:
    source = load(folder)
    release_files(source)
    trials = _trials(source)
    give_up = lambda trial: (trial, ungraded(source.assignment, "", "error", "the grader kept stopping"))  # noqa: E731
    launcher = partial(open_launcher, source, sandboxed)
    graded = list(batch.run_all(trials, partial(_grade, source), launcher, give_up, batch.cores()))
    graded.sort(key=lambda pair: trials.index(pair[0]))
    survivors = [trial for trial, result in graded if trial.mutant and result.score == result.max_score]
    problems = [problem for trial, result in graded if (problem := _fault(trial, result))]
    problems += _idle_checks(source, [result for _, result in graded]) + _unexplained(source, survivors)
    counts = Counter(trial.kind for trial in trials)
    click.echo(
        f"{source.assignment.name}: {len(source.assignment.checks)} checks against {counts['alternative']} "
        f"alternatives, {counts['mistake']} mistakes and {counts['mutant']} mutants (survivors: {len(survivors)})"
    )
    for entry in source.settings.equivalent:
        click.echo(f"  equivalent: {entry.mutant}\n    {entry.reason}")
    for trial, result in graded:
        for error in (e.feedback.difference for e in result.exercises if e.name == trial.exercise and e.feedback):
            if trial.kind == "mistake" and error.startswith(("It raised AttributeError", "It raised NameError")):
                click.echo(f"  Is this a typo in the mistake {trial.name}? {error}")
    for problem in problems:
        click.echo(f"  PROBLEM: {problem}")
    click.echo(f"  {len(problems)} to mend." if problems else "  Proved.")
    return not problems


def _trials(source: Source) -> list[Trial]:
    trials = [Trial("reference", "the reference", "", "")]
    for kind, answers in (("alternative", source.alternatives), ("mistake", source.mistakes)):
        trials += [Trial(kind, answer.name, answer.exercise, answer.source) for answer in answers]
    for cell in source.lesson.of("exercise"):
        trials += [Trial("mutant", found.after, cell.name, found.source, found) for found in mutants(cell.solution)]
    return trials


def _grade(source: Source, launcher: Launcher, trial: Trial) -> tuple[Trial, Result]:
    cells = source.lesson.answered({trial.exercise: trial.source} if trial.exercise else {})
    return trial, grade_cells(source.assignment, launcher, trial.name, cells)


def _fault(trial: Trial, result: Result) -> str | None:
    if result.status == "error":
        return f"{trial.name}: {result.reason}"
    failed = [check for exercise in result.exercises for check in exercise.checks if not check.passed]
    if trial.kind in ("reference", "alternative") and (failed or result.score is None):
        why = f"{failed[0].name}: {failed[0].message}" if failed else result.reason
        return f"{trial.name} is meant to be right, but fails {why}"
    if trial.kind != "mistake":
        return None
    own = next((exercise for exercise in result.exercises if exercise.name == trial.exercise), None)
    if own and own.score == own.max_score:
        return f"the mistake {trial.name} loses nothing. Add a check that catches it."
    if own and own.feedback and (own.mistake == "definition_fails" or not own.code) and own.mistake != trial.name:
        return f"the mistake {trial.name} does not define {trial.exercise}. {own.feedback.hint}"
    if not own or own.mistake != trial.name:
        taken_for = f"is taken for {own.mistake}" if own and own.mistake else "is not told apart from the others"
        return f"the mistake {trial.name} {taken_for}. Merge them, or add a public input on which they differ."
    return None


def _idle_checks(source: Source, results: list[Result]) -> list[str]:
    """An answer that fails every check, by raising, say, shows nothing about any one of them."""
    caught = set()
    for exercise in (exercise for result in results for exercise in result.exercises):
        if exercise.score or (exercise.feedback and not exercise.feedback.where and exercise.code):
            caught |= {check.name for check in exercise.checks if not check.passed}
    return [f"{check.name} catches nothing." for check in source.assignment.checks if check.name not in caught]


def _unexplained(source: Source, survivors: list[Trial]) -> list[str]:
    entries = source.settings.equivalent
    problems = [
        f"a mutant of {trial.exercise} earns full marks.\n    - {trial.mutant.before}\n    + {trial.name}\n"
        "    Add a check that catches it or, if it is right, put this in assignment.toml:\n"
        f"      [[equivalent]]\n      exercise = {json.dumps(trial.exercise)}\n"
        f'      mutant = {json.dumps(trial.name)}\n      reason = "..."'
        for trial in survivors
        if trial.mutant and not any(entry.covers(trial.exercise, trial.name) for entry in entries)
    ]
    stale = [entry for entry in entries if not any(entry.covers(trial.exercise, trial.name) for trial in survivors)]
    return problems + [f"assignment.toml explains a survivor that is not one: {entry.mutant}" for entry in stale]
