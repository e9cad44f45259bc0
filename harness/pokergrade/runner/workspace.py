"""The scratch folder in which one submission is run."""

import json
import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from pokergrade.runner.budget import Budget
from pokergrade.sandbox.account import grant_writing

_RETRIES = 50
_LONG_AGO = (1_700_000_000, 1_700_000_000)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\\x00-\x1f]')
_ADDRESS = re.compile(rb"0x[0-9a-fA-F]{6,16}")


class WorkFolder:
    """A copy of the submission, which is put back as it was with as little writing as may be.

    All in it is dated long ago, so a change shows however coarse the clock of the disk is.
    """

    def __init__(self, path: Path, files: Mapping[str, bytes]) -> None:
        self.path, self.files = path, files
        remove_tree(path)
        write_files(path, files)
        self._names = {str(path / name): name for name in files if _can_be_made(name)}
        inner = {str(path / above) for name in self._names.values() for above in Path(name).parents}
        self._folders = sorted({str(path), *inner})
        self._states = {each: _dated(each) for each in (*self._folders, *self._names)}

    def write_listing(self, to: Path) -> None:
        """For a driver, which knows of a change by a path that is not dated as this file is."""
        start = len(str(self.path))
        to.write_bytes(b"".join(os.fsencode(f".{each[start:]}\0") for each in self._states))
        _dated(str(to))

    def restore(self) -> None:
        """Undo whatever a run has done. The folder itself stays, as a driver stands in it."""
        changed = []
        for folder in self._folders:
            if _state(folder) == self._states[folder]:
                continue
            changed.append(folder)
            if os.path.islink(folder) or not os.path.isdir(folder):
                _remove(folder)
                os.mkdir(folder)
            os.chmod(folder, self._states[folder][1])
            for name in os.listdir(folder):
                if (entry := os.path.join(folder, name)) not in self._states:
                    _remove(entry)
        for file, name in self._names.items():
            if _state(file) != self._states[file]:
                changed += [file, os.path.dirname(file)]
                _remove(file)
                with open(file, "xb") as written:
                    written.write(self.files[name])
        if changed:
            self._states |= {each: _dated(each) for each in changed}
            grant_writing([self.path])


def _state(path: str) -> tuple[int, int, int] | None:
    try:
        found = os.lstat(path)
    except OSError:
        return None
    return found.st_ino, found.st_mode, found.st_mtime_ns


def _dated(path: str) -> tuple[int, int, int]:
    os.utime(path, _LONG_AGO)
    found = os.lstat(path)
    return found.st_ino, found.st_mode, found.st_mtime_ns


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        os.chmod(path, 0o700)
        remove_tree(Path(path))
    elif os.path.lexists(path):
        if os.name == "nt":
            os.chmod(path, 0o600)
        _patiently(lambda: os.unlink(path))


class Workspace:
    """`work` holds the student's copy and may be written. `tools` holds ours, and may not."""

    def __init__(self, root: Path, budget: Budget | None = None) -> None:
        self.root = root
        self.budget = budget or Budget()
        self.folder = WorkFolder(root / "work", {})
        self.work = self.folder.path
        self.tools = root / "tools"
        self.exchange_file = root / "exchange"
        self.transcript = root / "transcript"
        self.tools.mkdir()
        self.timed_out = False
        self.filled = False
        """Whether the student's classes have ever written more files than `work` may hold."""
        self._masked = [
            spelt
            for path in (f"{self.work}{os.sep}", str(self.work), str(root))
            for spelt in (os.fsencode(path), json.dumps(path)[1:-1].encode())
        ]

    def note_timeout(self) -> None:
        """Record that something run here was ended by the clock on the wall."""
        self.timed_out = True

    def lay_out(self, files: Mapping[str, bytes]) -> None:
        """Make `work` hold these files and nothing else, whatever an earlier child left there."""
        if files == self.folder.files:
            self.folder.restore()
        else:
            self.folder = WorkFolder(self.work, files)

    def mask(self, text: bytes) -> bytes:
        """Some output or replies, without the paths and addresses that differ from run to run."""
        for path in self._masked:
            text = text.replace(path, b"")
        return _ADDRESS.sub(b"0x...", text)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file under its relative path."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        if not _can_be_made(name):
            continue
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _can_be_made(name: str) -> bool:
    """Windows refuses some names, and one like `C:/x` leads out of the folder."""
    return not (os.name == "nt" and _NOT_ON_WINDOWS.search(name))


def remove_tree(top: Path) -> None:
    """Like `shutil.rmtree`, which fails on closed folders and on thousands of nested ones."""
    _patiently(lambda: _remove_tree(top))


def _patiently(work: Callable[[], None]) -> None:
    """Windows holds on to the files of a process for a moment after it has ended."""
    for _ in range(_RETRIES if os.name == "nt" else 0):
        with suppress(OSError):
            return work()
        time.sleep(0.1)
    return work()


def _remove_tree(top: Path) -> None:
    if not top.is_dir():
        return
    # Each inner folder is moved up to the top before it is emptied, so no path grows long.
    names = (top / f".{os.getpid()}-{number}" for number in count(time.monotonic_ns()))
    folders = [top]
    while folders:
        folder = folders.pop()
        for entry in list(os.scandir(folder)):
            with suppress(FileNotFoundError):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry, 0o700)
                    folders.append(Path(entry).rename(next(names)))
                else:
                    if os.name == "nt":
                        os.chmod(entry, 0o600)
                    os.unlink(entry)
        if folder != top:
            folder.rmdir()
    top.rmdir()
