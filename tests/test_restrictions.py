"""Rules about how an answer is written."""

import pytest
from helpers import code, exercise, in_its_handout, lesson, scores, work
from hypothesis import given
from hypothesis import strategies as st

from autograder.assignment import restrictions
from autograder.assignment.restrictions import breaches
from autograder.assignment.source import load
from autograder.errors import UserError
from autograder.judge.grading import grade_cells
from autograder.judge.opening import open_judge
from autograder.sandbox.patching import patched

IMPORTS = [
    *("import os", "import numpy as np", "from math import exp as g", "import os, scipy as g"),
    *(
        "import scipy as os",
        "from scipy import g",
        "import os; import scipy as g",
        "g = __import__",
    ),
    *("from importlib import import_module as g", "import importlib\ng = importlib.import_module"),
    *(
        "import \\\n scipy as g",
        "from scipy \\\nimport g",
        "from importlib import *",
        "%run other.py",
    ),
]
RULES = "points=1, no_loops=True, only=['numpy'], forbid=['np.linalg.solve', 'sorted', '.sort']"
GIVEN = "def given(x):\n    return [each for each in x]\ngiven([])"
LOOP = "def helper(x):\n    for each in x:\n        pass\n"
CHECKS = "@public\ndef test_f(f):\n    f.agrees_on(np.ones(2))\ndef test_v(v):\n    v.agrees()\n@public\ndef test_free(free):\n    free.agrees_on(1)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    cells = (
        exercise("def f(x):\n    return x + 1", RULES),
        "v = answer(np.ones(2), points=1, no_loops=True)",
        exercise("def free(x):\n    return [x for _ in 'a']"),
    )
    mistakes = "@mistake('f', 'goes one by one.')\ndef one_by_one(x):\n    return np.array([e + 1 for e in x])"
    return lesson(
        tmp_path_factory.mktemp("rules") / "how", GIVEN, *cells, checks=CHECKS, mistakes=mistakes
    )


def broken(folder, *cells, modules=()):
    source = load(folder)
    program = source.assignment.handout.program(work(source, after=cells), skip=False)
    return {
        name: breach.what
        for name, breach in breaches(source.assignment, program.cells, dict(modules), {}).items()
    }


def f(body):
    return f"def f(x):\n    return {body}"


@pytest.mark.parametrize(
    ("cells", "what"),
    [
        ([f("[e for e in x]")], "a loop"),
        ([LOOP, f("helper(x)")], "a loop"),
        ([f("helper(x)"), LOOP], "a loop"),
        (
            [LOOP + "class Box:\n    def go(self): return helper(1)\nbox = Box()", f("box.go()")],
            "a loop",
        ),
        ([f("x"), "f = np.vectorize(f)"], "numpy.vectorize, which is a loop"),
        (["%%time\n" + f("list(map(abs, x))")], "map, which is a loop"),
        (["oops(\n", "if True:\n    def f(x):\n        while x: pass"], "a loop"),
        ([f("[e for e in x]"), "f = 0"], "a loop"),
        ([f("np.linalg.solve(x, x)")], "np.linalg.solve"),
        (["from numpy.linalg import solve as s", f("s(x, x)")], "np.linalg.solve"),
        (["from numpy.linalg import *", f("solve(x, x)")], "np.linalg.solve"),
        (["la = np.linalg", f("la.solve(x, x)")], "np.linalg.solve"),
        (
            ["def f(x):\n    from numpy import linalg\n    it = linalg\n    return it.solve(x, x)"],
            "np.linalg.solve",
        ),
        ([f("getattr(np.linalg, 'solve')(x, x)")], "np.linalg.solve"),
        ([f("sorted(x)")], "sorted"),
        ([f("x.sort()")], ".sort"),
        (["def f(x):\n" + "    x += 1\n" * 20_000], "more code than can be read"),
        (["import scipy.special", f("scipy.special.expit(x)")], "scipy"),
        (["from scipy.special import expit as f"], "scipy"),
        (
            ["try:\n    from nowhere import g\nexcept ImportError:\n    g = abs", f("g(x)")],
            "nowhere",
        ),
        ([f("eval('x')")], "eval, which hides what runs"),
        (["%%writefile mine.py\n" + LOOP, "import mine", f("mine.helper(x)")], "a loop"),
        (["%%writefile mine.py\n" + LOOP, "%run mine.py", f("helper(x)")], "a loop"),
    ],
)
def test_a_breach_is_found_however_it_is_spelt(folder, cells, what):
    assert broken(folder, *cells) == {"f": what}


@pytest.mark.parametrize(
    "cells",
    [
        [f("[e for e in x]"), f("x")],
        [LOOP, "def helper(x):\n    return x", f("helper(x)")],
        [LOOP, "for i in range(3):\n    print(f(i), sorted(v), helper([]))"],
        ["%%timeit\n" + f("[e for e in x]")],
        [
            "import scipy\nfrom scipy import signal",
            "def f(signal):\n    import pandas\n    return signal.T",
        ],
        ["from numpy import *\nfrom scipy import *", f("exp(x)")],
        [f("given(x) + free(x)")],
        ["def sorted(x):\n    return x", f("sorted(x)")],
        ["import math, matplotlib.pyplot as plt", f("plt.plot(math.pi, np.linalg.inv(x))")],
        ["def f(x):\n    'for, while, sorted(x)'\n    return x  # np.linalg.solve"],
        ["a = b\nb = a", f("a.x")],
        [f"import scipy\n{GIVEN}\nprint('edited')", f("given(x)")],
        ["data = [" + "1.5, " * 50_000 + "]", "(\n" * 40_000, f("data[0]")],
    ],
)
def test_what_the_answer_does_not_use_costs_nothing(folder, cells):
    assert broken(folder, *cells) == {}


def test_a_variable_that_a_loop_fills(folder):
    assert broken(folder, "v = []\nfor i in range(2):\n    v.append(1)") == {"v": "a loop"}
    assert broken(folder, "w = np.zeros(2)\nfor i in range(2):\n    w[i] = 1\nv = w") == {
        "v": "a loop"
    }
    assert broken(folder, "w = 1\nv = w\nfor w in range(2):\n    pass") == {}


def test_a_students_own_package(folder):
    modules = {
        "kit/__init__.py": "from .slow import helper\nfrom . import fast",
        "kit/slow.py": LOOP,
        "kit/fast.py": "def go(x):\n    return x",
    }
    assert broken(folder, "from kit import helper as f", modules=modules) == {"f": "a loop"}
    assert broken(folder, "import kit", f("kit.fast.go(x)"), modules=modules) == {}


def test_the_stub_the_grader_and_the_check_cell_say_the_same(folder, judge_of, tmp_path):
    source = load(folder)
    assert (
        "# Rules: no loops, comprehensions, map or vectorize; only NumPy"
        in source.lesson.stubs["f"].student
    )
    cells = work(source, f=source.mistakes[0].source, v="v = np.array([1 for _ in 'ab'])")
    result = grade_cells(judge_of(folder), "ada", cells)
    assert scores(result) == {"f": 0, "v": 0, "free": 1}
    assert [each.mistake for each in result.exercises] == ["one_by_one", "breaks_a_rule", None]
    rule = "It uses a loop, and the rule is: no loops, comprehensions, map or vectorize. See "
    assert all(each.feedback.difference.startswith(f"{rule}cell ") for each in result.exercises[:2])
    mended = code("def f(x):\n    return x + 1", "check('f')")
    *said, last = in_its_handout(folder, cells[:-2] + mended, tmp_path)
    assert f"{rule}line 2: return np.array(" in "".join(said) and "goes one by one" in "".join(said)
    assert last.startswith("f: its check passed")


def test_the_solution_is_held_to_its_own_rules(tmp_path):
    cell = exercise("def f(x):\n    return sorted(x)", "points=1, forbid=['sorted']")
    with pytest.raises(UserError, match="breaks its own rule"):
        open_judge(
            load(lesson(tmp_path / "a", "", cell, checks="def test_f(f):\n    f.agrees_on([1])")),
            True,
        )


def test_our_lessons_give_one_verdict_whatever_is_installed(source, grade):
    for package in ("scipy.special", "not_installed"):
        used = grade(
            work(
                source, sigmoid=f"from {package} import expit\ndef sigmoid(z):\n    return expit(z)"
            )
        )
        assert used.score == 14 and "only NumPy" in used.exercises[1].feedback.difference
        assert grade(work(source, before=[f"from {package} import expit"])).score == 20


@given(
    st.lists(st.sampled_from(IMPORTS), max_size=4), st.sampled_from(["g(z)", "np.g(z)", "os.g(z)"])
)
def test_passing_over_plain_imports_changes_nothing(source, imports, used):
    cells = source.assignment.handout.program(
        work(source, before=imports, relu=f"def relu(z):\n    return {used}"), skip=False
    ).cells
    quick = breaches(source.assignment, cells, {}, {})
    with patched(restrictions, _could_be_broken=lambda *args: True):
        assert quick == breaches(source.assignment, cells, {}, {})
