"""Starts an assignment from a small one that already works."""

import re
from pathlib import Path

from ..errors import UserError
from ..files import write_files
from ..intake.cells import split_script
from .ipynb import new_notebook, to_bytes


def new_assignment(name: str, as_notebook: bool) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,60}", name):
        raise UserError("The name becomes a file name, so use only letters, digits, _ and -.")
    folder = Path("solutions", name)
    if folder.exists():
        raise UserError(f"{folder} already exists.")
    title = re.sub("[_-]+", " ", name).capitalize()
    templates = Path(__file__).with_name("template").glob("*.txt")
    files = {
        f"{path.stem}.py": path.read_text("utf-8").replace("TITLE", title).encode()
        for path in templates
    }
    if as_notebook:
        cells = split_script(files.pop("lesson.py").decode())
        files["lesson.ipynb"] = to_bytes(new_notebook(cell for _, cell in cells))
    write_files(folder, files)
    return folder
