"""The zip that is uploaded to Gradescope."""

import zipfile
from pathlib import Path

from ...assignment.source import Source
from ...authoring.release import data_files, proved_release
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
    if (extra := source.folder / "requirements.txt").exists():
        members["requirements.txt"] += extra.read_text("utf-8-sig").encode()
    for path in sorted(ROOT.rglob("*.py")):
        members[f"grader/autograder/{path.relative_to(ROOT).as_posix()}"] = path.read_bytes()
    own = [
        source.lesson.path,
        *sorted(source.folder.glob("*.py")),
        *source.folder.glob("assignment.toml"),
    ]
    for name, data in ({path.name: path.read_bytes() for path in own} | data_files(source)).items():
        members[f"assignment/{source.assignment.name}/{name}"] = data
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, make_zip(members, executable=SCRIPTS))
    return "Upload it under Configure Autograder. It holds the solutions, so keep it from students."


def _is_export_of(assignment: str, path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return f"assignment/{assignment}/checks.py" in archive.namelist()
