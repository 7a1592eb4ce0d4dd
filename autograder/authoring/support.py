"""Packs the self-check tools that go out beside a notebook: the judge's own code, and nothing secret."""

import io
import json
import zipfile
from pathlib import Path

from .source import Source

PACKAGE = "_selfcheck"
ROOT = Path(__file__).parent.parent
# These need only NumPy and the standard library.
PORTABLE = """
    __init__ errors markers wire
    sandbox/__init__ sandbox/stubs student/__init__ student/selfcheck
"""
LOADER = f'''\
"""The checks that the notebook runs. Keep this file and selfcheck.zip beside the notebook."""

import sys
from pathlib import Path

_ARCHIVE = Path(__file__).resolve().with_name("selfcheck.zip")
sys.path.insert(0, str(_ARCHIVE))

from {PACKAGE}.student.selfcheck import *  # noqa: E402, F403
'''


def own_files(source: Source) -> dict[str, str]:
    """The part of the archive that is particular to this assignment."""
    return {"assignment.json": json.dumps({"stubs": source.assignment.handout.stubs})}


def support_files(own: dict[str, str]) -> dict[str, bytes]:
    code = {f"{PACKAGE}/{name}.py": (ROOT / f"{name}.py").read_text("utf-8") for name in PORTABLE.split()}
    members = code | {f"{PACKAGE}/{name}": text for name, text in own.items()}
    archive = make_zip({name: text.encode() for name, text in members.items()})
    return {"selfcheck.py": LOADER.encode(), "selfcheck.zip": archive}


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
