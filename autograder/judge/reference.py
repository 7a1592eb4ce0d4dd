"""Makes the answer key by running the solution as a submission, and refuses one that is unsound."""

import math
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from ..assignment.answers import Answer
from ..assignment.checks_file import fault_in
from ..assignment.handout import bindings_of
from ..assignment.names import names_in, reached_from
from ..assignment.source import Source
from ..checks.key import AnswerKey, Mistake
from ..checks.verdicts import rehearsal_of, rehearse
from ..errors import AuthorError
from ..runners.child_runner import ChildRunner
from ..runners.limits import Limits
from ..runners.runner import Remembered
from ..runners.watch import Launcher
from ..sandbox.messages import Note, Program, Report
from .feedback import Run
from .grading import Judge

PATIENCE = 300  # seconds for one statement of the author's
HEADROOM = 3  # a statement may take this many times as long as the solution's slowest cell
_ADVICE = {
    "timeout": "Make it quicker",
    "memory": "Raise memory_mb in assignment.toml",
    "blocked": "The sandbox has no network, no programs, and no files but Python's and data/",
    "missing_package": "Install it for this Python",
}


def judge_with(source: Source, launcher: Launcher) -> Judge:
    """Raises unless the solution, graded as any submission is, earns every mark."""
    assignment, solution = source.assignment, source.lesson.answered()
    with closing(reference_runner(source, launcher)) as runner:
        report = runner.run_notebook()
        program = assignment.handout.program(solution, skip=False)
        _refuse_failed_cells(source, program, report)
        checks = assignment.checks_in_order()
        rehearsals = {c.name: rehearsal_of(rehearse(assignment, c, runner)) for c in checks}
    assignment = replace(assignment, limits=_fitted(assignment.limits, program, report))
    as_graded = assignment.handout.program(solution)
    reference = Remembered(lambda: judge.secret_runner(as_graded))
    judge = Judge(AnswerKey(assignment, rehearsals, reference), launcher)
    judge.key.mistakes = [
        Mistake(a.name, a.exercise, a.hint, cache(partial(_replies_of, judge, source, a)))
        for a in source.mistakes
    ]
    _require_every_mark(source, judge, as_graded)
    return judge


def reference_runner(source: Source, launcher: Launcher) -> ChildRunner:
    """Every cell of the solution, with no shortcut, and with all the time that it needs."""
    limits = source.assignment.limits
    patient = replace(limits, statement_seconds=PATIENCE, demo_seconds=limits.statement_seconds)
    program = source.assignment.handout.program(source.lesson.answered(), skip=False)
    runner = ChildRunner(launcher, program, patient)
    runner.room_for_replies = math.inf
    return runner


def _fitted(limits: Limits, program: Program, report: Report) -> Limits:
    """In whole multiples of the author's limit, so that it seldom differs from run to run."""
    timed = zip(program.cells, report.seconds, strict=True)
    slowest = max(seconds for cell, seconds in timed if cell.role != "demo")
    multiple = max(1, math.ceil(HEADROOM * slowest / limits.statement_seconds))
    return replace(limits, statement_seconds=multiple * limits.statement_seconds)


def _replies_of(judge: Judge, source: Source, mistake: Answer) -> dict[str, list[bytes]]:
    cells = source.lesson.answered({mistake.exercise: mistake.source})
    names = [c.name for c in judge.assignment.checks_in_order() if c.exercise == mistake.exercise]
    with closing(judge.secret_runner(judge.assignment.handout.program(cells))) as runner:
        replies = runner.ask([judge.key.rehearsals[name].requests for name in names])
    return dict(zip(names, replies, strict=True))


def _refuse_failed_cells(source: Source, program: Program, report: Report) -> None:
    """A key from a lesson that half ran would agree with itself, and still be wrong."""
    bindings = bindings_of(cell for cell in program.cells if cell.role != "demo")
    modules = set().union(*(binding.names for binding in bindings if binding.kind == "import"))
    variables = set().union(*(binding.names for binding in bindings)) - modules
    behind_answers = reached_from(source.assignment.exercises, bindings)
    for note in sorted((n for n in report.notes if n.kind != "shell_line"), key=_place_of):
        cell = source.lesson.cells[_place_of(note)[0] - 1]
        names = names_in(cell.solution)
        touched = names.binds | (names.uses & variables) - source.assignment.exercises.keys()
        if cell.role != "given" or names.opaque or touched & behind_answers:
            below_marker = 1 if cell.role == "exercise" and "\n" in cell.student else 0
            line = cell.line + below_marker + _place_of(note)[1] - 1
            raise AuthorError(source.lesson.path, line, _why_it_fails(note, cell.role == "given"))
    if len(report.seconds) != len(program.cells):
        raise AuthorError(source.lesson.path, 1, "the solution does not run to its end")


def _place_of(note: Note) -> tuple[int, int]:
    """The cell's number, and the line."""
    number, line, _ = map(int, note.step.split(":"))
    return number, max(line, 1)


def _why_it_fails(note: Note, is_given: bool) -> str:
    stopped = note.kind in ("timeout", "memory", "crashed")
    cause = f"in the solution: {note.problem}" if stopped else f"this cell raises {note.problem}."
    sentences = [cause]
    if note.kind in _ADVICE:
        sentences.append(f"{_ADVICE[note.kind]}.")
        if is_given:
            sentences.append('If the cell only shows something, tag it: # %% tags=["demo"]')
    return " ".join(sentences)


def _require_every_mark(source: Source, judge: Judge, program: Program) -> None:
    """With another seed, since any random number that a student draws moves all the later ones."""
    reseeded = judge.run(program._replace(seed=1))
    if not reseeded.failed:
        return
    if not (again := judge.run(program)).failed:
        raise _lost_a_mark(reseeded, "with other random numbers, so the lesson must seed them")
    every_cell = judge.assignment.handout.program(source.lesson.answered(), skip=False)
    if not judge.run(every_cell).failed:
        raise false_demo(source, judge)
    raise _lost_a_mark(again, "on a second run")


def false_demo(source: Source, judge: Judge) -> AuthorError:
    """For a solution that needs some demo: the first that it cannot do without."""
    program = judge.assignment.handout.program(source.lesson.answered(), skip=False)
    demos = [cell for cell in program.cells if source.lesson.cells[cell.number - 1].role == "demo"]
    for count in range(1, len(demos) + 1):
        rest = [cell for cell in program.cells if cell not in demos[:count]]
        if judge.run(program._replace(cells=rest)).failed:
            break
    line = source.lesson.cells[demos[count - 1].number - 1].line
    problem = "this cell is tagged demo, but the solution loses marks without it. Remove the tag."
    return AuthorError(source.lesson.path, line, problem)


def _lost_a_mark(run: Run, when: str) -> AuthorError:
    verdict = next(verdict for verdict in run.verdicts if verdict.failure)
    problem = f"the reference fails {verdict.check.name} {when}. {verdict.failure}"
    return fault_in(verdict.check, problem)
