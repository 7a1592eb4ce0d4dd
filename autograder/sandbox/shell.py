"""IPython's own shell, with no terminal, no subprocesses and nobody to show things to."""

import ast
import re
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# Takes a cell's statements and the file name that their code gets, and runs them as it sees fit.
Conductor = Callable[[list[ast.stmt], str], Awaitable[None]]
_STARTS_A_PROGRAM = re.compile(r"script|(ba)?sh|cmd|perl|ruby|pypy|python[23]?")
_MAY_BE_A_MAGIC = re.compile(r"[%?]|!(?!=)|=\s*!|^\s*[!,;/]", re.MULTILINE)


class QuickTransformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Looking for magics takes longer than running a typical cell, and most can hold none."""
        if _MAY_BE_A_MAGIC.search("".join(lines)):
            return super().do_token_transforms(lines)  # type: ignore[no-untyped-call]
        return lines


class Shell(InteractiveShell):
    error: BaseException | None = None  # the last that Jupyter would have shown
    skipped_a_command = False  # in the last statement
    _conductor: Conductor | None = None

    def run(self, source: str, conductor: Conductor) -> None:
        """As a kernel runs a cell, but the conductor decides what follows each statement."""
        self.error, self._conductor = None, conductor
        try:
            python = self.transform_cell(source)
            running = self.run_cell_async(source, store_history=True, transformed_cell=python)
            if self._awaits(source, python):
                self.loop_runner(running)
            else:
                finish(running)
        except BaseException as error:
            self.error = error
        finally:
            self._conductor = None

    async def run_statement(self, node: ast.stmt, file: str, is_last: bool) -> bool:
        """Return whether Jupyter would stop the cell here."""
        self.error, self.skipped_a_command = None, False
        shown = self.ast_node_interactivity if is_last else "none"
        return bool(await super().run_ast_nodes([node], file, shown, self.compile))

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *args: Any, **kwargs: Any) -> Any:
        conductor, self._conductor = self._conductor, None
        if not conductor:  # a magic such as %%capture is running a cell of its own
            return await super().run_ast_nodes(nodelist, cell_name, *args, **kwargs)
        return await conductor(nodelist, cell_name)

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        self.error = sys.exc_info()[1]

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, *args: Any, **kwargs: Any) -> None:
        """Shell lines do nothing, %pip and %mkdir among them."""
        self.skipped_a_command = True

    def getoutput(self, *args: Any, **kwargs: Any) -> Any:
        self.system()
        return SList()

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """Whatever window is asked for, figures stay on our back end."""
        return None, "inline"

    def enable_gui(self, gui: Any = None) -> None:
        """There is no event loop to join."""

    def ask_exit(self) -> None:
        raise SystemExit  # exit() is then an error like any other, and spares the cells below

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if _STARTS_A_PROGRAM.fullmatch(magic_name):
            self.system()
            return None
        line = _once(magic_name, line)
        return super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]

    def _awaits(self, source: str, python: str) -> bool:
        mentioned = "await" in source or "async" in source
        return mentioned and self.should_run_async(source, transformed_cell=python)


Shell.__name__ = "ZMQInteractiveShell"  # which is how notebooks ask whether they are in Jupyter


def new_shell(folder: str) -> Shell:
    """`folder` is for IPython's profile, which is made now and never written again."""
    shell: Any = Shell.instance(
        ipython_dir=folder, config=Config(HistoryManager={"enabled": False})
    )
    shell.input_transformer_manager = QuickTransformers()
    shell.extension_manager.load_extension("storemagic")  # as a kernel does
    shell.db.root = folder  # it is made on first use, which confinement would not allow
    shell.display_formatter.format = lambda *args, **kwargs: ({}, {})
    shell.displayhook.write_output_prompt = lambda: None
    shell.builtin_trap.__enter__()  # get_ipython() works in a call too, as in a check cell
    return shell  # type: ignore[no-any-return]


def finish(running: Coroutine[Any, Any, Any]) -> None:
    """Run a coroutine that has nothing to wait for."""
    with suppress(StopIteration):
        running.send(None)


def _once(magic: str, line: str) -> str:
    """%timeit picks its own number of runs unless it is told one, and nobody reads its timing."""
    if magic == "timeit" and not re.search(r"(^|\s)-\w*[nr]", line):
        return f"-n1 -r1 {line}"
    return line
