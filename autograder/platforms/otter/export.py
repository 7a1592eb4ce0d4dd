"""Writes an otter master notebook. Each test case asks our judge about one check."""

import json
from importlib.metadata import packages_distributions
from pathlib import Path

from ...assignment.lesson import LessonCell
from ...assignment.model import Check
from ...assignment.source import Source
from ...authoring.ipynb import new_notebook, to_bytes
from ...intake.cells import Cell
from ..exports import support_and_hidden_files, write_new

CLOSING = "## Before you hand in\n\nRestart the kernel, run all cells and save."
TEST = '''\
""" # BEGIN TEST CONFIG
points: {points}
hidden: {hidden}
""" # END TEST CONFIG
def {name}():
    import selfcheck
    selfcheck.require("{name}")'''


def export(source: Source, folder: Path) -> str:
    name = source.assignment.name
    support, hidden = support_and_hidden_files(source)
    config = {
        "files": sorted({path.partition("/")[0] for path in support}),
        "autograder_files": list(hidden),
        "requirements": _requirements(source),
        "tests": {"ok_format": False},
        "export_cell": {"pdf": False},
        "generate": True,
    }
    cells = [_raw("ASSIGNMENT CONFIG", **config)]
    for cell in source.lesson.cells:
        cells += _cells_for(source, cell)
    write_new(folder, {f"{name}.ipynb": to_bytes(new_notebook(cells))} | support | hidden)
    return f"Next, in that folder: otter assign {name}.ipynb dist"


def _requirements(source: Source) -> list[str]:
    """otter's environment has little but otter. Students may plot where the lesson does not."""
    providers = packages_distributions()
    modules = {name.partition(".")[0] for name in source.assignment.handout.imports} - {
        "autograder"
    }
    imported = [
        name.lower() for module in sorted(modules) for name in providers.get(module, [])[:1]
    ]
    path = source.folder / "requirements.txt"
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    listed = [
        line.partition(" #")[0].strip() for line in lines if not line.lstrip().startswith("#")
    ]
    return list(dict.fromkeys(filter(None, ["numpy", "matplotlib", *imported, *listed])))


def _cells_for(source: Source, cell: LessonCell) -> list[Cell]:
    if cell.stub:
        answer = Cell("code", cell.stub.with_marks("# BEGIN SOLUTION", "# END SOLUTION"))
        tests = _block("TESTS", *map(_test, source.assignment.checks_for(cell.name)))
        question = _block(
            "QUESTION", *_block("SOLUTION", answer), *tests, name=cell.name, check_cell=False
        )
        if any(check.public for check in source.assignment.checks_for(cell.name)):
            # With this tag, grading waits for the end, and a later answer counts.
            question.append(Cell("code", f'grader.check("{cell.name}")', tags=("otter_ignore",)))
        return question
    if cell.role == "written":
        points = next(
            question.points
            for question in source.assignment.questions
            if question.name == cell.name
        )
        prompt = _block("PROMPT", Cell("markdown", cell.student, cell.name))
        answer_block = _block("SOLUTION", Cell("markdown", cell.solution))
        return _block(
            "QUESTION", *prompt, *answer_block, name=cell.name, manual=True, points=points
        )
    if cell.role in ("check", "last_check"):
        return []
    return [Cell(cell.kind, CLOSING if cell.role == "closing" else cell.student)]


def _test(check: Check) -> Cell:
    hidden = json.dumps(not check.public)
    return Cell("code", TEST.format(name=check.name, points=check.points, hidden=hidden))


def _block(kind: str, *cells: Cell, **config: object) -> list[Cell]:
    return [_raw(f"BEGIN {kind}", **config), *cells, _raw(f"END {kind}")]


def _raw(marker: str, **config: object) -> Cell:
    settings = [f"{key}: {json.dumps(value)}" for key, value in config.items()]
    return Cell("raw", "\n".join([f"# {marker}", *settings]))
