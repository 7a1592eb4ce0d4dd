"""Keeps a process from files by giving it a root in which nothing else exists.

It needs a mount namespace: root's own, or one inside a user namespace.
"""

import os
import re
import shutil
import struct
from contextlib import suppress
from pathlib import Path

from . import libc, workspace

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 0x1, 0x20, 0x1000, 0x4000, 0x40000
_LOCKED_FLAGS = os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC  # a remount has to repeat them
_CAPABILITIES_VERSION = 0x20080522
_PASSABLE = 0o111  # a folder that can be walked through, but neither listed nor added to


def is_possible() -> bool:
    return True  # only trying can tell


def of_server(readable: list[str], writable: str) -> None:
    os.chmod(writable, _PASSABLE)  # so that no child finds another's scratch folder
    _leave_the_hosts_mounts()
    root = workspace.mount_point(os.path.dirname(writable))
    os.mkdir(root, 0o700)
    libc.call("mount", "tmpfs", root, "tmpfs", 0, f"mode={_PASSABLE:o}")
    libc.call("mount", None, root, None, _PRIVATE, None)
    paths = [*readable, os.devnull, writable]
    # All that is made comes before all that is mounted, so nothing is ever made in a real folder.
    for path in paths:
        _repeat_links(root, Path(path))
    shown = _outermost({os.path.realpath(path) for path in paths})
    for path in shown:
        _make_stand_in(root, path)
    blank = os.path.join(root, ".blank")
    os.mkdir(blank, 0o555)
    for path in shown:
        if os.path.isdir(path) and path != os.path.realpath(writable):
            _mount_read_only(path, root + path, blank)
        elif not os.path.isfile(path):
            libc.call("mount", path, root + path, None, _BIND, None)
    os.chroot(root)
    os.chdir(writable)


def of_keeper(readable: list[str], scratch: str) -> None:
    """Without its capabilities, even root is held to the modes of the new root's folders."""
    libc.call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))


def _leave_the_hosts_mounts() -> None:
    user, group = os.geteuid(), os.getegid()
    try:
        libc.call("unshare", _NEW_MOUNTS)
    except PermissionError:
        libc.call("unshare", _NEW_USERS | _NEW_MOUNTS)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with suppress(OSError):  # gVisor and a chroot refuse, and the new root is made private anyway
        libc.call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)


def _repeat_links(root: str, path: Path) -> None:
    """So that a path works as it is spelt, such as /lib for /usr/lib."""
    for step in (*path.parents, path):
        link = os.path.join(os.path.realpath(step.parent), step.name)
        if os.path.islink(link) and not os.path.lexists(root + link):
            _make_folders(root + os.path.dirname(link))
            os.symlink(os.path.realpath(link), root + link)


def _outermost(paths: set[str]) -> list[str]:
    return sorted(path for path in paths if paths.isdisjoint(map(str, Path(path).parents)))


def _make_stand_in(root: str, path: str) -> None:
    """A copy of an ordinary file, or else something to mount over."""
    _make_folders(root + (path if os.path.isdir(path) else os.path.dirname(path)))
    if os.path.isfile(path):
        shutil.copyfile(path, root + path)
        os.chmod(root + path, 0o444)
    elif not os.path.isdir(path):
        Path(root + path).touch()


def _make_folders(path: str) -> None:
    for folder in (*reversed(Path(path).parents), Path(path)):
        if not folder.is_dir():
            folder.mkdir(_PASSABLE)


def _mount_read_only(folder: str, target: str, blank: str) -> None:
    try:
        libc.call("mount", folder, target, None, _BIND | _RECURSIVE, None)
    except OSError:  # older gVisor has no such bind, but an overlay with no top layer is read-only
        libc.call("mount", "overlay", target, "overlay", _READ_ONLY, f"lowerdir={folder}:{blank}")
        return
    for point in _mount_points_in(target):
        flags = os.statvfs(point).f_flag & _LOCKED_FLAGS
        libc.call("mount", None, point, None, _REMOUNT | _BIND | _READ_ONLY | flags, None)


def _mount_points_in(folder: str) -> set[str]:
    listed = (line.split(b" ")[1] for line in Path("/proc/self/mounts").read_bytes().splitlines())
    points = (re.sub(rb"\\([0-7]{3})", lambda m: bytes([int(m[1], 8)]), each) for each in listed)
    return {folder} | {p for p in map(os.fsdecode, points) if p.startswith(f"{folder}/")}
