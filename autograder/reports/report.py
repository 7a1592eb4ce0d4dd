"""`report.html`."""

import statistics
from urllib.parse import quote

from ..assignment.model import Assignment
from ..judge.result import Result
from . import charts, insights
from .pages import template

MAX_GROUPS = 40


def report_page(
    assignment: Assignment,
    results: list[Result],
    stems: dict[str, str],
    attention: list[tuple[str, str, str]],
) -> bytes:
    """Long tables go in as data, and the page shows a screenful at a time to stay quick."""
    links = {result.student: f"feedback/{quote(stems[result.student])}.html" for result in results}
    percentages = [
        min(100, 100 * r.score / r.max_score)
        for r in results
        if r.score is not None and r.max_score
    ]
    rates = insights.pass_rates(results)
    answered = [result for result in results if result.written]
    tables = {
        "attention": {"columns": ["Student", "Why", "Detail"], "rows": attention},
        "students": {
            "columns": [
                "Student",
                "Name",
                "Status",
                "Score",
                "Out of",
                *assignment.exercises,
                "Mistakes",
            ],
            "rows": [_student_row(result, list(assignment.exercises)) for result in results],
        },
    }
    for index in range(len(assignment.questions)):
        answers = [(result.student, result.written[index]) for result in answered]
        tables[f"written-{index}"] = {
            "columns": ["Student", "Mark", "Answer"],
            "rows": [
                [who, "pending" if a.score is None else a.score, a.text or "(no answer)"]
                for who, a in answers
            ],
        }
    page = template("report.html").render(
        assignment=assignment,
        students=len(results),
        scored=len(percentages),
        median=statistics.median(percentages or [0]),
        pending=sum(bool(result.pending) for result in results),
        distribution=charts.score_distribution(percentages) if percentages else "",
        rates=rates,
        rates_chart=charts.check_pass_rates(rates) if rates else "",
        mistakes=insights.groups(results, named=True),
        unnamed=insights.groups(results, named=False),
        most=MAX_GROUPS,
        links=links,
        tables=tables,
    )
    return page.encode()


def _student_row(result: Result, exercises: list[str]) -> list[object]:
    scores = {exercise.name: exercise.score for exercise in result.exercises}
    mistakes = ", ".join(
        exercise.mistake.replace("_", " ") for exercise in result.exercises if exercise.mistake
    )
    status = result.status.replace("_", " ")
    if result.late and result.late.percent:
        status += ", late"
    return [
        result.student,
        result.name,
        status,
        result.score,
        result.max_score,
        *map(scores.get, exercises),
        mistakes,
    ]
