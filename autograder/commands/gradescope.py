"""`autograder gradescope`: one submission, as root, in Gradescope's container."""

import json
import os
import traceback
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from ..authoring.source import Source, load
from ..files import write_whole
from ..intake.uploads import list_uploads
from ..judge.grading import ungraded
from ..judge.result import Result
from ..judge.settling import Marks, settle
from ..judge.submission import grade_files
from ..platforms import gradescope_metadata as metadata
from ..platforms.gradescope_results import OUR_FAULT, as_results, without_tests
from ..supervisor import probe
from ..supervisor.forked import Sandbox
from ..supervisor.watch import SandboxLost

DEFAULT_TIMEOUT = 600
SHARE_OF_TIMEOUT = 0.6


def run(root: Path) -> None:
    def write(results: dict[str, Any]) -> None:
        write_whole(root / "results" / "results.json", json.dumps(results, indent=1).encode())

    (root / "results").mkdir(exist_ok=True)
    write(without_tests("error", OUR_FAULT))  # stands if we are killed
    try:
        write(_results(root))
    except Exception:
        traceback.print_exc()  # for staff only


def _results(root: Path) -> dict[str, Any]:
    for path in (root, root / "source", root / "results"):
        path.chmod(0o700)  # without Landlock, this and another user id are what keep student code out
    [folder] = (root / "source" / "assignment").iterdir()
    source = load(folder)
    settings = source.settings
    try:
        facts = metadata.read_metadata(root) if settings.late or settings.gradescope.attempts_per_day else None
    except (OSError, msgspec.DecodeError) as error:  # no reason to leave the student without a score
        facts = None
        print(f"The late policy and the limit on attempts were not applied. submission_metadata.json: {error}")
    if facts and (previous := metadata.refusal(facts, settings)):
        return previous
    result = settle(source.assignment, _grade(source, root), Marks(), metadata.late(facts, settings) if facts else None)
    return as_results(result, settings.gradescope.hidden_visibility, settings.gradescope.public_visibility)


def _grade(source: Source, root: Path) -> Result:
    uploads = list_uploads(root / "submission") if (root / "submission").is_dir() else []
    if not uploads:
        return ungraded(source.assignment, "", "missing", "No file was uploaded.")
    timeout = DEFAULT_TIMEOUT
    with suppress(KeyError, ValueError):
        timeout = int(os.environ["TIMEOUT_SECONDS"])
    limits = replace(source.assignment.limits, wall_seconds=SHARE_OF_TIMEOUT * timeout)
    assignment = replace(source.assignment, limits=limits)
    for _ in range(2):
        with (
            closing(Sandbox(assignment.data, limits.memory_mb, may_change_user=True)) as sandbox,
            suppress(SandboxLost),
        ):
            can_import = probe.prove(sandbox, [source.lesson.path, root / "results"], root / "source")
            result = grade_files(assignment, sandbox, "", uploads)
            if not can_import and "ModuleNotFoundError" in repr(result) and result.score != result.max_score:
                raise RuntimeError("Student code cannot import: this Python is in a folder that only root can read.")
            return result
    raise RuntimeError("The sandbox stopped twice.")
