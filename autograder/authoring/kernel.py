"""Runs a notebook in a real Jupyter kernel, which is what the grader must agree with."""

import ast
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..files import write_files
from ..intake.cells import Cell
from ..sandbox.messages import Script
from .ipynb import METADATA, notebook_bytes

CELL_SECONDS = 300
_MAKE_RUNNER = """\
from autograder.runners.live import LiveRunner as _LiveRunner
_autograder_runner = _LiveRunner(get_ipython().user_ns, {stubs!r})"""


class KernelRunner:
    """Answers from the state that the notebook left in the kernel."""

    def __init__(self, client: Any, stubs: dict[str, str]) -> None:
        self._client = client
        self.notebook: dict[str, Any] = client.nb
        client.wait_for_reply(client.kc.execute(_MAKE_RUNNER.format(stubs=stubs), silent=True))

    def ask(self, scripts: Sequence[Script]) -> list[list[bytes]]:
        # As text, because IPython shortens a long list when it shows one.
        asking = f"_autograder_runner.ask({list(map(list, scripts))!r}).__repr__()"
        sent = self._client.kc.execute("", silent=True, user_expressions={"replies": asking})
        value = self._client.wait_for_reply(sent)["content"]["user_expressions"]["replies"]
        if value["status"] != "ok":
            raise RuntimeError(f"The kernel raised {value['ename']}: {value['evalue']}")
        text = ast.literal_eval(value["data"]["text/plain"])
        replies: list[list[bytes]] = ast.literal_eval(text)
        return replies

    def close(self) -> None:
        """The kernel lasts as long as `run_in_kernel` does."""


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
        # What a cell writes to stderr is in its outputs. The rest is the kernel's own log.
        process = {"cwd": str(folder), "env": environment, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cleanup_kc=True, **process):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            notebook.metadata = METADATA
            yield KernelRunner(client, stubs)
