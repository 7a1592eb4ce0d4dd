"""Chooses where student code runs."""

from collections.abc import Iterable
from pathlib import Path

from ..authoring.source import Source
from ..supervisor import probe
from ..supervisor.forked import Sandbox
from ..supervisor.spawned import Spawner
from ..supervisor.usage import measure
from ..supervisor.watch import Launcher

LARGE_CLASS = 100  # somebody in it will need the real Matplotlib, and no worker should have to wait for that


def open_launcher(source: Source, sandboxed: bool, secrets: Iterable[Path] = (), size: int = 1) -> Launcher:
    assignment = source.assignment
    if not sandboxed:
        return Spawner(assignment.data, measure)
    probe.require_linux()
    sandbox = Sandbox(assignment.data, assignment.limits.memory_mb)
    try:
        if assignment.draws or size >= LARGE_CLASS:
            sandbox.expect_plots()
        probe.prove(sandbox, [source.lesson.path, *secrets])
    except BaseException:
        sandbox.close()
        raise
    return sandbox
