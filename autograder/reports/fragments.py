"""One exercise's feedback as HTML and text, for the feedback page, check cell and platforms."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

from ..judge.result import CheckResult, ExerciseResult, Feedback
from ..pictures import Picture
from ..words import points
from .drawing import as_svg

STYLE = """\
.ag{border-left:5px solid #b3261e;padding:.1em 0 .1em .9em;margin:.8em 0;line-height:1.45;
overflow-wrap:anywhere}
.ag.ag-passed{border-color:#1b7f3b}.ag.ag-waiting{border-color:#8a8a8a}
.ag p{margin:.45em 0}.ag ul{list-style:none;padding:0;margin:.45em 0}.ag li{margin:.2em 0}
.ag pre{white-space:pre-wrap;margin:.45em 0;padding:.5em;background:#8881}
.ag small{display:block;margin-left:1.3em}
.ag .ag-hint{background:#f2b70526;padding:.5em .7em;border-radius:4px}.ag figure{margin:.6em 0}
.ag svg{width:100%;max-width:30em;height:auto;background:#fff;border-radius:4px}
.ag summary{cursor:pointer}"""


def summary(result: ExerciseResult) -> str:
    if not result.started:
        return "not started yet"
    passed = sum(check.passed for check in result.checks)
    if len(result.checks) == 1:
        return "its check passed" if passed else "its check failed"
    count = f"{passed} of {len(result.checks)} checks passed"
    return f"all {count}" if passed == len(result.checks) else count


def styled(html: str) -> str:
    return f"<style>{STYLE}</style>{html}"


def scoring_view(result: ExerciseResult, public: bool) -> ExerciseResult:
    """The public or the hidden half of a result, for platforms that score and show them apart."""
    feedback = result.feedback if result.feedback and result.feedback.public == public else None
    checks = [check for check in result.checks if check.public == public]
    return replace(result, checks=checks, feedback=feedback)


def as_html(result: ExerciseResult, heading: str) -> str:
    state, body = "waiting", ""
    if result.started:
        state = "passed" if all(check.passed for check in result.checks) else "failed"
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in _remarks(result))
        body = lead_html(result.feedback) if result.feedback else remarks
        rows = "".join(map(_row, result.checks))
        body += f"<details><summary>Each check</summary><ul>{rows}</ul></details>"
    return f'<section class="ag ag-{state}">{heading}{body}</section>'


def lead_html(feedback: Feedback, draw: Callable[[Picture], str] = as_svg) -> str:
    parts = [f"<p><b>{_not_yet(feedback)}</b> {escape(feedback.check)}</p>"]
    if feedback.called:
        parts.append(f"<p>Called <code>{escape(feedback.called)}</code></p>")
    for template, text in (
        ("<p>{}</p>", feedback.difference),
        ("<pre>{}</pre>", feedback.where),
        ('<p class="ag-hint">{}</p>', feedback.hint),
    ):
        if text:
            parts.append(template.format(escape(text)))
    if picture := feedback.picture:
        # Hidden from screen readers, since it is also the picture's own label.
        caption = f'<figcaption aria-hidden="true">{escape(picture.caption)}</figcaption>'
        parts.append(f"<figure>{draw(picture)}{caption}</figure>")
    return "".join(parts)


def as_text(result: ExerciseResult) -> str:
    lines = [f"{result.name}: {summary(result)}"]
    if result.started:
        lines += [f"  [{'ok' if check.passed else 'no'}] {check.title}" for check in result.checks]
        lines += [f"  {remark}" for remark in _remarks(result)]
        if result.feedback:
            lines += ["", *(f"  {line}" for line in lead_text(result.feedback).splitlines())]
    return "\n".join(lines)


def lead_text(feedback: Feedback) -> str:
    called = feedback.called and f"Called {feedback.called}"
    parts = (
        f"{_not_yet(feedback)} {feedback.check}",
        called,
        feedback.difference,
        feedback.where,
        feedback.hint,
    )
    return "\n".join(filter(None, parts))


def explain(result: ExerciseResult, name: str) -> str:
    """Why this one check failed, for tools that report check by check. Empty if it passed."""
    failed = [check for check in result.checks if not check.passed]
    if result.feedback and failed[0].name == name:
        return lead_text(result.feedback)
    return next(
        (f"{check.title} {check.message}".strip() for check in failed if check.name == name), ""
    )


def _remarks(result: ExerciseResult) -> list[str]:
    """What passing checks had to say. Beside a failure, it would only distract."""
    if result.feedback:
        return []
    return [check.message for check in result.checks if check.passed and check.message]


def _not_yet(feedback: Feedback) -> str:
    return "First check that fails:" if feedback.public else "A hidden check fails:"


def _row(check: CheckResult) -> str:
    if check.passed:
        mark = '<span aria-hidden="true">✓</span> Passed'
    else:
        mark = '<b><span aria-hidden="true">✗</span> Failed</b>'
    worth = f" ({points(check.score)} / {points(check.max_score)})" if check.max_score else ""
    detail = f"<small>{escape(check.message)}</small>" if check.message and not check.passed else ""
    hidden = "" if check.public else ", hidden"
    return f"<li>{mark}{hidden}: {escape(check.title)}{worth}{detail}</li>"
