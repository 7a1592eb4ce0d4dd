"""How to start a Python for student code: with our packages, and none of our environment."""

import os
import sys
from pathlib import Path

from ..sandbox.installation import package_folders

START_SECONDS = 600  # Matplotlib's first ever start lists the machine's fonts
# Only what Python and NumPy need in order to start.
INHERITED = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"]
if os.name == "nt":
    INHERITED += ["PATH", "SYSTEMROOT", "USERPROFILE", "WINDIR"]
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def command(module: str, function: str, *arguments: object) -> list[str]:
    """Our own package is found without the folder around it, which may hold anything."""
    package, home = __name__.partition(".")[0], str(Path(__file__).absolute().parents[2])
    lines = [
        "import sys",
        f"sys.path += [folder for folder in {package_folders()!a} if folder not in sys.path]",
        f"sys.path.insert(0, {home!a}); import {package}; del sys.path[0]",
        f"from {package}.sandbox.{module} import {function}",
        f"{function}(*{arguments!a})",
    ]
    return [sys.executable, "-c", "; ".join(lines)]


def environment() -> dict[str, str]:
    fonts = Path(os.path.expanduser("~"), ".cache", "mlp-assignment-kit")  # a list, slow to make
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **ONE_THREAD,
        "LOGNAME": "student",  # or libraries look for a name in files that they cannot read
        "MALLOC_ARENA_MAX": "1",
        "MPLCONFIGDIR": str(fonts),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
