"""What the nbgrader and otter exports share."""

import json
from contextlib import closing
from pathlib import Path

from ..assignment.source import Source
from ..authoring.recording import make_bundle
from ..authoring.release import release_files
from ..errors import UserError
from ..files import write_files
from ..judge.opening import open_judge
from ..student.hosted import hidden_path


def support_and_hidden_files(source: Source) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """What goes out beside the notebook, and what only the grading machine gets."""
    name = source.assignment.name
    with closing(open_judge(source, sandboxed=False)) as judge:
        support = release_files(source, judge)
        hidden = json.dumps(make_bundle(source, judge, hidden=True))
    del support[f"{name}.ipynb"]
    support.pop("requirements.txt", None)  # each of these tools has its own use for that name
    return support, {hidden_path(name): hidden.encode()}


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """All or nothing, and never over a file that somebody may have edited."""
    clashes = [
        name
        for name, data in files.items()
        if (folder / name).exists() and (folder / name).read_bytes() != data
    ]
    if clashes:
        raise UserError(
            f"{folder} already has other versions of {', '.join(clashes)}. Nothing was written. "
            "To replace them, move them away first."
        )
    write_files(folder, files)
