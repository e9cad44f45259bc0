"""Files and folders that look alike whether they lie on disk or in an archive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from pokergrade.intake.limits import MB

Parts = tuple[str, ...]
"""A relative path, one name at a time."""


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
