"""Runs a notebook in a real Jupyter kernel, which is what the grader must agree with."""

import ast
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..files import write_files
from ..intake.cells import Cell
from ..sandbox.messages import Script
from .notebooks import METADATA, notebook_bytes

CELL_SECONDS = 300


class KernelRunner:
    """Answers from the state that the notebook left in the kernel."""

    def __init__(self, client: Any, stubs: dict[str, str]) -> None:
        self._client = client
        self.notebook: dict[str, Any] = client.nb
        runner = "__import__('autograder.runners.live').runners.live.LiveRunner"
        self._evaluate(f"{_SHELL}.__setattr__('live', {runner}({_SHELL}.user_ns, {stubs!r}))")

    def ask(self, scripts: Sequence[Script]) -> list[list[bytes]]:
        replies: list[list[bytes]] = ast.literal_eval(
            self._evaluate(f"{_SHELL}.live.ask({list(map(list, scripts))!r}).__repr__()")
        )
        return replies

    def close(self) -> None:
        """The kernel lasts as long as `run_in_kernel` does."""

    def _evaluate(self, expression: str) -> Any:
        sent = self._client.kc.execute("", silent=True, user_expressions={"value": expression})
        value = self._client.wait_for_reply(sent)["content"]["user_expressions"]["value"]
        if value["status"] != "ok":
            raise RuntimeError(f"The kernel raised {value['ename']}: {value['evalue']}")
        return ast.literal_eval(value["data"]["text/plain"])


_SHELL = "__import__('IPython').get_ipython()"


@contextmanager
def run_in_kernel(
    cells: list[Cell], files: dict[str, bytes], stubs: dict[str, str]
) -> Iterator[KernelRunner]:
    """Each cell in turn, past any error, beside these files, in a kernel of this very Python."""
    import nbformat
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    notebook = nbformat.reads(notebook_bytes(cells).decode(), 4)
    unset = ("MPLBACKEND", "JPY_SESSION_NAME")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        write_files(folder, files)
        sockets = {"transport": "ipc", "ip": f"{scratch}/kernel"} if sys.platform == "linux" else {}
        native = KernelSpecManager(kernel_dirs=[])  # whatever "python3" means on this machine
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=native, **sockets)
        client = NotebookClient(
            notebook,
            manager,
            timeout=CELL_SECONDS,
            allow_errors=True,
            record_timing=False,
            coalesce_streams=True,
        )
        with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            notebook.metadata = METADATA
            yield KernelRunner(client, stubs)
