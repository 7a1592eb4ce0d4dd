"""What the nbgrader and otter exports share."""

import json
from pathlib import Path

from ..authoring.build import release_files, write_files
from ..authoring.recording import make_bundle
from ..authoring.source import Source
from ..errors import UserError
from ..student.hosted import hidden_path


def support_files(source: Source) -> dict[str, bytes]:
    return {name: data for name, data in release_files(source).items() if name != f"{source.assignment.name}.ipynb"}


def hidden_file(source: Source) -> dict[str, bytes]:
    return {hidden_path(source.assignment.name): json.dumps(make_bundle(source, hidden=True)).encode()}


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """All or nothing, and never over a file that somebody may have edited."""
    clashes = [
        name for name, data in files.items() if (folder / name).exists() and (folder / name).read_bytes() != data
    ]
    if clashes:
        raise UserError(
            f"{folder} already has other versions of {', '.join(clashes)}. Nothing was written. "
            "To replace them, move them away first."
        )
    write_files(folder, files)
