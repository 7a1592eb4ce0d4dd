"""Handles, callbacks, printed output, files and images: one assignment that asks for each."""

from dataclasses import replace

import pytest
from helpers import exercise, in_its_handout, lesson, scores, work

from autograder.assignment.source import load
from autograder.authoring.build import prove_lesson
from autograder.judge.grading import grade_cells

LESSON = {
    "newton": "def newton(f, x):\n    for _ in range(30):\n        x -= f(x) * 1e-6 / (f(x + 1e-6) - f(x))\n    return x",
    "make_adder": "def make_adder(n):\n    return lambda x: x + n",
    "apply_all": "def apply_all(functions, x):\n    return [each(x) for each in functions]",
    "split": "def split(values):\n    return {'all': Pile(values), 'count': len(values)}",
    "count_up": "def count_up(start):\n    while True:\n        yield start\n        start += 1",
    "double": "def double(x):\n    return 2 * x",
    "show": "def show(values):\n    print(*values, sep='\\n')\n    with open('sum.txt', 'w') as file:\n        file.write(str(sum(values)))",
    "heat": "def heat(grid):\n    plt.colorbar(plt.imshow(grid, cmap='gray'))",
}
SETUP = """import matplotlib.pyplot as plt
class Pile:
    def __init__(self, items): self.items = list(items)
    def __len__(self): return len(self.items)
    def __getitem__(self, at): return self.items[at]
    def __add__(self, other): return Pile(self.items + other.items)
pile = Pile([])"""
CHECKS = """
from collections import deque
@public
def test_root(newton):
    newton.within(absolute=1e-6).agrees_on(lambda x: x**2 - 2, 1.0)
@public
def test_few_calls(newton):
    count = 0
    def f(x):
        nonlocal count
        count += 1
        return x**3 - 8
    start = newton(np.sin, 3.0)  # the student's own number, so that the rest is off the script
    assert abs(newton(f, start) - 2) < 1e-6
    assert count <= 90, f"It calls f {count} times."
def test_off_script_count(newton):
    asked = []
    newton.within(absolute=1e-6).agrees_on(lambda x: asked.append(x) or x - 1, newton(np.sin, 3.0))
    assert len(asked) <= 90
def test_error_in_f(newton):
    newton.raises(ZeroDivisionError, lambda x: 1 / 0, 1.0)
@public
def test_adder(make_adder):
    two, five = make_adder(2), make_adder(5)
    assert two(3) == 5
    five.agrees_on(3)
@public
def test_passed_back(apply_all, make_adder):
    apply_all.agrees_on([make_adder(2), abs, np.sqrt, lambda x: -x], 4)
@public
def test_pile(split):
    parts = split([4, 5, 6])
    pile = parts["all"]
    assert parts["count"] == len(pile) == 3 and pile[0] == 4 and list(pile) == [4, 5, 6] and 5 in pile
    pile[1:].agrees()
    pile.items = [1]
    (pile + pile).items.agrees()
    assert pile != pile and len(split.make(deque, [1, 2])) == 2
@public
def test_generator(count_up):
    numbers = count_up(7)
    assert [next(numbers), next(numbers)] == [7, 8] and len(list(numbers)) == 10_000
@public
def test_number(double):
    assert abs(double(3) - 6) < 1e-9
@public
def test_printed(show):
    show.prints([1, 2])
@public
def test_file(show):
    show([3, 4])
    show.file_agrees("sum.txt")
    assert show.file("sum.txt", binary=True).strip() == b"7"
@public
def test_image(heat):
    [image] = heat.figure(np.array([[1.0, np.nan]]))[0].images
    heat.expect(image.values, np.array([[1.0, np.nan]]), "the image")
    assert image.colorbar
"""
MISTAKES = """
@mistake("newton", "takes one step.")
def one_step(f, x):
    return x - f(x) * 1e-6 / (f(x + 1e-6) - f(x))
@mistake("make_adder", "multiplies.")
def multiplies(n):
    return lambda x: x * n
"""
SLY = """class Yes:
    __sub__ = __rsub__ = __abs__ = lambda self, *other: 0
    __lt__ = __eq__ = lambda self, other: True
def double(x):
    return Yes()"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    cells = [exercise(source) for source in LESSON.values()]
    return lesson(
        tmp_path_factory.mktemp("objects") / "things",
        SETUP,
        *cells,
        checks=CHECKS,
        mistakes=MISTAKES,
    )


@pytest.fixture
def graded(folder, judge_of):
    def grade(**answers):
        judge, cells = judge_of(folder), work(load(folder), **answers)
        result = grade_cells(judge, "ada", cells)
        assert result == grade_cells(replace(judge, shortcuts=False), "ada", cells)
        return result

    return grade


def test_a_real_kernel_and_the_last_cell_agree(folder):
    assert prove_lesson(load(folder), sandboxed=True).files


def test_other_right_answers(graded):
    result = graded(
        newton="def newton(f, x):\n    for _ in range(25):\n        x -= f(x) * 2e-5 / (f(x + 1e-5) - f(x - 1e-5))\n    return x + 1e-11",
        make_adder="class Adder:\n    def __init__(self, n): self.n = n\n    def __call__(self, x): return x + self.n\ndef make_adder(n):\n    return Adder(n)",
        split="def split(values):\n    return dict(count=len(values), all=Pile(values))",
        count_up="import itertools\ndef count_up(start):\n    return itertools.count(start)",
        show="def show(values):\n    for v in values: print(v, '')\n    print(sum(values), file=open('sum.txt', 'w'))",
        heat="def heat(grid):\n    plt.pcolormesh(grid); plt.colorbar(); plt.show()",
    )
    assert result.score == result.max_score == 8


@pytest.mark.parametrize(
    ("name", "source", "called", "words"),
    [
        (
            "newton",
            "def newton(f, x):\n    return x",
            "newton(f=lambda x: x ** 2 - 2, x=1.0)",
            "The result is 1, but should be 1.414.",
        ),
        (
            "newton",
            LESSON["newton"].replace("30", "40"),
            "newton(f=<the function f>, x=3.14",
            "It calls f 120 times.",
        ),
        (
            "newton",
            "def newton(f, x):\n    while True: f(x)",
            "newton(",
            "stopped for taking too long",
        ),
        (
            "newton",
            "def newton(f, x):\n    return f('x')",
            "newton(",
            "It raised TypeError: unsupported operand",
        ),
        (
            "make_adder",
            "def make_adder(n):\n    lambda x: x + n",
            "make_adder(n=2)",
            "It returned nothing",
        ),
        (
            "make_adder",
            "def make_adder(n):\n    return lambda x: x + 2",
            "make_adder(...)(3)",
            "is 5, but should be 8.",
        ),
        ("double", SLY, "double(x=3)", "not of the kind described"),
        (
            "show",
            "def show(values):\n    print(values)",
            "show(values=[1, 2])",
            "Line 1 of what it printed is '[1, 2]', but should be '1'.",
        ),
        ("show", "def show(values):\n    return values", "show(", "It printed nothing."),
        (
            "show",
            "def show(values):\n    print(*values, sep='\\n')",
            "",
            "There is no file sum.txt.",
        ),
        ("heat", "def heat(grid):\n    plt.imshow(grid.T)", "heat(", "The image has shape (2, 1)"),
    ],
)
def test_wrong_answers(graded, name, source, called, words):
    result = graded(**{name: source})
    [feedback] = [each.feedback for each in result.exercises if each.name == name]
    assert feedback.called.startswith(called) and words in feedback.difference
    lost = {each for each, score in scores(result).items() if score < 1}
    assert lost - {"apply_all"} == {name}


def test_mistakes_are_named_alike_in_the_grader_and_the_check_cell(folder, graded, tmp_path):
    source = load(folder)
    answers = {each.exercise: each.source for each in source.mistakes}
    result = graded(**answers)
    assert [each.mistake for each in result.exercises[:2]] == ["one_step", "multiplies"]
    said = "\n".join(in_its_handout(folder, work(source, **answers)[:-2], tmp_path))
    for feedback in (each.feedback for each in result.exercises[:2]):
        assert all(text in said for text in (feedback.called, feedback.difference, feedback.hint))
