"""The packages that an assignment needs: those that it imports, and those of requirements.txt."""

import ast
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from .handed_out import imported_by, imported_by_files, local_modules, sources_in
from .lesson import Lesson

ON_EVERY_MACHINE = {
    *sys.stdlib_module_names,
    "IPython",
    "autograder",
    "matplotlib",
    "numpy",
    "selfcheck",
}


def of_the_lesson(lesson: Lesson, for_students: bool = False) -> set[str]:
    """Modules. What only the solution imports is no business of the students'."""
    cells = (cell for cell in lesson.cells if cell.kind == "code")
    trees = [ast.parse(cell.student if for_students else cell.solution) for cell in cells]
    return outside_modules(lesson.path.parent, trees)


def outside_modules(folder: Path, trees: list[ast.Module]) -> set[str]:
    local = local_modules(folder, trees)
    sources = (source for path in local.values() for source in sources_in(path))
    modules = imported_by_files(sources).union(*map(imported_by, trees))
    return modules - ON_EVERY_MACHINE - {name.removesuffix(".py") for name in local}


def listed(folder: Path) -> list[str]:
    path = folder / "requirements.txt"
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    return [text for line in lines if (text := re.sub(r"(^|\s)#.*", "", line).strip())]


def listed_modules(folder: Path) -> dict[str, str]:
    """What the listed packages provide, as installed here, each with its package."""
    wanted = set(map(_package_in, listed(folder)))
    providers = _providers().items() if wanted else ()
    return {module: name for module, name in providers if name in wanted}


def packages_for(modules: Iterable[str]) -> dict[str, str]:
    """By module. One that is not installed has no known package, and is never guessed at."""
    return {module: _providers()[module] for module in sorted(modules) if module in _providers()}


def for_the_grader(lesson: Lesson) -> list[str]:
    """Lines for pip."""
    lines = listed(lesson.path.parent)
    named = set(map(_package_in, lines))
    imported = packages_for(of_the_lesson(lesson)).values()
    return lines + [name for name in dict.fromkeys(imported) if name not in named]


@cache
def _providers() -> dict[str, str]:
    return {module: _package_in(names[0]) for module, names in packages_distributions().items()}


def _package_in(line: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", line)[0]).lower()
