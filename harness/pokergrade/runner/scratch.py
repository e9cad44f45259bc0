"""Temporary folders that go away, even those of a run that was killed."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.locks import Busy, locked
from pokergrade.runner.workspace import remove_tree
from pokergrade.sandbox.account import grant_passage

_PREFIX, _LOCK, _IN_USE = "pokergrade-", "lock", "in-use"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder that goes away, whatever is done to it. `parent` is another scratch folder."""
    with ExitStack() as stack:
        try:
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
            stack.callback(remove_tree, folder)
            grant_passage(folder)
            if parent is None:
                _remove_abandoned(folder.parent)
                folder = stack.enter_context(_held(folder))
        except OSError as error:
            raise UsageError(
                f"A temporary folder cannot be made: {error}. Free some space, or set TMPDIR to a "
                "folder that you can write, and try again."
            ) from None
        yield folder


@contextmanager
def _held(top: Path) -> Iterator[Path]:
    """An inner folder that exists only while the lock is held, unless its run is killed."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(top / _LOCK))
            inner = top / _IN_USE
        except sqlite3.Error:
            inner = top / "unlocked"
        inner.mkdir()
        stack.callback(remove_tree, inner)
        grant_passage(inner)
        yield inner


@cache
def _remove_abandoned(temporary: Path) -> None:
    """Only this user's own are touched, and no link is followed."""
    for inner in list(temporary.glob(f"{_PREFIX}*/{_IN_USE}")):
        with suppress(Busy, OSError, sqlite3.Error):
            top = inner.parent
            is_mine = not hasattr(os, "geteuid") or top.lstat().st_uid == os.geteuid()
            if is_mine and not (top.is_symlink() or inner.is_symlink()):
                with locked(top / _LOCK):
                    if not inner.exists():  # Its run has just ended, and is tidying up.
                        continue
                    remove_tree(inner)
                remove_tree(top)
