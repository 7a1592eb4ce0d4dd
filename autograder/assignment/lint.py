"""Slips that leave an assignment working for its author, but leaking or broken for students."""

import ast

from ..errors import AuthorError
from . import requirements
from .answers import unknown_exercise
from .checks_file import is_in
from .handed_out import SECRET
from .lesson import Lesson
from .syntax import is_marker, names_used, parse, read_source

_INSTEAD = {
    "pytest": " Use f.raises(...), f.expect(...) and f.within(...).",
    "lesson": " Students get the public checks, so they cannot use the lesson's code.",
}


def lint_checks(lesson: Lesson) -> None:
    for path in map(lesson.path.with_name, ("checks.py", "rules.py")):
        if not path.exists():
            continue
        for node in ast.walk(parse(read_source(path), path)):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                if isinstance(node, ast.Import):
                    modules = [alias.name for alias in node.names]
                else:
                    modules = [node.module or ""]
                for module in (
                    m for each in modules if not _is_there(lesson, m := each.partition(".")[0])
                ):
                    problem = (
                        f"students and Gradescope have no {module}: "
                        "import it in the lesson, or list it in requirements.txt."
                    )
                    raise AuthorError(path, node.lineno, problem + _INSTEAD.get(module, ""))
                imports_us = any(module.startswith("autograder") for module in modules)
                if isinstance(node, ast.Import) and imports_us:
                    raise AuthorError(path, node.lineno, "write: from autograder import ...")
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
                problem = f"{node.value.attr} does nothing without () after it"
                raise AuthorError(path, node.lineno, problem)


def _is_there(lesson: Lesson, module: str) -> bool:
    folder = lesson.path.parent
    return (
        module in requirements.ON_EVERY_MACHINE
        or (is_in(folder, module) and f"{module}.py" not in SECRET)
        or module in requirements.of_the_lesson(lesson)
        or module in requirements.listed_modules(folder)
    )


def lint_lesson(lesson: Lesson) -> None:
    trees = [(cell, ast.parse(cell.solution)) for cell in lesson.cells if cell.kind == "code"]
    used = {name for _, tree in trees for name in names_used(tree)}
    for cell, tree in trees:
        for node in tree.body if cell.role in ("given", "demo") else ():
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name not in used:
                problem = (
                    f"students would get {node.name} whole, and no cell uses it. "
                    "Is @exercise missing?"
                )
                raise AuthorError(lesson.path, cell.line + node.lineno - 1, problem)
        for call in ast.walk(tree):
            if not (isinstance(call, ast.Call) and is_marker(call, "ready")):
                continue
            for argument in call.args:
                if isinstance(argument, ast.Constant) and argument.value not in lesson.exercises:
                    problem = unknown_exercise(lesson, str(argument.value))
                    raise AuthorError(lesson.path, cell.line + call.lineno - 1, problem)
