"""Runs a notebook as "Restart and Run All" would, but one statement at a time and past any error."""

import __future__

import ast
import builtins
import dis
import linecache
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from . import cells, patching, stubs, tracebacks

MAX_NOTES = 20
MAX_NAMES = 300
MAX_EXCERPT = 2000
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_NOTHING = object()


class Program(NamedTuple):
    """A submission, with the parts of the handout that it can rely on."""

    setup: str
    cells: list[tuple[str, str] | int]  # the student's own, as label and source; or the index of a given one
    given: list[str]  # the handout's other cells, each run only if the student's code needs it
    given_names: list[list[str]]  # what each of those defines
    stubs: dict[str, str]  # by exercise
    skip: list[str]  # steps that stopped an earlier child
    definitions_only: bool = False

    def own_cells(self, start: int = 0) -> dict[str, str]:
        return dict(cell for cell in self.cells[start:] if not isinstance(cell, int))


@dataclass
class _Failure:
    step: str
    code: CodeType | None
    source: str
    error: str
    where: str
    missing: str | None  # the name that was not defined, when that was the trouble
    held: dict[str, object]  # what the statement would have bound, and what those names held at the time


class Absent:
    """Stands in for an exercise that was never defined, so that others which mention it still are."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise NameError(f"name {self.__name__!r} is not defined")


class Notebook:
    def __init__(self, program: Program, namespace: dict[str, Any], announce: Callable[[str], object]) -> None:
        self.program, self.namespace, self.announce = program, namespace, announce
        self.stub_marks = stubs.fingerprints(*program.stubs.values())
        self.given_left = set(range(len(program.given)))
        self.definers = {
            name: index for index, names in reversed(list(enumerate(program.given_names))) for name in names
        }
        self.failures: list[_Failure] = []
        self.given_failures: list[_Failure] = []
        self.answers: dict[str, object] = {}
        self.stubs_seen: dict[str, object] = {}
        self.excerpts: dict[str, str] = {}
        self.flags = 0

    def run(self) -> dict[str, Any]:
        """Fill the namespace, and report what a tutor would want to know."""
        shell = cells.Shell(self.namespace)
        self.namespace.update(get_ipython=lambda: shell, display=_ignore, ready=_ignore, check=_ignore)
        self._run_cell("set-up", self.program.setup, own=False)
        provided = set(self.namespace)
        with patching.faults_unsilenced(self.namespace):  # a decorator silences when its def runs
            for position, cell in enumerate(self.program.cells):
                if isinstance(cell, int):
                    self._pass_given(cell, position, provided)
                else:
                    self._run_cell(*cell, own=True)
        self._retry()
        self._stand_in_for_missing_answers()
        self._retry()
        self._stand_in_for_missing_answers()
        self._unshadow_builtins()
        refresh_defaults(self.namespace, self.program.stubs)
        # A failed definition comes first, so that a long list of other errors cannot crowd it out.
        notes = [[self._exercise_of(failure), failure.error, failure.where] for failure in self.failures]
        return {
            "notes": sorted(notes, key=lambda note: not note[0])[:MAX_NOTES],
            "names": [name for name in self.namespace if name not in provided][:MAX_NAMES],
            "excerpts": self.excerpts,
        }

    def _run_cell(self, label: str, source: str, own: bool) -> None:
        if f"{label}:0:0" in self.program.skip:
            return
        self.announce(f"{label}:0:0")
        lines = [line + "\n" for line in source.split("\n")]
        linecache.cache[label] = (len(source), None, lines, label)
        for node in list(cells.statements(source)):
            if isinstance(node, SyntaxError):
                self._note_syntax_error(node, label, node.filename or "")
                continue
            step = f"{label}:{node.lineno}:{node.col_offset}"
            if step in self.program.skip or (self.program.definitions_only and not _is_definition(node)):
                continue
            text = "".join(lines[node.lineno - 1 : node.end_lineno])
            try:
                code = compile(ast.Module([node], []), label, "exec", self.flags, dont_inherit=True)
            except SyntaxError as error:
                self._note_syntax_error(error, label, text)
                continue
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
            self._provide_for(code)
            if failure := self._execute(step, code, text):
                (self.failures if own else self.given_failures).append(failure)

    def _provide_for(self, code: CodeType) -> None:
        """Run the given cells whose names this statement uses. Most only draw or print, and never run."""
        given = self.definers
        parts = [code, *stubs.nested_code(code)]
        wanted = {name for part in parts for name in part.co_names if name in given} - self.namespace.keys()
        if wanted:
            read = {name for part in parts for name in _names(part, "LOAD_NAME", "LOAD_GLOBAL")}
            for index in sorted({given[name] for name in (wanted & read) - _names(code, "STORE_NAME")}):
                if index in self.given_left:
                    self.given_left.remove(index)
                    self._run_given(index)

    def _pass_given(self, index: int, position: int, provided: set[str]) -> None:
        """A given cell must run in its turn if it replaces a variable that the student goes on to use."""
        names = self.program.given_names[index]
        self.definers.update(dict.fromkeys(names, index))
        if replaced := [name for name in names if name in self.namespace and name not in provided]:
            later = "\n".join(self.program.own_cells(position).values())
            if re.search(rf"\b({'|'.join(replaced)})\b", later):
                self.given_left.discard(index)
                self._run_cell(f"given {index}", self.program.given[index], own=False)

    def _run_given(self, index: int) -> None:
        own = dict(self.namespace)
        self._run_cell(f"given {index}", self.program.given[index], own=False)
        self.namespace.update(own)  # it runs out of turn, so it must not replace what the student made

    def _execute(self, step: str, code: CodeType, source: str) -> _Failure | None:
        self.announce(step)
        try:
            exec(code, self.namespace)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            missing = error.name if isinstance(error, NameError) else None
            held = {name: self.namespace.get(name, _NOTHING) for name in _names(code, "STORE_NAME")}
            where = tracebacks.own_lines(error, self.namespace)
            return _Failure(step, code, source, tracebacks.summary(error), where, missing, held)
        finally:
            self._keep_answers(source)
        return None

    def _keep_answers(self, source: str) -> None:
        """No stub or scratch value replaces an answer, nor is a stub captured as a default while one may follow."""
        for name in self.program.stubs:
            value = self.namespace.get(name, _NOTHING)
            earlier: Any = self.answers.get(name, _NOTHING)
            if value is earlier:
                continue
            if callable(earlier) and (not callable(value) or type(value) is earlier):  # sigmoid = sigmoid(z)
                self.namespace[name] = earlier
                continue
            if value is _NOTHING or value is self.stubs_seen.get(name):
                continue
            if not stubs.is_stub(value, self.stub_marks):
                self.answers[name] = value
                self.excerpts[name] = source[:MAX_EXCERPT]
                continue
            self.stubs_seen[name] = value
            if name in self.answers:
                self.namespace[name] = self.answers[name]
            else:
                del self.namespace[name]

    def _retry(self) -> None:
        """Try again what failed only for a name that was defined further down."""
        while failure := next(filter(self._worth_retrying, self.failures), None):
            assert failure.code is not None
            position = self.failures.index(failure)
            again = self._execute(failure.step, failure.code, failure.source)
            if again:
                again.missing = None if again.missing == failure.missing else again.missing
                self.failures[position] = again
                continue
            del self.failures[position]
            for later in self.failures[position:]:  # still entitled to replace what this one has bound
                for name in later.held.keys() & failure.held.keys():
                    later.held[name] = self.namespace.get(name, _NOTHING)

    def _stand_in_for_missing_answers(self) -> None:
        for name in self.program.stubs.keys() - self.answers.keys():
            self.namespace[name] = self.stubs_seen.setdefault(name, Absent(name))
            for failure in self.failures:
                if name in failure.held:
                    failure.held[name] = self.namespace[name]

    def _unshadow_builtins(self) -> None:
        """A scratch line such as `sum = 0` should not break an answer above it that calls sum()."""
        for name in self.namespace.keys() & vars(builtins).keys():
            if name[0] != "_" and not callable(self.namespace[name]) and name not in self.program.stubs:
                uses = set(re.findall(rf"(?<![.\w]){name}\b(\(?)", "\n".join(self.excerpts.values())))
                if uses == {"("}:
                    del self.namespace[name]

    def _worth_retrying(self, failure: _Failure) -> bool:
        superseded = any(self.namespace.get(name, _NOTHING) is not held for name, held in failure.held.items())
        return failure.missing in self.namespace and not superseded

    def _note_syntax_error(self, error: SyntaxError, label: str, source: str) -> None:
        where = tracebacks.place(label, error.lineno or 1)
        self.failures.append(
            _Failure(f"{label}:{error.lineno or 1}:0", None, source, tracebacks.summary(error), where, None, {})
        )

    def _exercise_of(self, failure: _Failure) -> str:
        match = re.match(r"(?:def|class)\s+(\w+)|(\w+)\s*=", failure.source)
        return name if match and (name := match[1] or match[2]) in self.program.stubs else ""


def refresh_defaults(namespace: dict[str, Any], exercises: Collection[str]) -> None:
    """A default such as `f=relu` is fixed when its def runs. Students mean their latest relu, so give them that."""

    def latest(default: object) -> object:
        outdated = isinstance(default, FunctionType) and default.__qualname__ in exercises
        return namespace.get(default.__qualname__, default) if outdated else default  # type: ignore[attr-defined]

    for function in map(namespace.get, exercises):
        if isinstance(function, FunctionType) and function.__defaults__:
            function.__defaults__ = tuple(map(latest, function.__defaults__))


def _names(code: CodeType, *operations: str) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _is_definition(node: ast.stmt) -> bool:
    if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
        return isinstance(node.value, ast.Lambda) or not any(isinstance(n, ast.Call) for n in ast.walk(node))
    return isinstance(node, _DEFINITIONS)


def _ignore(*args: object, **kwargs: object) -> bool:
    return True
