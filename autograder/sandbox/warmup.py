"""Work done once in the server, so that no child pays for a first use: imports and caches."""

import sys
from contextlib import suppress

import numpy as np

from ..values import wire
from ..values.adapter import Named
from . import messages
from .calls import Answerer
from .messages import CodeCell, Program, Request
from .notebook import Notebook
from .shell import Shell

ROUNDS = 9  # Python specialises code that has run eight times
_ANSWER = """\
import copy, dataclasses, numpy.linalg
import numpy as np
def exercise(x, parts, f=abs):
    \"""A docstring.\"""
    y = np.clip(np.maximum(0, x), -1, 1).reshape(len(x), -1)
    return [f(np.exp(-y) / (1 + np.where(y > 0, y, 0)))], [part @ y * 2 - 1 for part in parts]
print(np.ones(2))
np.ones(2)"""
_FIGURE = """\
import matplotlib.pyplot as plt
plt.plot([0, 1], label="line")
plt.scatter([0], [1])
plt.hist([0, 1])
plt.title("title")
plt.legend()
plt.tight_layout()
plt.show()"""


def warm_up(shell: Shell) -> None:
    """It leaves the shell as it found it."""
    arrays = np.ones(3, int), np.ones(3)
    calls = [[array, [array.reshape(1, 3)], Named("numpy:tanh")] for array in arrays]
    requests = [messages.encode(Request("call", "exercise", args, {})) for args in calls]
    for sources in [["%time 1", f"{_ANSWER}  # %", "%%time\n1", _FIGURE], *[[_ANSWER]] * ROUNDS]:
        cells = [CodeCell(1, 1, source) for source in sources]
        program = Program(cells, {"exercise": "def exercise(): ..."})
        notebook = Notebook(shell)
        notebook.run(messages.read_program(messages.encode(program)), len)
        messages.encode(notebook.report())
        answerer = Answerer(notebook.namespace, program.stubs)
        with answerer.answering():
            for request in requests:
                answerer.answer(request)
    shell.reset(new_session=True)


def warm_up_libraries() -> None:
    """Those that the lesson has imported. scikit-learn's first table makes it look for plug-ins."""
    if not (pd := sys.modules.get("pandas")):
        return
    for _ in range(ROUNDS):
        with suppress(Exception):
            table = pd.DataFrame(
                {"name": ["a", "b"], "day": ["2026-01-02"] * 2, "x": [1.0, np.nan]}
            )
            table = table.assign(day=pd.to_datetime(table["day"]), x=table["x"].fillna(0))
            wire.decode(wire.encode([table, table.groupby("name")["x"].sum()]))
            x = table[["x"]].assign(x=table.groupby("name")["x"].transform("median"))
            sys.modules["sklearn.utils"].check_X_y(x, table["x"])
            sys.modules["sklearn.linear_model"].LinearRegression().fit(x, table["x"]).predict(x)
