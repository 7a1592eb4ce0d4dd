"""The functions that a handed-out notebook calls."""

import json
import pkgutil
import sys
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path

from ..assignment.model import Assignment
from ..checks.key import AnswerKey
from ..judge.result import ExerciseResult, total
from ..reports import fragments
from ..runners.watch import SandboxLost
from ..sandbox import stubs
from ..sandbox.repairs import refresh_defaults
from ..sandbox.seeding import seed_everything
from . import bundle, hosted, in_kernel, saved

__all__ = ["check", "check_saved_file", "ready", "require", "reseed", "score"]
READY = "ready_to_hand_in"  # in the metadata of the last cell's output, where `build` looks
FOLDER = Path(__file__).parents[3]  # this file is in a package in a zip beside the notebook


def check(exercise: str) -> None:
    """Run the public checks of one exercise, as the grader will."""
    if advice := _missing_packages():
        show([advice], [])
    elif exercise not in assignment().exercises:
        known = ", ".join(assignment().exercises)
        show([f"There is no exercise {exercise!r}. Try one of: {known}."], [])
    elif not assignment().checks_for(exercise):
        show([f"All the checks of {exercise} are hidden."], [])
    else:
        show([], in_kernel.judge(key(), in_kernel.main_namespace(), [exercise]))


def ready(*exercises: str) -> bool:
    """Whether these exercises have been started. If not, say which."""
    if advice := _missing_packages():
        print(advice)
        return False
    refresh_defaults(in_kernel.main_namespace(), assignment().exercises)
    waiting = _unstarted(exercises)
    if waiting:
        print(f"Still to do: {', '.join(waiting)}. Run this cell again afterwards.")
    return not waiting


def reseed(seed: int) -> None:
    """Start the random numbers afresh, so that they do not depend on which cells ran before."""
    seed_everything(seed, in_kernel.main_namespace())


def _missing_packages() -> str:
    packages = json.loads(_files()["assignment.json"])["packages"]
    missing = [package for module, package in packages.items() if not find_spec(module)]
    return (
        ""
        if not missing
        else (
            f"This assignment needs {' and '.join(missing)}, which this Python does not have. "
            f"Run this in a cell, and then restart the kernel: %pip install {' '.join(missing)}"
        )
    )


def _unstarted(exercises: Iterable[str]) -> list[str]:
    known = stubs.known_stubs(*assignment().handout.stubs.values())
    return [
        name
        for name in exercises
        if stubs.is_stub(in_kernel.main_namespace().get(name, ...), known)
    ]


def check_saved_file() -> None:
    """Check the file that will be handed in, in a fresh process, as the grader will."""
    if advice := _missing_packages():
        return show([advice], [])
    namespace = in_kernel.main_namespace()
    running = in_kernel.judge(key(), namespace)
    found = saved.find_saved(assignment(), namespace)
    instead = (
        "so this checks the functions in memory. "
        "Restart and run all cells before you download the notebook and hand it in."
    )
    if not found:
        why = "The saved file cannot be reached from here (as on Colab)"
        return show([f"{why}, {instead}"], running)
    path, cells = found
    try:
        result = saved.grade_afresh(key(), cells)
    except (OSError, SandboxLost) as error:
        return show([f"No fresh process could start ({error}), {instead}"], running)
    pairs = zip(result.exercises, running, strict=False)
    warnings = [text for pair in pairs if (text := saved.mismatch(*pair, cells, namespace))]
    warnings += [result.reason] if result.reason else []
    to_do = [exercise.name for exercise in result.exercises if exercise.feedback]
    to_do += _unstarted(
        name for name in assignment().exercises if not assignment().checks_for(name)
    )
    to_do += [f"the written answer ({answer.name})" for answer in result.written if not answer.text]
    is_ready = not (to_do or warnings)
    lines = [f"Checked the saved file {path.name} in a fresh process."]
    if to_do:
        lines[0] += f" Still to do: {', '.join(to_do)}."
    elif is_ready:
        lines[0] += " It is ready to hand in."
    lines += [f"Warning: {text}" for text in warnings]
    if any(exercise.started and exercise.feedback for exercise in result.exercises):
        # The kernel may have hidden the cause, as when a module lies beside the notebook.
        lines += [f"Did not run: {note.where}. {note.problem}" for note in result.notes[:3]]
    lines += [f"Repaired, as the grader will: {repair.text}" for repair in result.repairs]
    return show(lines, result.exercises, is_ready)


def score(exercise: str, hidden: bool = False) -> float:
    """For an nbgrader test cell: what an exercise's public or hidden checks earn."""
    found = [r for r in hosted.results(key(), FOLDER, exercise, hidden) if r.name == exercise]
    views = [fragments.scoring_view(result, not hidden) for result in found]
    show([], views)
    return float(total([check.score for view in views for check in view.checks]))


def require(name: str) -> None:
    """For an otter test case: raise unless this one check passes."""
    exercise = next((check.exercise for check in assignment().checks if check.name == name), None)
    for result in hosted.results(key(), FOLDER, exercise, exercise is None):
        if any(verdict.name == name for verdict in result.checks):
            if problem := fragments.explain(result, name):
                raise AssertionError(problem)
            return
    raise AssertionError("This notebook defines none of the exercises.")


def assignment() -> Assignment:
    return key().assignment


@cache
def key() -> AnswerKey:
    return bundle.unpack(_files(), FOLDER)


@cache
def _files() -> dict[str, str]:
    package = __name__.partition(".")[0]
    return {name: (pkgutil.get_data(package, name) or b"").decode() for name in bundle.MEMBERS}


def show(paragraphs: list[str], results: list[ExerciseResult], is_ready: bool = False) -> None:
    """HTML in a notebook, and text anywhere else."""
    text = "\n".join([*paragraphs, *map(fragments.as_text, results)])
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding))
        return
    from IPython.display import publish_display_data

    html = "".join(f"<p><b>{escape(line)}</b></p>" for line in paragraphs)
    for result in results:
        heading = f"<p><b><code>{escape(result.name)}</code>: {fragments.summary(result)}</b></p>"
        html += fragments.as_html(result, heading)
    data = {"text/html": fragments.styled(html), "text/plain": text}
    metadata = {READY: True} if is_ready else {}
    publish_display_data(data, metadata)
