"""The functions that a handed-out notebook calls."""

import json
import pkgutil
import sys

from ..sandbox import stubs

__all__ = ["ready"]


def ready(*exercises: str) -> bool:
    """Whether these exercises have been started. If not, say which."""
    handed_out = json.loads(pkgutil.get_data(__name__.partition(".")[0], "assignment.json") or b"")["stubs"]
    namespace, marks = vars(sys.modules["__main__"]), stubs.fingerprints(*handed_out.values())
    waiting = [name for name in exercises if stubs.is_stub(namespace.get(name, ...), marks)]
    if waiting:
        print(f"Still to do: {', '.join(waiting)}. Run this cell again afterwards.")
    return not waiting
