"""The zip that is uploaded to Gradescope."""

import re
import zipfile
from pathlib import Path

from ...assignment.requirements import for_the_grader
from ...assignment.source import Source
from ...authoring.release import proved_release
from ...authoring.selfcheck_files import ROOT
from ...errors import UserError
from ...files import make_zip, write_whole

SCRIPTS = ("setup.sh", "run_autograder")
_FILES = Path(__file__).with_name("files")


def export(source: Source, out: Path) -> str:
    if out.exists() and not _is_export_of(source.assignment.name, out):
        raise UserError(
            f"{out} exists, and is not an export of this assignment. Choose another --out."
        )
    proved_release(source)  # what cannot be built is not exported
    members = {
        name: (_FILES / name).read_text("utf-8").encode() for name in (*SCRIPTS, "requirements.txt")
    }
    members["requirements.txt"] += "".join(
        f"{line}\n" for line in for_the_grader(source.lesson)
    ).encode()
    for path in sorted(ROOT.rglob("*.py")):
        members[f"grader/autograder/{path.relative_to(ROOT).as_posix()}"] = path.read_bytes()
    for name, path in _own_files(source.folder, out).items():
        members[f"assignment/{source.assignment.name}/{name}"] = path.read_bytes()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, make_zip(members, executable=SCRIPTS))
    return "Upload it under Configure Autograder. It holds the solutions, so keep it from students."


def _own_files(folder: Path, out: Path) -> dict[str, Path]:
    """The whole assignment, since its checks and its lesson may read any of it."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    unwanted = re.compile(r"(^|/)(\.|__pycache__/)|^solution\.ipynb$")
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not unwanted.search(name) and path != out.resolve()
    }


def _is_export_of(assignment: str, path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.startswith(f"assignment/{assignment}/") for name in archive.namelist())
