"""Packs the self-check tools that go out beside a notebook: the judge's own code, and nothing secret."""

import base64
import io
import zipfile
from pathlib import Path

PACKAGE = "_selfcheck"
ROOT = Path(__file__).parent.parent
# These need only NumPy and the standard library.
PORTABLE = {
    ".": "errors files markers pictures wire",
    "intake": "notebook written",
    "judge": "assignment call checks compare diagnosis evidence feedback general_rules grading handout local marking "
    "proxy result",
    "reports": "drawing fragments",
    "sandbox": "calls cells child figures notebook patching sketch stubs tracebacks",
    "student": "bundle hosted live saved selfcheck",
    "supervisor": "launch limits session spawned watch",
}
LOADER = f'''\
"""The checks that the notebook runs. Keep this file and selfcheck.zip beside the notebook."""

import sys
from pathlib import Path

_ARCHIVE = Path(__file__).resolve().with_name("selfcheck.zip")
sys.path.insert(0, str(_ARCHIVE))

from {PACKAGE}.student.selfcheck import *  # noqa: E402, F403
'''


def support_files(bundle: dict[str, str]) -> dict[str, bytes]:
    paths = [Path(folder, f"{name}.py") for folder, names in PORTABLE.items() for name in ("__init__", *names.split())]
    code = {f"{PACKAGE}/{path.as_posix()}": (ROOT / path).read_text("utf-8") for path in paths}
    members = code | {f"{PACKAGE}/{name}": text for name, text in bundle.items()}
    archive = make_zip({name: text.encode() for name, text in members.items()})
    return {"selfcheck.py": LOADER.encode(), "selfcheck.zip": archive}


def unpacking_cell(files: dict[str, bytes]) -> str:
    """Code that writes these files beside the notebook, for a notebook that travels alone."""
    packed = base64.b64encode(make_zip(files)).decode()
    return (
        "# @title Run this cell once: it unpacks the checks that this notebook uses.\n"
        "import base64, importlib, io, zipfile\n\n"
        f'zipfile.ZipFile(io.BytesIO(base64.b64decode("{packed}"))).extractall()\n'
        "importlib.invalidate_caches()"
    )


def make_zip(members: dict[str, bytes], executable: tuple[str, ...] = ()) -> bytes:
    """With no dates in it, so that the same members give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
