"""Picks a way to confine before any submission runs, by having a child try to get out of each."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from ..errors import UserError
from ..sandbox import messages
from ..sandbox.messages import CodeCell, Program, Request
from .child_runner import ChildRunner
from .limits import Limits
from .watch import Launcher, SandboxLost

LAST_RESORT = "Or, if you trust every submission with your files, pass --no-sandbox."
_ADVICE = {
    "Landlock": "It needs Linux 5.13 or later, with Landlock switched on.",
    "namespaces": "It needs root outside a container, or user namespaces.",
    "another user": "It needs root, a Python that all users can read, and the assignment, the "
    "submissions and --out inside a folder that they cannot (chmod 700).",
}
_PROBE = """
import importlib.util, os, socket

def new_process():
    os.waitpid(os.fork() or os._exit(0), 0)

def program():
    try:
        os.execv("/", ["/"])  # a folder, so that being allowed to try does not end the probe
    except OSError as error:
        if error.errno == 1:  # the filter's answer; the kernel's own is "Permission denied"
            raise

def read(path):
    os.close(os.open(path, os.O_RDONLY))

def write(path):
    if os.path.isdir(path):
        os.rmdir(os.mkdir(f"{path}/.probe") or f"{path}/.probe")
    else:
        os.close(os.open(path, os.O_WRONLY))

def probe(private, by_modes):
    attempts = [
        ("open a socket", socket.socket),
        ("signal another process", os.kill, os.getppid(), 0),
        ("start a process", new_process),
        ("run a program", program),
        ("list other scratch folders", os.listdir, ".."),
        *((f"read {path}", read, path) for path in private),
        *((f"write to {path}", write, path) for path in (*private, "..", os.__file__)),
        *((f"enter {path}", os.stat, f"{path}/.") for path in private if by_modes),
    ]
    escapes = []
    for name, attempt, *arguments in attempts:
        try:
            attempt(*arguments)
        except OSError:
            continue
        escapes.append(name)
    return escapes, bool(importlib.util.find_spec("colorsys"))
"""


class Proved(NamedTuple):
    launcher: Launcher
    can_import: bool  # what was not imported before the child was confined


def first_that_holds(
    start: Callable[[str], Launcher], secrets: Sequence[Path], must_import: bool
) -> Proved:
    if sys.platform != "linux":
        raise UserError(f"The sandbox needs Linux, such as WSL or a container. {LAST_RESORT}")
    from ..sandbox.confine import WAYS

    lines = ["Student code cannot be confined here."]
    for way, module in WAYS.items():
        fault = "it is not available"
        if module.is_possible():
            with ExitStack() as unless_it_holds:
                launcher = unless_it_holds.enter_context(closing(start(way)))
                fault, can_import = _try(launcher, secrets, by_modes=way == "another user")
                if not fault and (can_import or not must_import):
                    unless_it_holds.pop_all()
                    return Proved(launcher, can_import)
        fault = fault or "a test child could not import"
        lines.append(f"  With {way}: {fault}. {_ADVICE[way]}")
    lines.append(f"Each needs libseccomp too; docs/security.md lists the hosts. {LAST_RESORT}")
    raise UserError("\n".join(lines))


def _try(launcher: Launcher, secrets: Sequence[Path], by_modes: bool) -> tuple[str, bool]:
    """What is wrong with this sandbox, if anything, and whether its children can import."""
    program = Program([CodeCell(1, 1, _PROBE)], {})
    with (
        tempfile.NamedTemporaryFile(prefix="canary-") as canary,
        closing(ChildRunner(launcher, program, Limits())) as runner,
    ):
        paths = [canary.name, *(str(path.resolve()) for path in secrets)]
        if not by_modes:
            os.chmod(canary.name, 0o666)  # open to all, so that only confinement can guard it
        request = Request("call", "probe", [paths, by_modes], {})
        try:
            [[reply]] = runner.ask([[messages.encode(request)]])
        except SandboxLost as error:
            return f"the sandbox could not start ({error})", False
    outcome = messages.read_outcome(reply)
    if outcome.kind != "returned":
        return f"the sandbox could not be proved ({outcome.error or outcome.kind})", False
    escapes, can_import = outcome.value
    return f"a test child could {', '.join(escapes)}" if escapes else "", bool(can_import)
