"""The self-contained HTML pages."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..judge.result import ExerciseResult, Result
from ..words import points
from . import fragments


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(points=points, section=_section)
    environment.globals["exercise_style"] = Markup(fragments.STYLE)
    return environment.get_template(name)


def feedback_page(title: str, result: Result) -> bytes:
    return template("feedback.html").render(title=title, result=result).encode()


def _section(exercise: ExerciseResult) -> Markup:
    score = f"{points(exercise.score)} / {points(exercise.max_score)}"
    heading = Markup("<h2><code>{}</code> <span>{}</span></h2><p>{}.</p>").format(
        exercise.name, score, fragments.summary(exercise).capitalize()
    )
    return Markup(fragments.as_html(exercise, str(heading)))
