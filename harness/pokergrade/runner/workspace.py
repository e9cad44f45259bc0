"""The scratch folder in which one submission is run."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from pokergrade.sandbox.account import grant_passage

_RETRIES = 50
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\\x00-\x1f]')
_ADDRESS = re.compile(rb"0x[0-9a-fA-F]{6,16}")


class Workspace:
    """`work` holds the student's copy and may be written. `tools` holds ours, and may not."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.work = root / "work"
        self.tools = root / "tools"
        self.exchange_file = root / "exchange"
        self.transcript = root / "transcript"
        self.tools.mkdir()
        self.timed_out = False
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
        remove_tree(self.work)
        write_files(self.work, files)

    def mask(self, text: bytes) -> bytes:
        """Some output or replies, without the paths and addresses that differ from run to run."""
        for path in self._masked:
            text = text.replace(path, b"")
        return _ADDRESS.sub(b"0x...", text)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A temporary folder that goes away, whatever is done to it."""
    folder = Path(tempfile.mkdtemp(prefix="pokergrade-", dir=parent)).resolve()
    try:
        grant_passage(folder)
        yield folder
    finally:
        remove_tree(folder)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file under its relative path."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        if os.name == "nt" and _NOT_ON_WINDOWS.search(name):
            continue  # Such a name cannot be made there, or like `C:/x` leads out of the folder.
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def remove_tree(top: Path) -> None:
    """Like `shutil.rmtree`, which fails on closed folders and on thousands of nested ones."""
    # Windows holds on to the files of a process for a moment after it has ended.
    for _ in range(_RETRIES if os.name == "nt" else 0):
        with suppress(OSError):
            return _remove_tree(top)
        time.sleep(0.1)
    return _remove_tree(top)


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
