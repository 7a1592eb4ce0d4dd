"""The life of the process that holds one submission: run the notebook, then answer requests."""

import os
import random
import sys
import threading
import time
import types
import warnings
from typing import Any, BinaryIO, NoReturn

import numpy as np
import numpy.random

from .. import wire
from . import sketch
from .calls import Answerer, Discard
from .notebook import Notebook, Program

# A handout's own checking tools. The judge does their job here.
SILENCED_MODULES = ("selfcheck", "otter")
_OUT_OF_MEMORY = wire.OUT_OF_MEMORY + b"\n"  # made now, while there is memory


class _Silent(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "_Silent":
        return self


def prepare(plotting: bool) -> None:
    """What every child starts from. A fork server does this once for all of them."""
    (_load_matplotlib if plotting else sketch.install)()
    sys.modules.update({name: _Silent(name) for name in SILENCED_MODULES})
    warnings.simplefilter("ignore")
    time.sleep = lambda seconds: None  # pauses are for people who watch
    sys.setswitchinterval(1e-4)  # so that a stray thread cannot starve the calls
    sys.dont_write_bytecode = True
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def _load_matplotlib() -> None:
    """Figures are built, since code may depend on them, but nobody would see them drawn."""
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    plt.switch_backend("agg")
    for owner, names in ((plt, "show pause draw savefig"), (Figure, "show savefig tight_layout")):
        for name in names.split():
            setattr(owner, name, lambda *args, **kwargs: None)


def serve(incoming: BinaryIO, outgoing: int) -> NoReturn:
    def send(line: bytes) -> None:
        line += b"\n"
        while line:
            line = line[write(outgoing, line) :]

    def ask_for_matplotlib() -> NoReturn:
        send(wire.NEEDS_MATPLOTLIB)
        leave(0)

    sketch.Sketch.ask_for_the_real_one = ask_for_matplotlib
    write, leave = os.write, os._exit  # student code may replace anything that a module holds
    try:
        random.seed(0)
        sys.stdout = sys.stderr = Discard().as_text()
        sys.path.insert(0, os.getcwd())
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        program = Program(*wire.decode(incoming.readline()))
        report = Notebook(program, vars(main), lambda step: send(wire.STEP + step.encode())).run()
        answerer = Answerer(vars(main), program.stubs)
        send(wire.encode(report))
        sketch.Sketch.in_graded_call = True
        for batch in incoming:
            answerer.answer_each(batch.split(b"\t"), send)
    except MemoryError:
        write(outgoing, _OUT_OF_MEMORY)
    finally:
        leave(0)


def serve_standard_streams(plotting: bool) -> NoReturn:
    """The entry point of a spawned child, which is not confined."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    threading.Thread(target=_leave_when_orphaned, args=(os.getppid(),), daemon=True).start()
    prepare(plotting)
    os.write(outgoing, b"%d\n" % os.getpid())
    serve(incoming, outgoing)


def _leave_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        threading.Event().wait(0.5)
    os._exit(0)
