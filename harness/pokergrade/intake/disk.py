"""Lists what lies on disk, without following a link or opening anything that could block."""

import os
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pokergrade.intake.limits import Budget
from pokergrade.intake.tree import LINK, SPECIAL, File, Folder, Unreadable, unreadable

# A file may be swapped for a link or a pipe between being listed and being opened.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003


def disk_folder(path: Path, budget: Budget) -> Folder:
    """The names in a folder."""
    files: dict[str, File] = {}
    folders: dict[str, Callable[[], Folder]] = {}
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                budget.entries.spend()
                inner = path / entry.name
                if is_folder(inner):
                    folders[entry.name] = partial(disk_folder, inner, budget)
                else:
                    files[entry.name] = disk_file(inner)
    except OSError as error:
        raise Unreadable(_reason(error)) from error
    return Folder(files, folders)


def is_folder(path: Path) -> bool:
    """Whether this is a folder itself, and not a link to one."""
    try:
        status = path.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and not _is_link(status)


def disk_file(path: Path) -> File:
    """Anything that is not a folder."""
    try:
        status = path.lstat()
    except OSError as error:
        return unreadable(_reason(error))
    if _is_link(status):
        return LINK
    if not stat.S_ISREG(status.st_mode):
        return SPECIAL
    return File(status.st_size, partial(_head, path))


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def _head(path: Path, count: int) -> bytes:
    try:
        with open(
            path, "rb", opener=lambda name, flags: os.open(name, flags | _OPEN_FLAGS)
        ) as file:
            return file.read(count) or b""
    except OSError as error:
        raise Unreadable(_reason(error)) from error


def _reason(error: OSError) -> str:
    return f"could not be read ({(error.strerror or 'unknown cause').lower()})"
