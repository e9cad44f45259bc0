"""Files and folders that look alike whether they lie on disk or in an archive.

On disk, no link is followed and nothing is opened that could block.
"""

import os
import stat
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NoReturn

from pokergrade.intake.limits import MB, Budget

Parts = tuple[str, ...]
"""A relative path, one name at a time."""

# A file may be swapped for a link or a pipe between being listed and being opened.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003


class Unreadable(Exception):
    """One file or folder cannot be used. The message follows its name: "is a link"."""


class Refused(Exception):
    """A whole archive is not to be trusted. The message says what it holds."""


@dataclass(frozen=True)
class File:
    """A file that has not been read yet."""

    size: int
    head: Callable[[int], bytes]
    """Reads at most so many bytes from the start, or raises `Unreadable`."""
    modified: float = 0
    """Seconds since 1970, as an archive records it."""

    def read(self, limit: int) -> bytes:
        """The whole file, unless it is larger than the limit."""
        if self.size > limit or len(content := self.head(self.size + 1)) > limit:
            raise Unreadable(f"is larger than the limit of {limit / MB:g} MB")
        return content


@dataclass(frozen=True)
class Folder:
    """One level of names. A folder inside it is listed on demand, so litter costs nothing."""

    files: Mapping[str, File] = field(default_factory=dict)
    folders: Mapping[str, Callable[[], "Folder"]] = field(default_factory=dict)


def unreadable(reason: str, error: type[Exception] = Unreadable) -> File:
    """A stand-in for something that must not be opened."""

    def refuse(_count: int) -> NoReturn:
        raise error(reason)

    return File(0, refuse)


LINK = unreadable("is a link, and links are not followed")
SPECIAL = unreadable("is a pipe, a socket or a device, not an ordinary file")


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
