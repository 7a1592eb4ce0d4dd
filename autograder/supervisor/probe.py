"""Proves the sandbox before any submission runs, by having a child try to get out of it."""

import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from .. import wire
from ..errors import UserError
from ..sandbox.notebook import Program
from .forked import Sandbox
from .limits import Limits
from .session import Session
from .watch import SandboxLost

WHAT_TO_DO = (
    "Grade on Linux 5.13 or later with Landlock and libseccomp (docs/security.md has routes for macOS and "
    "Windows), or, if you trust every submission with your files, pass --no-sandbox."
)
_PROBE = """
import importlib.util, os, socket

def probe(secrets):
    attempts = {"open a socket": socket.socket, "signal another process": lambda: os.kill(os.getppid(), 0)}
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


def prove(sandbox: Sandbox, secrets: Iterable[Path], canary_folder: Path | None = None) -> bool:
    """Raise unless a child is kept from a canary and from these real paths. Return whether it can still import."""
    program = Program("", [("probe", _PROBE)], [], [], {}, [])
    with (
        tempfile.NamedTemporaryFile(prefix="canary-", dir=canary_folder) as canary,
        closing(Session(sandbox.start, program, Limits())) as session,
    ):
        os.chmod(canary.name, 0o644)  # open to all, so that only confinement can stop a reader
        paths = [canary.name, *(str(path.resolve()) for path in secrets)]
        try:
            [[reply]] = session.ask([[wire.encode_record(wire.Request("call", "probe", [paths], {}))]])
        except SandboxLost as error:
            raise UserError(f"The sandbox could not start ({error}). {WHAT_TO_DO}") from None
    outcome = wire.decode_outcome(reply)
    if outcome.kind != "returned":
        raise UserError(f"The sandbox could not be proved ({outcome.error or outcome.kind}). {WHAT_TO_DO}")
    escapes, can_import = outcome.value
    if escapes:
        raise UserError(f"The sandbox does not hold here: a test child could {', '.join(escapes)}. {WHAT_TO_DO}")
    return bool(can_import)
