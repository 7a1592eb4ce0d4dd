"""Lists and reads the files of a folder or a zip, within limits. Nothing is unpacked or changed."""

import os
import stat
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from ..errors import UserError
from .cells import Unreadable

MAX_FILE_BYTES = 64 << 20
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    NotImplementedError,
    OSError,
    ValueError,
)


@dataclass(frozen=True, order=True)
class Upload:
    name: str  # its path inside the download, with forward slashes
    path: Path
    member: int | None = None  # its position, when `path` is a zip

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        if self.member is not None:
            archive = _open_zip(self.path, os.getpid(), self.path.stat().st_mtime_ns)
            return read_member(archive, archive.infolist()[self.member], limit)
        try:
            status = self.path.lstat()
            _check(status.st_mode, status.st_size, limit)
            return self.path.read_bytes()
        except OSError as error:
            raise Unreadable(f"The file cannot be opened ({error.strerror}).") from None


def list_uploads(path: Path) -> list[Upload]:
    path = path.resolve()
    if path.is_dir():
        return sorted(_walk(path))
    if path.suffix.lower() != ".zip":
        return [Upload(_printable(path.name), path)]
    try:
        with zipfile.ZipFile(path) as archive:
            if "__zip_filename__" in archive.namelist():  # one student's export from otter
                return [Upload(_printable(path.name), path)]
            return sorted(
                Upload(member_name(entry), path, i) for i, entry in files_in(archive).items()
            )
    except ZIP_ERRORS as error:
        raise UserError(f"{path} is not a whole zip file ({error}). Download it again.") from None


def files_in(archive: zipfile.ZipFile) -> dict[int, zipfile.ZipInfo]:
    return {
        i: entry
        for i, entry in enumerate(archive.infolist())
        if member_name(entry)[-1:] not in ("", "/")
    }


def member_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # some archivers write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def check_member(entry: zipfile.ZipInfo, limit: float) -> None:
    name = PurePosixPath(member_name(entry))
    if name.is_absolute() or ".." in name.parts or name.as_posix()[1:3] == ":/":
        raise Unreadable("Its path leads out of its archive.")
    mode = stat.S_IFLNK if stat.S_ISLNK(entry.external_attr >> 16) else stat.S_IFREG
    _check(mode, entry.file_size, limit)


def read_member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, limit: int = MAX_FILE_BYTES
) -> bytes:
    check_member(entry, limit)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods' output has no bound.
        raise Unreadable("It is packed by an unusual method. Make an ordinary zip.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except ZIP_ERRORS:
        problem = "It cannot be unpacked: the archive is damaged or has a password."
        raise Unreadable(problem) from None


def _check(mode: int, size: int, limit: float) -> None:
    if stat.S_ISLNK(mode):
        raise Unreadable("It is a symbolic link.")
    if not stat.S_ISREG(mode):
        raise Unreadable("It is not an ordinary file.")
    if size > limit:
        advice = "Clear its outputs, and save it again."
        raise Unreadable(f"The file is larger than {limit / 2**20:.0f} MB. {advice}")


def _walk(root: Path) -> list[Upload]:
    found = []
    for folder, folders, files in os.walk(root):
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        for path in (Path(folder, name) for name in files + links):
            found.append(Upload(_printable(path.relative_to(root).as_posix()), path))
    return found


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


@lru_cache(maxsize=2)
def _open_zip(path: Path, pid: int, version: int) -> zipfile.ZipFile:
    """Once in each process: forked workers must not share a file position."""
    return zipfile.ZipFile(path)
