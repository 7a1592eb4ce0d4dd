"""Writes and executes notebooks, so that the same source always gives the same bytes."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import AuthorError
from ..intake.notebook import Cell
from .lesson import Lesson

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def new_notebook(cells: Iterable[Cell]) -> Any:
    import nbformat

    v4: Any = nbformat.v4
    makers = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
    return v4.new_notebook(
        metadata=METADATA,
        cells=[
            makers[cell.kind](cell.source, id=f"cell-{n}", metadata={"written": cell.label} if cell.label else {})
            for n, cell in enumerate(cells, start=1)
        ],
    )


def to_bytes(notebook: Any) -> bytes:
    import nbformat

    return f"{nbformat.writes(notebook)}\n".encode()  # type: ignore[no-untyped-call]


def execute(notebook: Any, lesson: Lesson, folder: Path) -> None:
    """Run it in a real kernel of this very Python, whatever "python3" means on this machine."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    native = KernelSpecManager(kernel_dirs=[])
    transport = {"transport": "ipc", "ip": str(folder / ".kernel")} if sys.platform == "linux" else {}
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=native, **transport)
    client = NotebookClient(
        notebook, manager, timeout=300, allow_errors=True, record_timing=False, coalesce_streams=True
    )
    environment = {name: value for name, value in os.environ.items() if name not in ("MPLBACKEND", "JPY_SESSION_NAME")}
    client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
    notebook.metadata = METADATA
    for cell, source in zip(notebook.cells, lesson.cells, strict=True):
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                raise AuthorError(lesson.path, source.line, f"this cell raises {output.ename}: {output.evalue}")
