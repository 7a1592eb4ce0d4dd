"""Work done once in the fork server, so that no child pays for a first use: imports, caches and specialised code."""

import importlib

import numpy as np

from .. import wire
from .calls import Answerer
from .notebook import Notebook, Program

COMMON_IMPORTS = ("IPython.core.inputtransformer2", "numpy.linalg", "copy", "dataclasses")
ROUNDS = 12
_CELL = """
import numpy as np
def exercise(x, parts, f=abs):
    y = np.clip(np.maximum(0, x), -1, 1).reshape(len(x), -1)
    return [f(np.exp(-y) / (1 + np.where(y > 0, y, 0)))], [part @ y * 2 - 1 for part in parts]
"""


def plain() -> None:
    for name in COMMON_IMPORTS:
        importlib.import_module(name)
    program = Program("", [("warm-up", _CELL)], [], [], {"exercise": "def exercise(): ..."}, [])
    calls = [[np.ones(3, kind), [np.ones((2, 3))], wire.Named("numpy.tanh")] for kind in (int, float)]
    requests = [wire.encode_record(wire.Request("call", "exercise", args, {})) for args in calls]
    for _ in range(ROUNDS):
        namespace: dict[str, object] = {}
        wire.encode(Notebook(Program(*wire.decode(wire.encode(list(program)))), namespace, len).run())
        Answerer(namespace, program.stubs).answer_each(requests, len)


def plotting() -> None:
    import matplotlib.pyplot as plt

    for _ in range(3):
        plt.plot([0, 1], label="line")
        plt.scatter([0], [1])
        plt.bar([0], [1])
        plt.title("title")
        plt.legend()
        plt.close("all")
