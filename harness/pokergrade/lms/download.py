"""A class's files, on disk or in one archive, of which nothing is read until it is needed."""

import os
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

from pokergrade.decoding import decode
from pokergrade.errors import UsageError
from pokergrade.intake.archives import open_class_archive
from pokergrade.intake.limits import MAX_FILES, MAX_FOLDER_DEPTH, Budget, OverLimit
from pokergrade.intake.litter import is_built, is_litter
from pokergrade.intake.tree import File, Folder, Parts, Refused, Unreadable, disk_folder
from pokergrade.result import visible
from pokergrade.result.file_fate import FileFate

CURE = "Give a folder or zip that holds one folder, file or zip for each student."
_LITTER = "It is hidden or was left by a tool."
_NOT_ASCII = bytes(range(128, 256))

Fate = Literal["graded", "superseded", "unplaced", "ignored"]


@dataclass(frozen=True)
class Download:
    """One folder of a download."""

    top: Folder
    path: Path | None
    """Where the folder is, unless it is in an archive."""
    at: Parts = ()
    """The folders that enclose it."""

    @property
    def names(self) -> list[str]:
        """Those of its files and folders, in order."""
        return sorted({*self.top.files, *self.top.folders})

    def inside(self, name: str) -> "Download":
        """One of its folders. That is empty if it cannot be listed."""
        path, at = self.path and self.path / name, (*self.at, name)
        try:
            return Download(_on_disk(path) if path else self.top.folders[name](), path, at)
        except Unreadable:
            return Download(Folder(), path, at)

    def without(self, names: Collection[str]) -> "Download":
        """The same folder, less some of what it holds."""
        files = {name: each for name, each in self.top.files.items() if name not in names}
        folders = {name: each for name, each in self.top.folders.items() if name not in names}
        return replace(self, top=Folder(files, folders))

    def text(self, name: str, most: int) -> str:
        """The start of one of the LMS's own files, or nothing if it cannot be read."""
        try:
            file = self.top.files[name]
            start = file.head(min(most, file.size + 1))
        except (KeyError, Unreadable, Refused):
            return ""
        # A cut in the middle of a character would make the whole look like another encoding.
        return decode(start.rstrip(_NOT_ASCII) if file.size > most else start) or ""

    def fates(self, name: str, fate: Fate, student: str = "", why: str = "") -> list[FileFate]:
        """One for each file at or below a name. A folder of litter below it counts as one."""
        paths: list[Parts] = [(name,)] if name in self.top.files else []
        if name in self.top.folders:
            below = list(islice(_walk(self.top.folders[name], (name,)), MAX_FILES + 1))
            paths += below if 0 < len(below) <= MAX_FILES else [(name, "")]
        return [
            FileFate(path=path, fate="ignored", student=student, why=_LITTER)
            if parts[1:] and (any(map(is_litter, parts)) or is_built(parts[-1]))
            else FileFate(path=path, fate=fate, student=student, why=why)
            for parts in paths
            for path in [nfc("/".join((*self.at, *parts)))]
        ]


def open_download(source: Path) -> Download:
    """A folder, or a zip or tar archive."""
    try:
        if source.is_file():
            return Download(open_class_archive(source), None)
        os.scandir(source).close()
        return Download(_on_disk(source.absolute()), source.absolute())
    except FileNotFoundError:
        cause = "does not exist"
    except OSError as error:
        cause = f"could not be read ({error.strerror})"
    except Unreadable as error:
        reason = getattr(error.__cause__, "strerror", None)
        cause = (
            f"could not be read ({reason})"
            if reason
            else "is not a folder, nor a whole zip or tar archive. If it is a download, fetch it "
            "again or unpack it"
        )
    raise UsageError(f"`{visible(str(source))}` {cause}. {CURE}")


def nfc(name: str) -> str:
    """A name with each accent joined to its letter, as macOS stores them apart."""
    return unicodedata.normalize("NFC", name)


def metered(folder: Folder, budget: Budget) -> Folder:
    """The folder, with all that is listed or read in it charged to one student."""
    budget.entries.spend(len(folder.files) + len(folder.folders))
    reading = Budget().unpacked

    def head(file: File, count: int) -> bytes:
        reading.spend(min(count, file.size))
        return file.head(count)

    def wrapped(folder: Folder) -> Folder:
        return Folder(
            {name: replace(f, head=partial(head, f)) for name, f in folder.files.items()},
            {name: partial(listed, inner) for name, inner in folder.folders.items()},
        )

    def listed(listing: Callable[[], Folder]) -> Folder:
        inner = listing()
        budget.entries.spend(len(inner.files) + len(inner.folders))
        return wrapped(inner)

    return wrapped(folder)


def _on_disk(path: Path) -> Folder:
    """The top has no limit, and each listing of a folder in it has a budget of its own."""
    unlimited = Budget()
    unlimited.entries.left = sys.maxsize
    top = disk_folder(path, unlimited)
    return Folder(top.files, {name: partial(_with_own_budget, path / name) for name in top.folders})


def _with_own_budget(path: Path) -> Folder:
    return disk_folder(path, Budget())


def _walk(listing: Callable[[], Folder], at: Parts) -> Iterator[Parts]:
    try:
        folder = listing()
    except (Unreadable, OverLimit):
        yield (*at, "")
        return
    yield from ((*at, name) for name in sorted(folder.files))
    for name in sorted(folder.folders):
        if is_litter(name) or len(at) > MAX_FOLDER_DEPTH:
            yield (*at, name, "")
        else:
            yield from _walk(folder.folders[name], (*at, name))
