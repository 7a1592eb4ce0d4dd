"""Proves that a lesson's demo cells change no answer, and finds the cells that need the tag."""

from contextlib import closing
from functools import partial
from typing import NamedTuple, NoReturn

from ..assignment.answers import Answer
from ..assignment.lesson import LessonCell
from ..assignment.source import Source
from ..errors import AuthorError
from ..judge.grading import Judge
from ..judge.opening import open_judge
from ..judge.reference import false_demo, reference_runner
from ..runners import pool
from ..sandbox.messages import Program

WORTH_A_MENTION = 0.01  # seconds
MAX_MENTIONED = 5


class Cost(NamedTuple):
    seconds: float
    cell: LessonCell
    shared: bool


def costliest_cells(source: Source, judge: Judge) -> list[Cost]:
    program = source.assignment.handout.program(source.lesson.answered(), skip=False)
    with closing(reference_runner(source, judge.launcher)) as runner:
        seconds = runner.run_notebook().seconds
    first_exercise = source.lesson.of("exercise")[0]
    costs = [
        Cost(taken, cell, cell.line < first_exercise.line)
        for ran, taken in zip(program.cells, seconds, strict=True)
        if (cell := source.lesson.cells[ran.number - 1]).role == "given"
        and taken >= WORTH_A_MENTION
    ]
    return sorted(costs, key=lambda cost: (cost.shared, -cost.seconds))[:MAX_MENTIONED]


def prove_on_the_solution(source: Source, judge: Judge) -> None:
    """With no demo at all, even one whose names the solution uses."""
    program = source.assignment.handout.program(source.lesson.answered(), skip=False)
    without = [cell for cell in program.cells if cell.role != "demo"]
    if source.lesson.of("demo") and judge.run(program._replace(cells=without)).failed:
        raise false_demo(source, judge)


def prove_on_other_answers(source: Source, sandboxed: bool) -> None:
    """Each mistake and alternative fares the same as graded as it does with every cell run."""
    answers = [*source.mistakes, *source.alternatives] if source.lesson.of("demo") else []
    opener, work = partial(open_judge, source, sandboxed), partial(_demo_that_matters, source)
    found = pool.run_all(answers, work, opener, _give_up, pool.cores())
    if faults := sorted(filter(None, found)):
        line, name = faults[0]
        problem = f"this cell is tagged demo, but {name} fares differently without it."
        raise AuthorError(source.lesson.path, line, f"{problem} Remove the tag.")


def _give_up(answer: Answer) -> NoReturn:
    raise AuthorError(answer.path, answer.line, f"the grader kept stopping on {answer.name}")


def _demo_that_matters(source: Source, judge: Judge, answer: Answer) -> tuple[int, str] | None:
    """Its line, and the answer's name."""

    def failures(program: Program) -> list[str]:
        return [str(verdict.failure) for verdict in judge.run(program).verdicts]

    cells = source.lesson.answered({answer.exercise: answer.source})
    whole = source.assignment.handout.program(cells, skip=False)
    as_graded, expected = source.assignment.handout.program(cells), failures(whole)
    if failures(as_graded) == expected:
        return None
    left = list(whole.cells)
    for demo in (cell for cell in whole.cells if cell not in as_graded.cells):
        left.remove(demo)
        if failures(whole._replace(cells=left)) != expected:
            return source.lesson.cells[demo.number - 1].line, answer.name
    return None  # it answers differently from run to run, with demos or without
