"""Simulated lessons and notebooks, put together from what authors and students ordinarily do."""

import re
import textwrap

from autograder.files import write_files
from autograder.intake.cells import Cell

# ---- Authors

_LOADS = [
    "data = np.array([1.0, 2, 3, 4, 7, 100])",
    "data = np.loadtxt('data/readings.txt')",
    "np.random.seed(7)\ndata = np.append(np.random.rand(6) * 9, 100)",
    "rng = np.random.default_rng(3)\ndata = np.append(rng.normal(5, 2, 6), 100)",
    "import random\nrandom.seed(5)\ndata = np.array([random.random() for _ in range(6)] + [100])",
]
_PREPARATIONS = [
    "data = data[data < 50]",
    "data[data > 50] = 9",
    "data.sort()",
    "data *= 2",
    "kept = list(data)\nkept.remove(max(kept))\ndata = np.array(kept)",
    "np.random.seed(1)\ndata = data + np.random.rand(len(data))",
    "np.save('cleaned.npy', data.clip(0, 20))\ndata = np.load('cleaned.npy')",
    "import os\nos.makedirs('out', exist_ok=True)\nnp.savetxt('out/copy.txt', data + 1)\n"
    "data = np.loadtxt('out/copy.txt')",
    "log = open('log.txt', 'w')\nlog.write('left open')",
    "def show(values):\n    _, ax = plt.subplots()\n    ax.plot(values)\n    plt.close()\n"
    "show(data)",
    "import random\nrandom.seed(2)\norder = random.sample(range(len(data)), len(data))\n"
    "data = data[order]",
]
_DEMOS = [
    "print(data.round(2))",
    "grid = np.linspace(0, 1, 5)\ngrid",
    "for step in range(3):\n    print(step, data[step])",
]
_EXERCISES = [
    '''@exercise(points=2)
def spread(values):
    """Return the largest value minus the smallest."""
    return values.max() - values.min()''',
    "middle = answer(np.mean(data[:4]) + np.sum(data), points=2)",
    '''@exercise(points=2)
def centred(values):
    """Return the values, less the mean of the data."""
    return values - data.mean()''',
    '''@exercise(points=2)
def draw(rows):
    """Draw each row as a line on one set of axes, and label the y axis."""
    for row in rows:
        plt.plot(row)
    plt.ylabel("level")''',
]
_CHECKS = """\
import numpy as np
from autograder import public

@public
def test_spread(spread):
    spread.agrees_on(np.array([3.0, -1.0, 7.5])).keeps_arguments()

def test_other_spread(spread):
    spread.agrees_on(np.arange(5.0))

def test_middle(middle):
    middle.agrees()

@public
def test_centred(centred):
    centred.agrees_on(np.array([1.0, 5.0]))

@public
def test_draw(draw):
    [axes] = draw.figure(np.eye(3))
    assert len(axes.lines) == 3 and axes.ylabel
"""
_MISTAKES = """\
import matplotlib.pyplot as plt
from autograder import mistake

@mistake("spread", "takes the ends.")
def ends(values):
    return values[-1] - values[0]

@mistake("spread", "sorts in place.")
def sorts(values):
    values.sort()
    return values[-1] - values[0]

@mistake("spread", "remembers.")
def remembers(values, seen=[]):
    seen.extend(values)
    return max(seen) - min(seen)

@mistake("draw", "shows each line alone.")
def shows_too_soon(rows):
    for row in rows:
        plt.plot(row)
        plt.show()
    plt.ylabel("level")
"""


def write_lesson(dice, folder):
    """The data changes before, between and after the exercises."""
    imports = "import matplotlib.pyplot as plt\nimport numpy as np\n"
    words = "from autograder import answer, exercise, ready\n"
    cells = [("", f"{imports}{words}{dice.choice(_LOADS)}")]
    for exercise in dice.sample(_EXERCISES, len(_EXERCISES)):
        cells += [("", text) for text in dice.sample(_PREPARATIONS, dice.randint(0, 2))]
        cells += [(dice.choice(["", ' tags=["demo"]']), dice.choice(_DEMOS)), ("", exercise)]
    tried = 'if ready("spread"):\n    print(spread(data))'
    cells.append((dice.choice(["", ' tags=["demo"]']), tried))
    lesson = "\n\n".join(f"# %%{tags}\n{text}" for tags, text in cells)
    files = {"lesson.py": lesson, "checks.py": _CHECKS, "mistakes.py": _MISTAKES}
    files["data/readings.txt"] = "4 8 15 16 23 100"
    write_files(folder, {name: text.encode() for name, text in files.items()})
    return folder


# ---- Students

_SCRATCH = [
    "%matplotlib inline",
    "%load_ext autoreload\n%autoreload 2",
    "%pwd",
    "!echo hello",
    "%time total = sum(range(1000))",
    "%timeit -n1 -r1 sum(range(9))",
    "%%timeit -n1 -r1\n{name} = None",
    "%%capture\nprint({name})",
    "%%python3\ndef {name}(*args): return 0",
    "%%markdown\n**Note to self**",
    "{name}?",
    "%who",
    "np.random.rand(3)",
    "import random; random.random()",
    "np.seterr(all='raise')",
    "import warnings\nwarnings.simplefilter('error')",
    "x = 3\nweights = None\ngrid = 'mine'\nfig = ax = left = None",
    "data = [1, 2, 3]",
    "from math import *",
    "from numpy import *",
    "len = 4",
    "plt.figure('classes')\nplt.plot([1, 2])",
    "fig, ax = plt.subplots()\nax.hist([1, 2, 2])\nfig.savefig('mine.png', dpi=10)",
    "plt.xlabel = 'score'",
    "import os\nos.makedirs('runs/1', exist_ok=True)\nos.chdir('runs')",
    "import asyncio\nawait asyncio.sleep(0)",
    "display({name})",
    "{name}",
    "{name} = 0",
    "del {name}",
    "def {name}(*args):\n    pass",
    "def {name}(*args):\n    return 1",
    "1 / 0\ndef {name}(*args):\n    return 1",
    "print('one'\ndef {name}(*args):\n    return 1",
    "raise ValueError('my list is too long')",
    "import not_installed",
    "print(defined_nowhere)",
]
_ABOVE_AN_ANSWER = [
    "%%time\n",
    "%%capture\n",
    "%%time\n[][0]\n",
    "# mine\n%%time\n",
    "%matplotlib inline\n",
    "\n\n",
    "import not_installed, math\n",
    "assert False\n",
    "My answer:\n",
    "name = input('Who? ')\n",
    "from __future__ import annotations\n",
]


def student_notebook(dice, source):
    """The lesson's cells, with known answers and then a few habits."""
    answers = {}
    for name in source.lesson.exercises:
        known = source.mistakes if dice.random() < 0.15 else source.alternatives
        if (own := [a.source for a in known if a.exercise == name]) and dice.random() < 0.7:
            answers[name] = dice.choice(own)
    lesson = zip(source.lesson.cells, source.lesson.answered(answers), strict=True)
    # The last cell only reads the saved file, and takes longer than all the rest.
    cells = [(given.role, given.name, cell.source) for given, cell in lesson if cell.kind == "code"]
    cells.pop()
    for _ in range(dice.randint(1, 4)):
        dice.choice(_HABITS)(dice, cells, dice.choice(list(source.lesson.exercises)))
    return [Cell("code", text) for _, _, text in cells]


def _pick(dice, cells, *roles):
    return dice.choice([index for index, cell in enumerate(cells) if cell[0] in roles] or [0])


def _answer(cells, name):
    index = next(index for index, cell in enumerate(cells) if cell[1] == name)
    return index, cells[index][2]


def _rewrite(cells, index, *texts):
    """The last text takes the cell's place, and any others go above it."""
    cells[index : index + 1] = [
        *(("own", "", t) for t in texts[:-1]),
        (*cells[index][:2], texts[-1]),
    ]


def scratch_cell(dice, cells, name):
    text = dice.choice(_SCRATCH).format(name=name)
    cells.insert(dice.randint(0, len(cells)), ("own", "", text))


def trouble_above_an_answer(dice, cells, name):
    index, text = _answer(cells, name)
    _rewrite(cells, index, dice.choice(_ABOVE_AN_ANSWER) + text)


def helper_file(dice, cells, name):
    index, text = _answer(cells, name)
    imports = "import numpy as np\nimport matplotlib.pyplot as plt"
    uses = ["%run {}.py", "%run -i {}.py", f"from {{}} import {name}", "exec(open('{}.py').read())"]
    file = f"mine{index}"
    written = f"%%writefile {file}.py\n{imports}\n{text}"
    _rewrite(cells, index, written, dice.choice(uses).format(file))


def wrapped_answer(dice, cells, name):
    index, text = _answer(cells, name)
    wrappers = [
        f"inner = {name}\nclass {name}:\n    def __call__(self, *a, f=inner, **k):\n"
        f"        return f(*a, **k)\n{name} = {name}()",
        f"def {name}(*a, f={name}, **k):\n    out = %time f(*a, **k)\n    return out",
        f"import os\ndef {name}(*a, f={name}, **k):\n"
        "    os.makedirs('checkpoints', exist_ok=True)\n"
        "    return f(*a, **k)",
        f"calls = []\ndef {name}(*a, f={name}, **k):\n    calls.append(1)\n    return f(*a, **k)",
        f"import pickle\nwith open('kept', 'wb') as file:\n    pickle.dump({name}, file)",
        f"{name}",
    ]
    if re.match(r"(?s)(.*\n)?def ", text):
        wrapper = dice.choice(wrappers)
        _rewrite(cells, index, text, wrapper, *([f"{name} = _"] if wrapper == name else []))


def answer_under_a_condition(dice, cells, name):
    index, text = _answer(cells, name)
    around = dice.choice(["if __name__ == '__main__':\n{}", "try:\n{}\nexcept KeyError:\n    pass"])
    _rewrite(cells, index, around.format(textwrap.indent(text, "    ")))


def edited_given_cell(dice, cells, name):
    index = _pick(dice, cells, "setup", "given", "demo")
    edit = dice.choice(["# my note\n{}", "{}\nprint('done')", "{}  ", "%matplotlib inline\n{}"])
    _rewrite(cells, index, edit.format(cells[index][2]))


def deleted_cell(dice, cells, name):
    index = _pick(dice, cells, "setup", "tools", "given", "demo", "check")
    _rewrite(cells, index, "")


def moved_cell(dice, cells, name):
    moved = cells.pop(dice.randrange(len(cells)))
    cells.insert(dice.randint(0, len(cells)), moved)


def copied_cell(dice, cells, name):
    cells.insert(dice.randint(0, len(cells)), ("own", "", dice.choice(cells)[2]))


def reuses_a_lesson_name(dice, cells, name):
    """Above the given cell that defines it, or below, where that cell's value is read."""
    index = _pick(dice, cells, "given", "demo")
    for used in re.findall(r"(?m)^\s*(?:def )?(\w+)(?: = |\()", cells[index][2])[:1]:
        if dice.random() < 0.5:
            cells.insert(index, ("own", "", f"{used} = 0"))
        else:
            cells.append(("own", "", f"{used}\n{name} = {name} if {used} is not None else 0"))


_HABITS = [
    *[scratch_cell] * 5,
    *[trouble_above_an_answer, wrapped_answer, edited_given_cell] * 2,
    helper_file,
    answer_under_a_condition,
    deleted_cell,
    moved_cell,
    copied_cell,
    reuses_a_lesson_name,
]
