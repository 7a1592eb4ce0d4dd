"""Gets a judge ready: starts the sandbox, proves it, and makes the answer key in it."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from ..assignment.source import Source
from ..errors import UserError
from ..runners import probe
from ..runners.forked import ForkServer
from ..runners.spawned import Spawner
from ..runners.usage import measure
from ..runners.watch import Launcher, SandboxLost
from .grading import Judge
from .reference import judge_with


def open_judge(source: Source, sandboxed: bool, secrets: Iterable[Path] = ()) -> Judge:
    """Student code is proved unable to read `secrets`, or the assignment's source."""
    hidden = [source.lesson.path, *secrets] if sandboxed else None
    with ExitStack() as unless_it_opens:
        launcher = unless_it_opens.enter_context(closing(open_launcher(source, hidden)))
        if hidden:
            probe.prove(launcher, hidden)
        try:
            judge = judge_with(source, launcher)
        except SandboxLost as error:
            raise UserError(f"No process could run the solution ({error}).") from None
        unless_it_opens.pop_all()
    return judge


def open_launcher(
    source: Source, secrets: list[Path] | None, may_change_user: bool = False
) -> Launcher:
    """With `secrets` of None, nothing is confined."""
    assignment, imports = source.assignment, source.assignment.handout.imports
    if secrets is not None:
        probe.require_linux()
    if sys.platform != "linux":
        return Spawner(assignment.data, imports, measure)
    memory_mb = assignment.limits.memory_mb
    return ForkServer(assignment.data, imports, memory_mb, secrets, may_change_user)
