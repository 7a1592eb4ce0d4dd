"""What `grade` says at the end."""

from collections import Counter
from dataclasses import dataclass, field

import click

from ..judge.result import Result, counted
from ..reports.fragments import points

MAX_MOVES_LISTED = 8


@dataclass
class Tally:
    graded: int = 0
    waiting: int = 0  # never graded, and not picked by --student
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)


def say(results: list[Result], tally: Tally, more: list[str], seconds: float) -> None:
    statuses = ", ".join(
        f"{count} {status.replace('_', ' ')}" for status, count in Counter(r.status for r in results).most_common()
    )
    kept = sum(result.status != "missing" for result in results) - tally.graded
    lines = [f"{statuses}. Ran {tally.graded} and kept {kept} from before, in {seconds:.1f} s."]
    if tally.waiting:
        lines.append(f"{tally.waiting} others have not been graded yet, and are not in the tables.")
    if any(result.sandbox == "none" for result in results):
        lines.append("Graded without the sandbox; the results record that.")
    if tally.moved:
        lines.append(f"{counted(len(tally.moved), 'score')} moved:")
        for student, scores in sorted(tally.moved.items())[:MAX_MOVES_LISTED]:
            lines.append(f"  {student}: " + " -> ".join("none" if score is None else points(score) for score in scores))
        lines += ["  ... and the rest in moved.csv"] * (len(tally.moved) > MAX_MOVES_LISTED)
    if pending := sum(bool(result.pending) for result in results):
        lines.append(f"Written marks are pending for {pending}. Enter them in marks.csv, and run this again.")
    for line in lines + more:  # a student's name must not be able to steer the terminal
        click.echo("".join(character if character.isprintable() else "?" for character in line))
