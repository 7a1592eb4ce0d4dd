"""Packs the self-check tools that go out beside a notebook: the judge's own code, and nothing secret."""

import base64
import io
import zipfile
from pathlib import Path

PACKAGE = "_selfcheck"
ROOT = Path(__file__).parent.parent
# These need only NumPy and the standard library.
PORTABLE = """
    __init__ errors files markers pictures wire
    intake/__init__ intake/notebook intake/written
    judge/__init__ judge/assignment judge/call judge/checks judge/compare judge/diagnosis judge/evidence
    judge/feedback judge/general_rules judge/grading judge/handout judge/launch judge/local judge/marking
    judge/proxy judge/result judge/session judge/spawned judge/watch
    reports/__init__ reports/drawing reports/fragments
    sandbox/__init__ sandbox/calls sandbox/cells sandbox/child sandbox/figures sandbox/patching sandbox/sketch
    sandbox/notebook sandbox/stubs sandbox/tracebacks
    student/__init__ student/bundle student/hosted student/live student/saved student/selfcheck
"""
LOADER = f'''\
"""The checks that the notebook runs. Keep this file and selfcheck.zip beside the notebook."""

import sys
from pathlib import Path

_ARCHIVE = Path(__file__).resolve().with_name("selfcheck.zip")
sys.path.insert(0, str(_ARCHIVE))

from {PACKAGE}.student.selfcheck import *  # noqa: E402, F403
'''


def support_files(bundle: dict[str, str]) -> dict[str, bytes]:
    code = {f"{PACKAGE}/{name}.py": (ROOT / f"{name}.py").read_text("utf-8") for name in PORTABLE.split()}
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
