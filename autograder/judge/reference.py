"""Makes the answer key by running the solution as a submission, and refuses one that is unsound."""

import math
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from ..assignment.answers import Answer
from ..assignment.checks_file import fault_in
from ..assignment.handout import bindings_of
from ..assignment.names import names_in, reached_from
from ..assignment.restrictions import breaches
from ..assignment.source import Source
from ..checks.key import AnswerKey, Mistake
from ..checks.verdicts import rehearsal_of, rehearse, usual_replies
from ..errors import AuthorError
from ..runners.child_runner import ChildRunner
from ..runners.limits import Limits
from ..runners.runner import Remembered
from ..runners.watch import Launcher
from ..sandbox import messages
from ..sandbox.messages import Note, Program, Report, Request
from ..values import wire
from .feedback import Run
from .grading import Judge

PATIENCE = 300  # seconds for one statement of the author's
HEADROOM = 3  # a statement may take this many times as long as the solution's slowest cell
MEMORY_HEADROOM = 2
MOST_TIMES = 16  # what the solution may take of a call's time and of memory, in limits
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
        limits = _fitted(assignment.limits, program, report, *runner.needs())
        [[loaded]] = runner.ask([[messages.encode(Request("modules", checks[0].exercise, [], {}))]])
        launcher.likely_imports = messages.read_outcome(loaded).value or ()
    said = [line for each in rehearsals.values() for line in (*each.requests, *each.replies)]
    imported = {name.partition(".")[0] for name in assignment.handout.imports}
    libraries = wire.libraries_in(said) | (wire.ALL_LIBRARIES & imported)
    assignment = replace(assignment, limits=limits, libraries=libraries)
    as_graded = assignment.handout.program(solution)
    reference = Remembered(lambda: judge.secret_runner(as_graded))
    judge = Judge(AnswerKey(assignment, rehearsals, reference), launcher)
    judge.key.mistakes = [
        Mistake(
            a.name,
            a.exercise,
            a.hint,
            cache(partial(_replies_of, judge, source, a)),
            cache(partial(_breach_of, source, a)),
        )
        for a in source.mistakes
    ]
    _require_every_mark(source, judge, as_graded)
    judge.key.passes = {}
    return judge


def reference_runner(source: Source, launcher: Launcher) -> ChildRunner:
    """Every cell of the solution, with no shortcut, and the time and memory that it needs."""
    limits = source.assignment.limits
    patient = replace(
        limits,
        call_seconds=MOST_TIMES * limits.call_seconds,
        statement_seconds=PATIENCE,
        demo_seconds=limits.statement_seconds,
        memory_mb=MOST_TIMES * limits.memory_mb,
    )
    program = source.assignment.handout.program(source.lesson.answered(), skip=False)
    runner = ChildRunner(launcher, program, patient)
    runner.room_for_replies = math.inf
    return runner


def _fitted(limits: Limits, program: Program, report: Report, call: float, memory: int) -> Limits:
    """In whole multiples of the author's limits, so that they seldom differ from run to run."""

    def enough(limit: float, need: float) -> float:
        return limit * max(1, math.ceil(need / limit))

    timed = zip(program.cells, report.seconds, strict=True)
    slowest = max(seconds for cell, seconds in timed if cell.role != "demo")
    return replace(
        limits,
        statement_seconds=enough(limits.statement_seconds, HEADROOM * slowest),
        call_seconds=enough(limits.call_seconds, HEADROOM * call),
        memory_mb=int(enough(limits.memory_mb, MEMORY_HEADROOM * memory / 2**20)),
    )


def _program_of(source: Source, mistake: Answer) -> Program:
    cells = source.lesson.answered({mistake.exercise: mistake.source})
    return source.assignment.handout.program(cells)


def _replies_of(judge: Judge, source: Source, mistake: Answer) -> dict[str, list[bytes]]:
    checks = [c for c in judge.assignment.checks_in_order() if c.exercise == mistake.exercise]
    with closing(judge.secret_runner(_program_of(source, mistake))) as runner:
        return usual_replies(judge.key, checks, runner)


def _breach_of(source: Source, mistake: Answer) -> str:
    found = breaches(source.assignment, _program_of(source, mistake).cells, {}, {})
    return found[mistake.exercise].what if mistake.exercise in found else ""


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
    if breach := next(
        (v.failure for v in reseeded.verdicts if v.failure and v.failure.kind == "rule"), None
    ):
        raise AuthorError(source.lesson.path, 1, f"the solution breaks its own rule. {breach}")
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
