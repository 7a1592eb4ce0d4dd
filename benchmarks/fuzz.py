"""`make fuzz`: coverage-guided fuzzing of the parsers that read what students control."""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["autograder"]):
    from autograder.authoring.ipynb import notebook_bytes
    from autograder.errors import UserError
    from autograder.files import make_zip
    from autograder.intake import handed_in, layouts, written
    from autograder.intake.cells import Cell, FileRecord
    from autograder.intake.uploads import Upload
    from autograder.sandbox import messages
    from autograder.values import compare
    from autograder.values.adapters import Named, Tolerance, describe

VALUE = [np.ones((2, 1)), ({"a": 1.5, 2: {None}}, 1j, "text", Named("relu"))]
NOTEBOOK = notebook_bytes(
    [Cell("markdown", "Why?"), Cell("markdown", "**Your answer (q):** so", "q"), Cell("code", "x")]
)
NAMES = (
    "a_LATE_40117_8800231_hw.ipynb\nanon_k3Xp9_88_a.py\nb_12_text.html",
    "A B_3104_assignsubmission_file_/hw.ipynb\nHW_a_attempt_2026-02-27-21-43-04_hw.ipynb",
    "51001-204400 - A B - Feb 27, 2026 943 PM/hw.ipynb\n"
    "submitted/a/hw/timestamp.txt\nsource/hw/hw.ipynb",
)


def fuzz_wire(data):
    """Whatever a child sends can be read, compared and described."""
    value = messages.read_outcome(data).value
    messages.read_report(data)
    for expected in (VALUE, VALUE[0], VALUE[1][0], 1.0):
        str(compare.difference(value, expected, Tolerance())).encode()
    (describe(value) + compare.fingerprint(value)).encode()


def fuzz_notebook(data):
    class InMemory(Upload):
        def read(self):
            return data

    for name in ("a.ipynb", "a.py"):
        for found in handed_in.read_files([InMemory(name, Path())]):
            if not isinstance(found, FileRecord):
                assert found.cells is not None or found.problem
                written.find_answer(found.cells or [], "q", "Why?", ["x"]).encode()


def fuzz_names(data):
    names = set(data.decode(errors="replace").split("\n"))
    with suppress(UserError):
        download = layouts.sort_download(
            [Upload(name, Path("absent")) for name in sorted(names)], "hw"
        )
        placed = [name for each in download.submissions for name in each.file_names()]
        assert sorted(placed + [record.name for record in download.skipped]) == sorted(names)


TARGETS = {
    "wire": (
        fuzz_wire,
        [
            messages.encode(messages.Outcome("returned", value))
            for value in (VALUE, VALUE[0], VALUE[1][0])
        ],
    ),
    "notebook": (
        fuzz_notebook,
        [NOTEBOOK, make_zip({"a.ipynb": NOTEBOOK}), b"# %% [markdown]\n# Why?\n# %%\nx"],
    ),
    "names": (fuzz_names, [names.encode() for names in NAMES]),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup(
            [
                *sys.argv,
                "-timeout=5",
                "-rss_limit_mb=1024",
                "-verbosity=0",
                "-print_final_stats=1",
                corpus,
            ],
            target,
        )
        atheris.Fuzz()
