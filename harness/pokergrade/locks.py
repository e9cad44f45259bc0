"""A lock between processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


class Busy(Exception):
    """Another process holds the lock."""


@contextmanager
def locked(file: Path, seconds: float = 0) -> Iterator[None]:
    """Hold the lock on an empty file, after waiting so long for it at most.

    SQLite's lock works on every system, ends with its process, and is not inherited. A file that
    cannot be locked at all raises `sqlite3.Error`.
    """
    with closing(sqlite3.connect(file, timeout=seconds)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if "locked" in str(error):
                raise Busy from None
            raise
        yield
