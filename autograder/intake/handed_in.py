"""Reads every file that one student handed in, those inside their archives too."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from .cells import Cell, FileRecord, Unreadable, read_cells
from .saved_outputs import without_outputs
from .uploads import ZIP_ERRORS, Upload, check_member, files_in, member_name, read_member

MAX_ARCHIVE_DEPTH = 3
MAX_FILES = 5000
MAX_TOTAL_BYTES = 256 << 20
CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints|__pycache__|\.git|\.?venv|site-packages)/"
    r"|-checkpoint\.ipynb$"
    r"|(^|/)(\._[^/]*|\.DS_Store|\.OTTER_LOG|__zip_filename__|Thumbs\.db|desktop\.ini)$",
    re.IGNORECASE,
)
LOOKS_LIKE_WORK = re.compile(r"(?i)\.(ipynb|py|zip)(\.json|\.txt)?$")
SUPPORT_FILE = re.compile(r"(^|[/_ ])(selfcheck( ?\(\d+\)|-[\w-]+)?\.(py|zip)|_selfcheck/.*)$")
_ZIPPED_DOCUMENT = re.compile(r"(?i)\.(docx|xlsx|pptx|od[tsp]|npz|pages)$")


class ReadFile(NamedTuple):
    name: str
    data: bytes
    cells: list[Cell] | None
    problem: str  # why it has no cells


@dataclass
class _Budget:
    files: int = MAX_FILES
    size: int = MAX_TOTAL_BYTES


def read_files(uploads: list[Upload]) -> Iterator[ReadFile | FileRecord]:
    """One at a time. A file that cannot be anybody's work gives only its record."""
    for name, found in _open_all([(upload.name, upload.read) for upload in uploads], _Budget(), 0):
        if isinstance(found, str):
            yield FileRecord(name, "skipped", found)
        elif isinstance(found, Unreadable):
            yield ReadFile(name, b"", None, str(found))
        else:
            try:
                yield ReadFile(name, found, read_cells(name, without_outputs(found)), "")
            except Unreadable as cause:
                yield ReadFile(name, found, None, str(cause))


def _open_all(
    files: list[tuple[str, Callable[[], bytes]]], budget: _Budget, depth: int
) -> Iterator[tuple[str, bytes | str | Unreadable]]:
    """Each file's content, or why it is of no interest or is refused. Archives are opened."""
    for name, read in files:
        if CLUTTER.search(name):
            yield name, "An editor or the operating system made it."
        elif SUPPORT_FILE.search(name):
            yield name, "It is a support file of the handout."
        else:
            try:
                if budget.size < 0:
                    megabytes = MAX_TOTAL_BYTES >> 20
                    raise Unreadable(f"The submission unpacks to more than {megabytes} MB.")
                data = read()
                budget.size -= len(data)
                if data.startswith(b"PK") and not _ZIPPED_DOCUMENT.search(name):
                    yield from _open_all(_members(name, data, budget, depth), budget, depth + 1)
                else:
                    yield name, data
            except Unreadable as cause:
                yield name, cause


def _members(
    name: str, data: bytes, budget: _Budget, depth: int
) -> list[tuple[str, Callable[[], bytes]]]:
    if depth >= MAX_ARCHIVE_DEPTH:
        raise Unreadable(f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep.")
    too_many = Unreadable(f"The archive holds more than {MAX_FILES:,} files.")
    if data.count(b"PK\x01\x02") > 4 * MAX_FILES:  # before its directory is read into memory
        raise too_many
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS:
        raise Unreadable("The archive is damaged or cut short.") from None
    entries = list(files_in(archive).values())
    budget.files -= len(entries)
    if budget.files < 0:
        raise too_many
    if not entries:
        raise Unreadable("The archive is empty.")
    for entry in entries:
        try:
            check_member(entry, limit=float("inf"))
        except Unreadable as cause:
            culprit = member_name(entry)[:100]
            raise Unreadable(f"The archive is refused because of {culprit}. {cause}") from None
    return [
        (f"{name}/{member_name(entry)}", partial(read_member, archive, entry)) for entry in entries
    ]
