"""How to start a Python that will hold student code: with our packages, and none of our environment."""

import os
import sys
from pathlib import Path

# Only what Python and NumPy need in order to start.
INHERITED = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    *(["PATH", "SYSTEMROOT", "USERPROFILE", "WINDIR"] if os.name == "nt" else []),
)
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def command(module: str, function: str, *arguments: object) -> list[str]:
    package = __name__.partition(".")[0]
    search = [os.path.abspath(entry) for entry in sys.path]
    code = f"import sys; sys.path[:] = {search!a}; from {package}.sandbox.{module} import {function}"
    return [sys.executable, "-c", f"{code}; {function}(*{arguments!a})"]


def environment() -> dict[str, str]:
    fonts = Path(os.path.expanduser("~"), ".cache", "mlp-assignment-kit")  # Matplotlib's list is slow to make
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **ONE_THREAD,
        "MALLOC_ARENA_MAX": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(fonts),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
