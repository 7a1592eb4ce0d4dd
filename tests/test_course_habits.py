"""What lessons from elsewhere ask for: a name used twice, axes as an argument, a required call."""

import pytest
from helpers import exercise, in_its_handout, lesson, save, work

from autograder.assignment.source import load
from autograder.authoring.build import build
from autograder.authoring.mutants import mutants
from autograder.authoring.release import proved_release
from autograder.errors import UserError
from autograder.judge.grading import grade_cells

STARTED = """with starter():
    with solution():
        count = 3
    counts = [count + 1]
counts = answer(counts, points=1)"""
CELLS = (
    "import matplotlib.pyplot as plt",
    exercise("def squares(n):\n    return [k * k for k in n]"),
    exercise(
        "def total(n):\n    return np.sum(squares(n))", "points=1, must_use=['squares', 'np.sum']"
    ),
    "share = answer(np.ones(2) / 4, points=1, name='first_share', no_loops=True)",
    "share = answer(0.75, points=1)",
    "chosen = answer(np.median, points=1)",
    exercise("def draw(axes):\n    axes.plot([1, 2])\n    axes.set_xticks([0, 1], ['a', 'b'])"),
    STARTED,
)
CHECKS = """import matplotlib.pyplot as plt
@public
def test_squares(squares):
    squares.agrees_on(range(4))
@public
def test_total(total):
    total.agrees_on([1, 2])
@public
def test_first(first_share):
    first_share.agrees()
def test_share(share):
    share.agrees()
@public
def test_chosen(chosen):
    assert not chosen.is_instance(np.ndarray)
    assert chosen.is_same(np.median) and chosen.__name__ == "median"
@public
def test_draw(draw):
    [axes] = draw.figure(draw.make(plt.axes))
    assert len(axes.lines) == 1 and axes.xticks == ["a", "b"]
def test_counts(counts):
    counts.agrees()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return lesson(tmp_path_factory.mktemp("habits") / "habits", *CELLS, checks=CHECKS)


@pytest.mark.parametrize(
    ("name", "answer", "kind"),
    [
        ("total", "def add(n):\n    return np.sum(squares(n))\ntotal = add", None),
        ("total", "from numpy import sum as s\ndef total(n):\n    return s(squares(n))", None),
        ("total", "def total(n):\n    return np.sum([k * k for k in n])", "rule"),
        ("total", "def total(n):\n    return sum(squares(n))", "rule"),
        ("total", "def total(n):\n    squares = np.square(n)\n    return np.sum(squares)", "rule"),
        ("first_share", "share = np.full(2, 0.25)", None),
        ("first_share", "share = np.full(2, 0.75)", "values"),
        ("first_share", "share = np.array([0.25 for _ in 'ab'])", "rule"),
        ("chosen", "def median(x):\n    return np.median(x)\nchosen = median", "claim"),
        ("draw", "def draw(axes):\n    plt.plot([1, 2])\n    plt.xticks([0, 1], ['a', 'b'])", None),
        ("draw", "def draw(axes):\n    axes.plot([1, 2])", "claim"),
    ],
)
def test_each_answer_fails_its_own_exercise_or_none(folder, judge_of, name, answer, kind):
    result = grade_cells(judge_of(folder), "ada", load(folder).lesson.answered({name: answer}))
    faults = {each.name: each.feedback.kind for each in result.exercises if each.feedback}
    assert faults == ({name: kind} if kind else {})


def test_an_untouched_notebook_builds_and_breaks_no_rule(folder, judge_of, tmp_path):
    source = load(folder)
    build(source, tmp_path)
    result = grade_cells(judge_of(folder), "ada", source.lesson.untouched())
    assert (result.status, result.score) == ("not_started", 0)
    assert not {each.mistake for each in result.exercises} & {"misspelt_name", "breaks_a_rule"}
    assert source.lesson.stubs["first_share"].student.split("\n")[1:] == [
        "share = ...  # your code here",
        "first_share = share  # keep this line",
    ]


def test_a_check_cell_leaves_no_figure_open(folder, tmp_path):
    cells = work(load(folder), after=["check('draw')\nprint('open', plt.get_fignums())"])
    said = in_its_handout(folder, cells, tmp_path)[-1]
    assert "its check passed" in said and "open []" in said


def test_only_a_real_leak_stops_the_build(tmp_path):
    given = "def squared_distance(x, y):\n    return x - y"
    body = "def f(x, y):\n    z = squared_distance(x, y)\n    w = np.linspace(0.5, 2.5, 3)\n    return z * w"
    checks = "@public\ndef test_f(f):\n    f.agrees_on(np.linspace(0.5, 2.5, 3), 2)"
    folder = lesson(tmp_path / "hw", given, exercise(body), checks=checks)
    with pytest.raises(UserError, match="through the public checks"):
        proved_release(load(folder))
    save(folder / "assignment.toml", "not_secret = ['w = np.linspace(0.5, 2.5, 3)']")
    assert "hw.ipynb" in proved_release(load(folder))


BOTH = "with starter():\n    with solution():\n        import math as a, json as b\n"
LATER = "with starter():\n    n = len(a)\n    with solution():\n        m = n + 1\n"


@pytest.mark.parametrize(
    ("cell", "stub"),
    [
        (f"{BOTH}a = answer(a, points=1)\nb = answer(b, points=1)", ["..."]),
        (
            f"b = answer(1, points=1)\na = answer([1], points=1)\n{LATER}",
            ["b = ...", "a = ...", "n = len(a)", "..."],
        ),
        (f"{BOTH}a = answer(a, points=1)\nb = 2\nb = answer(b, points=1)", ["...", "b = ..."]),
    ],
)
def test_each_answer_has_a_blank_wherever_starter_code_stands(tmp_path, judge_of, cell, stub):
    checks = "\n".join(f"def test_{x}({x}):\n    assert {x}.is_instance(object)" for x in "ab")
    source = load(lesson(tmp_path / "hw", "", cell, checks=checks))
    lines = source.lesson.of("exercise")[0].student.split("\n")
    assert [line.partition("  #")[0] for line in lines if line] == stub
    cells = source.lesson.answered(), source.lesson.untouched()
    assert [grade_cells(judge_of(source.folder), "ada", each).score for each in cells] == [2, 0]


def test_a_line_that_only_marks_an_answer_has_no_mutant():
    assert [each.after for each in mutants("x = f()\nx = x\nx")] == ["drop: x = f()"]
