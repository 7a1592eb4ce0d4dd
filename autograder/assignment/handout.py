"""The cells that an assignment hands out, and the Program that a submission comes to."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..intake.cells import Cell
from ..intake.written import words_alone
from ..sandbox.messages import CodeCell, Program
from .names import Binding, names_in, reached_from

UNPACKING_TITLE = "# @title Run this cell once: it unpacks the checks that this notebook uses."
_UNPACKING = re.compile(rf"{re.escape(UNPACKING_TITLE)}\n.*\n\n.*\nimportlib.invalidate_caches\(\)")


@dataclass
class Handout:
    # Every code cell in order. Check cells count as demos: in a child they have nothing to do.
    code: list[tuple[Literal["given", "demo", "exercise"], str]]
    stubs: dict[str, str]
    prose: list[str]
    imports: list[str]  # the modules that its given cells import

    def program(
        self,
        cells: list[Cell],
        forgiving: bool = False,
        skip: bool = True,
        modules: Mapping[str, str] = {},
    ) -> Program:
        """With `skip`, it leaves out the demos that are sure to change nothing."""
        code = self._with_deleted_cells(self.code_cells(cells))
        if skip and not modules:  # a module of the student's may keep things between calls
            code = self._without_needless_demos(code, forgiving)
        return Program(code, self.stubs, forgiving, modules=dict(modules))

    def code_cells(self, cells: list[Cell]) -> list[CodeCell]:
        """The cell that unpacks a standalone notebook's checks is ours, and has no work here."""
        found: list[CodeCell] = []
        execution = 0
        for number, cell in enumerate(cells, start=1):
            if cell.kind == "code" and (source := cell.source.rstrip()):
                execution += 1
                if not _UNPACKING.fullmatch(source):
                    found.append(
                        CodeCell(number, execution, source, self._roles.get(source, "own"))
                    )
        return found

    def shared_start(self, program: Program) -> Program | None:
        """The lesson's own leading cells, if this program begins with exactly those."""
        start = self._leading_cells
        same = [cell[1:] for cell in program.cells[: len(start)]] == [cell[1:] for cell in start]
        if not (same and start) or program.modules:  # those cells might import one of them
            return None
        return Program(start, self.stubs, seed=program.seed)

    def is_among(self, cells: list[Cell]) -> bool:
        """Whether these cells hold some of the lesson's own prose."""
        return not set(self.prose[:-1]).isdisjoint(words_alone(cell.source) for cell in cells)

    @cached_property
    def given(self) -> list[str]:
        return list(self._roles)

    @cached_property
    def given_names(self) -> set[str]:
        """Those of starter code too."""
        return set().union(*(names_in(source).binds for _, source in self.code))

    @cached_property
    def _roles(self) -> dict[str, Literal["given", "demo"]]:
        """Where a demo and another cell have the same text, it must run."""
        roles: dict[str, Literal["given", "demo"]] = {}
        for role, source in self.code:
            if role != "exercise" and roles.get(source.rstrip()) != "given":
                roles[source.rstrip()] = role
        return roles

    @cached_property
    def _leading_cells(self) -> list[CodeCell]:
        first_exercise = [role for role, _ in self.code].index("exercise")
        lesson = [Cell("code", source) for _, source in self.code[:first_exercise]]
        return [cell for cell in self.code_cells(lesson) if cell.role == "given"]

    def _without_needless_demos(self, code: list[CodeCell], forgiving: bool) -> list[CodeCell]:
        running = [cell for cell in code if cell.role != "demo"]
        if any(names_in(cell.source).opaque for cell in running if cell.role == "own"):
            return code
        demos = {cell.source for cell in code if cell.role == "demo"}
        needed = self._demos_that_could_leave_a_trace(demos, code)
        newly_running = [cell.source for cell in running] + list(needed)
        while newly_running:
            names = names_in(newly_running.pop())
            # After an error, a forgiving run may read a name that the cell itself meant to define.
            wanted = names.uses if forgiving else names.reads
            found = {demo for demo in demos - needed if names_in(demo).binds & wanted}
            needed |= found
            newly_running += found
        return [cell for cell in code if cell.role != "demo" or cell.source in needed]

    def _demos_that_could_leave_a_trace(self, demos: set[str], code: list[CodeCell]) -> set[str]:
        """Those that call an answer, unless no answer depends on what a call can change."""
        bindings = bindings_of(code)
        reached = reached_from(self.stubs, bindings)
        defined = set().union(*(b.names for b in bindings if b.kind != "import"))

        def is_steady(binding: Binding) -> bool:
            if binding.kind == "computed":
                return binding.names <= self.stubs.keys() and not binding.uses & defined
            return binding.kind != "remembers"

        changed = set().union(*(names_in(cell.source).changes for cell in code))
        steady = all(is_steady(binding) for binding in bindings if binding.names & reached)
        if steady and not changed & reached & defined:
            return set()
        callables = {name for name, stub in self.stubs.items() if not stub.startswith(f"{name} =")}
        return {demo for demo in demos if callables & reached_from(names_in(demo).reads, bindings)}

    def _with_deleted_cells(self, code: list[CodeCell]) -> list[CodeCell]:
        """A given cell is missed if it defines a name that is read and that no other provides."""
        present = {cell.source for cell in code}
        absent = [source for source in self.given if source not in present]
        if not absent:
            return code
        run_here = (cell for cell in code if not cell.source.startswith("%%writefile"))
        provided = set().union(*(b.names - b.uses for b in bindings_of(run_here)))
        missed: set[str] = set()
        newly_running = [cell.source for cell in code if cell.role != "demo"]
        while newly_running:
            wanted = names_in(newly_running.pop()).reads - provided
            found = {source for source in absent if names_in(source).binds & wanted} - missed
            missed |= found
            newly_running += found
        if missed and len(absent) == len(self.given):  # answers alone need the data as prepared
            missed |= {source for source in absent if self._roles[source] == "given"}
        code, position = list(code), 0
        for number, source in enumerate(self.given, start=1):
            if source in missed:
                code.insert(position, CodeCell(-number, 0, source, "deleted"))
            if source in missed or source in present:
                position = [cell.source for cell in code].index(source) + 1
        return code


def bindings_of(cells: Iterable[CodeCell]) -> list[Binding]:
    return [binding for cell in cells for binding in names_in(cell.source).bindings]
