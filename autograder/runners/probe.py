"""Proves the sandbox before any submission runs, by having a child try to get out of it."""

import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from ..errors import UserError
from ..sandbox import messages
from ..sandbox.messages import CodeCell, Program, Request
from .child_runner import ChildRunner
from .limits import Limits
from .watch import Launcher, SandboxLost

WHAT_TO_DO = (
    "Grade on Linux 5.13 or later with Landlock and libseccomp (docs/security.md has routes for "
    "macOS and Windows), or, if you trust every submission with your files, pass --no-sandbox."
)
_PROBE = """
import importlib.util, os, socket

def probe(secrets):
    attempts = {
        "open a socket": socket.socket,
        "signal another process": lambda: os.kill(os.getppid(), 0),
    }
    for path in secrets:
        attempts[f"read {path}"] = lambda path=path: os.close(os.open(path, os.O_RDONLY))
    escapes = []
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        escapes.append(name)
    return escapes, bool(importlib.util.find_spec("colorsys"))
"""


def require_linux() -> None:
    if sys.platform != "linux":
        raise UserError(f"The sandbox needs Linux. {WHAT_TO_DO}")


def prove(launcher: Launcher, secrets: Iterable[Path], canary_folder: Path | None = None) -> bool:
    """Raise unless a child is kept from a canary and these paths. Return whether it can import."""
    program = Program([CodeCell(1, 1, _PROBE)], {})
    with (
        tempfile.NamedTemporaryFile(prefix="canary-", dir=canary_folder) as canary,
        closing(ChildRunner(launcher, program, Limits())) as runner,
    ):
        os.chmod(canary.name, 0o644)  # open to all, so that only confinement can stop a reader
        paths = [canary.name, *(str(path.resolve()) for path in secrets)]
        try:
            [[reply]] = runner.ask([[messages.encode(Request("call", "probe", [paths], {}))]])
        except SandboxLost as error:
            raise UserError(f"The sandbox could not start ({error}). {WHAT_TO_DO}") from None
    outcome = messages.read_outcome(reply)
    if outcome.kind != "returned":
        cause = outcome.error or outcome.kind
        raise UserError(f"The sandbox could not be proved ({cause}). {WHAT_TO_DO}")
    escapes, can_import = outcome.value
    if escapes:
        cause = f"a test child could {', '.join(escapes)}"
        raise UserError(f"The sandbox does not hold here: {cause}. {WHAT_TO_DO}")
    return bool(can_import)
