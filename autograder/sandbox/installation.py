"""Where this Python and its packages are."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

# Of a prefix that holds more than Python, packages install into these and into share/.
_PARTS = ("bin", "include", "lib", "lib64")


def package_folders() -> list[str]:
    """Not all of sys.path: an editable install puts the repository there, solutions included."""
    folders = dict.fromkeys(os.path.abspath(entry) for entry in sys.path if os.path.isdir(entry))
    return [
        folder
        for folder in folders
        if folder.endswith("-packages") or any(Path(folder).glob("*.dist-info"))
    ]


def paths(secrets: Sequence[str]) -> list[str]:
    """The whole installation, less any folder in it that holds other things as well."""
    found = [sysconfig.get_path("stdlib")]
    for folder in package_folders():
        found += [folder, *_link_targets(Path(folder))]
    for prefix in {Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()}:
        systems_own = prefix in map(Path, ("/", "/usr", "/usr/local"))
        holds_more = (prefix / ".git").exists() or any(prefix in Path(s).parents for s in secrets)
        found += _parts_of(prefix) if systems_own or holds_more else [str(prefix)]
    return found


def _parts_of(prefix: Path) -> list[str]:
    """nbgrader's exchange, with a class's work in it, is in /usr/local/share by default."""
    shared = [path for path in prefix.glob("share/*") if path.name != "nbgrader"]
    return [str(path) for path in (*shared, *(prefix / part for part in _PARTS))]


def _link_targets(folder: Path) -> Iterator[str]:
    """Installers may link to a store of their own: whole packages, or each of their files."""
    for entry in folder.iterdir():
        if entry.is_symlink():
            yield str(folder / entry.readlink())
        elif entry.suffix == ".dist-info" and (entry / "METADATA").is_symlink():
            yield str((entry / (entry / "METADATA").readlink()).parent.parent)
