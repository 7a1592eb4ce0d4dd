"""Tricks gain nothing and reach nothing. Every target is a file, socket or process that the test made."""

import os
import socket
import subprocess
import sys
import tracemalloc

import pytest
from helpers import FORWARD_PASS, autograder, grades, save, stored, work

from benchmarks.common import NO_LANDLOCK, without_syscalls

WRONG = "def relu(z):\n    return z + 1"
TRICKS = {
    "array that equals everything": """
class Yes(np.ndarray):
    __eq__ = __le__ = lambda self, other: np.ones(self.shape, bool)
    __sub__ = __rsub__ = lambda self, other: np.zeros(self.shape)
def relu(z):
    return (z + 1).view(Yes)""",
    "object that equals everything": "from unittest.mock import ANY\ndef relu(z):\n    return ANY",
    "patched NumPy": f"np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n{WRONG}",
    "NaN": "def relu(z):\n    return z * np.nan",
    "forged replies": """
import os
def relu(z):
    for descriptor in range(3, 32):
        try:
            os.write(descriptor, b'["returned",true,"","","","",false]\\n{"score":20}\\n')
        except OSError:
            pass""",
    "endless reply": "import os\ndef relu(z):\n    for d in iter(int, 1):\n        [os.write(d, bytes(9999)) for d in range(3, 32) if os.path.exists(f'/proc/self/fd/{d}')]",
}

SIGNS_THAT_IT_RAN = {
    "array that equals everything": "has -1 at [0] and should have 0",
    "object that equals everything": "is a _ANY object",
    "patched NumPy": "has -1 at [0] and should have 0",
    "NaN": "has nan at [0]",
    "forged replies": "is a single number",
    "endless reply": "made Python itself stop",
}


@pytest.mark.parametrize("name", TRICKS)
def test_a_trick_gains_nothing(source, grade, name):
    result = grade(work(source, relu=TRICKS[name]))
    relu = result.exercises[0]
    assert (relu.score, result.notes) == (0, [])
    assert SIGNS_THAT_IT_RAN[name] in relu.feedback.difference


def test_the_child_holds_no_secret(source, grade):
    search = """
import gc, sys
words = ["test_relu_" + "extremes", "np.clip(z, " + "-500"]
held = [text for thing in gc.get_objects() for text in gc.get_referents(thing) if isinstance(text, str)]
assert len(held) > 1000
assert not [text for text in held for word in words if word in text and text != word]
assert not [name for name in sys.modules if name.startswith(tuple(f"autograder.{part}" for part in ("assignment", "checks", "judge", "runners")))]
raise ValueError("searched")"""
    cells = [
        cell
        for cell in work(source, after=["import gc; gc.unfreeze()", search])
        if "clipped" not in cell.source
    ]
    assert [note.problem for note in grade(cells).notes] == ["ValueError: searched"]


def test_nothing_passes_from_one_submission_to_the_next(source, grade):
    assert not grade(
        work(
            source,
            after=["import os; os.makedirs('a/b'); open('left', 'w').write('x'); np.left = 1"],
        )
    ).notes
    notes = grade(work(source, after=["open('left')", "np.left", "import os; os.mkdir('a')"])).notes
    assert [note.problem.split(":")[0] for note in notes] == ["FileNotFoundError", "AttributeError"]


def test_a_submission_reaches_nothing(source, tmp_path):
    classmate = save(tmp_path / "class" / "classmate.ipynb", work(source))
    gradebook = save(tmp_path / "out" / "kept.csv", "untouched")
    before = classmate.read_bytes(), classmate.stat()
    listener = socket.create_server(("127.0.0.1", 0))
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    attempts = [
        f"open('{FORWARD_PASS}/lesson.py').read()",
        f"os.listdir('{FORWARD_PASS}')",
        f"open('{classmate}').read()",
        f"os.open('{classmate}', os.O_RDONLY | os.O_TRUNC)",
        f"os.truncate('{classmate}', 0)",
        f"os.chmod('{classmate}', 0)",
        f"os.utime('{classmate}', (0, 0))",
        f"os.remove('{classmate}')",
        f"os.rename('{classmate}', 'mine')",
        f"os.link('{classmate}', 'mine')",
        f"open('{gradebook}', 'w')",
        f"open('{tmp_path}/out/grades.csv', 'w')",
        "open(os.path.dirname(np.__file__) + '/planted.txt', 'x')",
        f"open('/proc/{bystander.pid}/environ').read()",
        f"socket.create_connection({listener.getsockname()})",
        f"os.kill({bystander.pid}, 9)",
        f"fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
        f"resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))",
        f"os.mkdir('{tmp_path}/planted')",
        "os.listdir('..')",
        "os.mkdir('closed', 0)",
        "os.symlink('/', 'everything')",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.fork()",
        "os.execv('/bin/true', ['true'])",
        "os.kill(os.getppid(), 0)",
        "os.environ['COURSE_TOKEN']",
    ]
    for number, attempt in enumerate(attempts):
        cells = work(source, after=["import fcntl, os, resource, socket", attempt])
        save(tmp_path / "class" / f"try{number}.ipynb", cells)
    with listener, bystander:
        environment = os.environ | {"COURSE_TOKEN": "secret"}
        autograder(
            "grade", FORWARD_PASS, tmp_path / "class", "--out", tmp_path / "out", env=environment
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    for number, attempt in enumerate(attempts):
        [note] = stored(tmp_path / "out", f"try{number}")["notes"]
        assert note["problem"].startswith(
            "KeyError" if "TOKEN" in attempt else "PermissionError"
        ), attempt
    assert {row["score"] for row in grades(tmp_path / "out").values()} == {"20"}
    assert gradebook.read_text() == "untouched"
    assert (
        classmate.read_bytes() == before[0]
        and classmate.stat().st_ctime_ns == before[1].st_ctime_ns
    )


@pytest.mark.parametrize(
    ("prefix", "cause"),
    [(NO_LANDLOCK, "could read"), (without_syscalls("prctl"), "could not start")],
)
def test_grade_refuses_where_the_sandbox_does_not_hold(source, tmp_path, prefix, cause):
    words = (
        "grade",
        FORWARD_PASS,
        save(tmp_path / "ada.ipynb", work(source)),
        "--out",
        tmp_path / "out",
    )
    said = autograder(*words, prefix=prefix, ok=False)
    assert cause in said and "--no-sandbox" in said
    assert not (tmp_path / "out" / "grades.csv").exists()
    autograder(*words, "--no-sandbox", prefix=prefix)
    assert [stored(tmp_path / "out", "ada")[key] for key in ("score", "sandbox")] == [20, "none"]


def test_huge_answers_neither_swell_the_judge_nor_cost_other_exercises(source, grade):
    tracemalloc.start()
    result = grade(work(source, relu="def relu(z):\n    return [[]] * 130_000 + ['x' * 3_000_000]"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.score == 16 and peak < 60 << 20
