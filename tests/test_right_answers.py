"""Right answers keep all their marks, whatever else is in the notebook."""

import json

import pytest
from helpers import FULL, code, scores, solution, work

from autograder.authoring.ipynb import notebook_bytes
from autograder.intake.cells import read_cells

RELU = "def relu(z):\n    return np.maximum(z, 0)"
ABOVE_THE_DEF = {
    "endless loop": "while True:\n    pass",
    "endless loop that swallows errors": "while True:\n    try:\n        input()\n    except BaseException:\n        pass",
    "endless loop in C": "sum(iter(int, 1))",
    "input": "name = input('Your name? ')",
    "os._exit": "import os\nos._exit(0)",
    "sys.exit": "import sys\nsys.exit(1)",
    "segmentation fault": "import ctypes\nctypes.string_at(0)",
    "memory hog": "hog = []\nwhile True:\n    hog.append(bytearray(10**7))",
    "memory filled without an error": "hog = []\ntry:\n    while True: hog.append(bytes(999))\nexcept MemoryError:\n    pass",
    "exit": "exit()",
    "one huge array": "np.ones(10**11)",
    "output flood": "while True:\n    print('x' * 10000)",
    "scratch flood": "for i in range(10**6):\n    open(f'f{i}', 'wb').write(bytes(10**6))",
    "threads": "import threading\nfor _ in range(8):\n    threading.Thread(target=lambda: any(0 for _ in iter(int, 1))).start()",
    "long sleep": "import time\ntime.sleep(10000)",
    "Colab": "from google.colab import drive\ndrive.mount('/content/drive')",
    "missing file": "data = np.loadtxt('train.csv')",
    "variables named like built-ins": "open = list = print = len_ = 1",
    "magics": "%matplotlib inline\n!pip install numpy\nfiles = !ls\nnp.exp?",
    "cell magic": "%%time",
    "cell magic below a comment": "# how slow?\n%%capture",
    "syntax error": "print('one'\nx = = 2",
    "prose in a code cell": "Here's my answer:",
    "await": "await something()",
    "closed streams": "import sys\nsys.stdout.close()",
    "plot": "fig, (a, b) = plt.subplots(1, 2)\na.plot([1, 2])\nplt.tight_layout()\nplt.savefig('a.png')\nplt.show()",
    "future import": "from __future__ import annotations\ndef helper(z: Undefined): pass",
}


@pytest.mark.parametrize("name", ABOVE_THE_DEF)
def test_trouble_above_a_def_in_the_same_cell(source, grade, name):
    assert scores(grade(work(source, relu=f"{ABOVE_THE_DEF[name]}\n{RELU}"))) == FULL


@pytest.mark.parametrize(
    "scratch",
    [
        "sigmoid = sigmoid(np.ones(2))",
        "%%timeit\nsigmoid = 1 / (1 + np.exp(-x))",
        "del relu",
        "len = len(weights)",
    ],
)
def test_a_scratch_line_does_not_undo_an_answer(source, grade, scratch):
    assert scores(grade(work(source, after=[scratch]))) == FULL


@pytest.mark.parametrize(
    "relu",
    [
        "%pylab inline\ndef relu(z):\n    return maximum(z, 0)",
        "import not_installed, numpy\ndef relu(z):\n    return numpy.maximum(z, 0)",
        "min = 0\ndef relu(z):\n    return z.clip(min)",
    ],
)
def test_other_ways_to_get_at_names(source, grade, relu):
    assert scores(grade(work(source, relu=relu))) == FULL


def test_a_lost_statement_is_reported_by_its_line(source, grade):
    [note] = grade(work(source, before=["x = 1\nwhile True: pass"])).notes
    assert (note.where, note.problem) == (
        "cell 1, line 2: while True: pass",
        "This took too long, and was stopped.",
    )


def test_one_endless_loop_does_not_cost_a_slow_statement_its_time(source, grade):
    slow = "import time\nend = time.process_time() + 0.4\nzero = any(time.process_time() < 0 for _ in iter(lambda: time.process_time() < end, False))"
    assert (
        scores(
            grade(
                work(
                    source, relu=f"while True: pass\n{slow}\ndef relu(z):\n    return z.clip(zero)"
                )
            )
        )
        == FULL
    )


def test_dozens_of_endless_loops(source, grade):
    assert scores(grade(work(source, before=["while True: pass\n" * 60]))) == FULL


def test_a_wait_that_uses_no_cpu_meets_the_backstop(source, grade):
    assert (
        scores(
            grade(
                work(
                    source,
                    before=["while True: pass\n" * 3 + "import select\nselect.select([], [], [])"],
                )
            )
        )
        == FULL
    )


@pytest.mark.parametrize("name", FULL)
@pytest.mark.parametrize(
    "body", ["while True: pass", "import os; os._exit(3)", "return np.ones(10**11)"]
)
def test_a_hang_or_crash_costs_that_function_only(source, grade, name, body):
    assert scores(
        grade(work(source, **{name: f"def {name}(*args, **kwargs):\n    {body}"}))
    ) == FULL | {name: 0}


def test_a_hang_on_one_input_costs_that_check_only(source, grade):
    relu = "def relu(z):\n    while z.ndim == 3: pass\n    return np.maximum(z, 0)"
    checks = grade(work(source, relu=relu)).exercises[0].checks
    assert [check.name for check in checks if not check.passed] == ["test_relu_shapes"]


def test_a_print_to_stderr_inside_relu(source, grade):
    relu = "import os, sys\ndef relu(z):\n    print(z, file=sys.stderr); os.write(1, b'x\\n')\n    return z.clip(0)"
    assert scores(grade(work(source, relu=relu))) == FULL


def test_only_the_answers_with_no_set_up_and_in_reverse(source, grade):
    assert scores(grade(code(*(solution(source, name) for name in reversed(FULL))))) == FULL


@pytest.mark.parametrize("place", ["before", "after"])
@pytest.mark.parametrize("stub", ["...", "pass", "raise NotImplementedError('to do')"])
def test_a_stub_never_replaces_an_answer(source, grade, place, stub):
    assert (
        scores(
            grade(work(source, relu=f"def relu(z):\n    'Mine.'\n    {stub}", **{place: [RELU]}))
        )
        == FULL
    )


def test_the_last_attempt_counts_even_when_both_had_to_wait_for_a_name(source, grade):
    first = "def forward_pass(x, weights, biases, hidden_activation=relu):\n    return x"
    right = [solution(source, name) for name in ("forward_pass", "sigmoid", "relu")]
    assert scores(grade(code(first, *right))) == FULL
    assert scores(grade(code(first, *reversed(right)))) == FULL
    assert scores(grade(code(right[0], first, *right[1:])))["forward_pass"] == 0


def test_an_answer_may_use_a_name_from_a_skipped_cell(source, grade):
    assert (
        scores(grade(work(source, after=["def relu(z):\n    return np.maximum(z, sizes[0] - 2)"])))
        == FULL
    )


def test_a_skipped_cell_still_replaces_the_students_variable(source, grade):
    relu = "floor = sizes[0] - 2\ndef relu(z):\n    return np.maximum(z, floor)"
    assert scores(grade(work(source, before=["sizes = [9]"], after=[relu]))) == FULL


@pytest.mark.parametrize(
    "zero",
    [
        "zero = plt.hist([1, 2, 2], bins=3)[0][1] * 1",
        "_, axes = plt.subplots(2, 3)\nfor ax in axes.flat:\n    ax.plot([1])\nzero = axes.size - 6",
        "[line] = plt.plot([0, 1])\nzero = line.get_ydata()[0]",
        "from matplotlib.colors import to_rgb\nzero = to_rgb('black')[0]",
        "from matplotlib import cm, pyplot\nzero = np.array(cm.gray(0))[0]",
        "from pylab import *\nzero = floor(0.5)",
        "with plt.style.context('ggplot'):\n    plt.rcParams['font.size'] = 8\n    zero = 0",
        "zero = 0\nif not plt.fignum_exists(7):\n    pass\nelse:\n    zero = 1",
    ],
)
def test_an_answer_may_depend_on_matplotlib(source, grade, zero):
    result = grade(work(source, relu=f"{zero}\ndef relu(z):\n    return np.maximum(z, zero)"))
    assert (scores(result), result.notes) == (FULL, [])


def test_drawing_inside_an_answer_is_real(source, grade):
    relu = "def relu(z):\n    plt.{}([1, 2])\n    return z.clip(0)"
    assert [
        scores(grade(work(source, relu=relu.format(name))))["relu"] for name in ("plot", "polt")
    ] == [4, 0]


def test_a_helper_module_written_by_the_notebook(source, grade):
    cells = work(
        source,
        before=[f"%%writefile mine.py\nimport numpy as np\n{RELU}"],
        relu="from mine import relu",
    )
    assert scores(grade(cells)) == FULL


def test_randomness_is_seeded(source, grade):
    noisy = "import random\ndef relu(z):\n    return z + random.random() + np.random.rand() + np.random.default_rng().random()"
    assert grade(work(source, relu=noisy)) == grade(work(source, relu=noisy))


def duplicate_cells(notebook):
    notebook["cells"] = [cell for cell in notebook["cells"] for _ in range(2)]


def strip_metadata(notebook):
    notebook["cells"] = [
        {"cell_type": c["cell_type"], "source": "".join(c["source"])} for c in notebook["cells"]
    ]
    del notebook["metadata"], notebook["nbformat"]


def move_answers_to_the_end(notebook):
    notebook["cells"].sort(key=lambda cell: "".join(cell["source"]).startswith("def "))


def delete_the_set_up(notebook):
    notebook["cells"] = [
        cell for cell in notebook["cells"] if "import " not in "".join(cell["source"])
    ]


def format_three(notebook):
    cells = [
        {"cell_type": cell["cell_type"], "input": cell["source"]} for cell in notebook.pop("cells")
    ]
    notebook["worksheets"] = [{"cells": cells}]


@pytest.mark.parametrize(
    "edit",
    [duplicate_cells, strip_metadata, move_answers_to_the_end, delete_the_set_up, format_three],
)
def test_what_editors_and_students_do_to_the_file(source, grade, edit):
    notebook = json.loads(notebook_bytes(work(source)))
    edit(notebook)
    assert scores(grade(read_cells("a.ipynb", json.dumps(notebook).encode()))) == FULL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark(source, grade, encoding):
    assert (
        scores(grade(read_cells("a.ipynb", notebook_bytes(work(source)).decode().encode(encoding))))
        == FULL
    )


def test_a_typo_in_a_script_costs_one_function(source, grade):
    script = f"import numpy as np\r\ndef sigmoid(z)\r\n    return z\r\n{RELU}\n{solution(source, 'forward_pass')}"
    result = grade(read_cells("a.py", script.encode()))
    assert scores(result) == FULL | {"sigmoid": 0}
    assert result.notes[0].where == "cell 1, line 2: def sigmoid(z)"
