"""Writes notebooks as Jupyter does, and so that the same cells always give the same bytes."""

import json
from collections.abc import Iterable
from typing import Any

from ..intake.cells import Cell

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def new_notebook(cells: Iterable[Cell]) -> dict[str, Any]:
    entries = [cell_json(cell, f"cell-{number}") for number, cell in enumerate(cells, start=1)]
    return {"cells": entries, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}


def cell_json(cell: Cell, cell_id: str) -> dict[str, Any]:
    metadata = {"written": cell.label, "tags": list(cell.tags)}
    entry: dict[str, Any] = {
        "cell_type": cell.kind,
        "id": cell_id,
        "metadata": {key: value for key, value in metadata.items() if value},
        "source": cell.source.splitlines(keepends=True),
    }
    return entry | {"execution_count": None, "outputs": []} if cell.kind == "code" else entry


def to_bytes(notebook: dict[str, Any]) -> bytes:
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def notebook_bytes(cells: Iterable[Cell]) -> bytes:
    return to_bytes(new_notebook(cells))
