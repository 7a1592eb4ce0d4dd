"""The files that go out beside the notebook: data, helper modules, and images that cells load."""

import ast
from collections.abc import Iterable
from pathlib import Path

from ..errors import AuthorError, UserError
from .images import is_image
from .lesson import Lesson
from .syntax import parse, read_source

SECRET = (
    *("lesson.py", "lesson.ipynb", "solution.ipynb", "assignment.toml"),
    *("checks.py", "mistakes.py", "alternatives.py", "rules.py"),
)


def files_of(lesson: Lesson, listed: Iterable[str]) -> dict[str, Path]:
    """Files and folders, by their path beside the notebook. Only what students see can name one."""
    folder = lesson.path.parent
    found = {"data": folder / "data"} if (folder / "data").is_dir() else {}
    for pattern in listed:
        paths = (
            sorted(folder.glob(pattern)) if ".." not in pattern and pattern[:1] not in "/" else []
        )
        if not paths:
            raise UserError(
                f"{folder / 'assignment.toml'}: files has {pattern!r}, which is not there."
            )
        found |= {path.relative_to(folder).as_posix(): path for path in paths}
    trees = [ast.parse(cell.student) for cell in lesson.cells if cell.kind == "code"]
    texts = (
        node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    )
    for name in (text.removeprefix("./") for text in texts if isinstance(text, str)):
        if (
            len(name) < 200
            and is_image(name)
            and ".." not in name
            and not name.startswith("/")
            and (folder / name).is_file()
        ):
            found[name] = folder / name
    found |= local_modules(folder, trees)
    if secrets := sorted(found.keys() & SECRET):
        raise AuthorError(
            lesson.path,
            1,
            f"this would hand out {secrets[0]}. Keep helpers in a module of their own",
        )
    return found


def code_in(folder: Path, files: dict[str, Path]) -> dict[str, str]:
    paths = (source for path in files.values() for source in sources_in(path))
    return {path.relative_to(folder).as_posix(): read_source(path) for path in paths}


def local_modules(folder: Path, trees: list[ast.Module]) -> dict[str, Path]:
    """Those in the folder that this code imports, directly or not."""
    found: dict[str, Path] = {}
    waiting = set().union(*map(imported_by, trees))
    while waiting:
        module = waiting.pop()
        for path in (folder / f"{module}.py", folder / module):
            if path.name not in found and (sources := sources_in(path)):
                found[path.name] = path
                waiting |= imported_by_files(sources)
    return dict(sorted(found.items()))


def sources_in(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(path.rglob("*.py"))
    return [path] if path.suffix == ".py" and path.is_file() else []


def imported_by_files(paths: Iterable[Path]) -> set[str]:
    return set().union(*(imported_by(parse(read_source(path), path)) for path in paths))


def imported_by(tree: ast.AST) -> set[str]:
    """Top-level packages."""
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}
