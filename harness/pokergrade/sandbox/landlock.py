"""Landlock: confines a Linux process to some files and folders."""

import ctypes
import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

# These three have the same number on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14

_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _REFER
_WRITE |= _MAKE_FILE | _MAKE_DIR | _REMOVE_FILE | _REMOVE_DIR
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}

_libc = ctypes.CDLL(None, use_errno=True)


def _call(number: int, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = _libc.syscall(ctypes.c_long(number), *words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """The kernel's Landlock version, or 0 when it has none."""
    try:
        return _call(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


@contextmanager
def ruleset(read: Iterable[Path], write: Iterable[Path], listed: Iterable[Path]) -> Iterator[int]:
    """A descriptor of rules that allow these paths alone. A path that is absent is passed over."""
    handled = (1 << _RIGHTS_IN_VERSION.get(version(), 16)) - 1
    rules = _call(_CREATE_RULESET, struct.pack("=Q", handled), 8, 0)
    try:
        for paths, rights in ((read, _READ), (write, _WRITE), (listed, _READ_DIR)):
            for path in paths:
                _allow(rules, path, rights & handled)
        yield rules
    finally:
        os.close(rules)


def allow_reading(rules: int, files: Iterable[Path]) -> None:
    """Add files that only the new process itself can name."""
    for file in files:
        _allow(rules, file, _READ_FILE)


def _allow(rules: int, path: Path, rights: int) -> None:
    try:
        opened = os.open(path, os.O_PATH | os.O_CLOEXEC)
    except (FileNotFoundError, PermissionError):
        return
    try:
        rights = rights if os.path.isdir(opened) else rights & _OF_FILES
        _call(_ADD_RULE, rules, 1, struct.pack("=Qi", rights, opened), 0)
    finally:
        os.close(opened)


def enforce(rules: int) -> None:
    """Confine this process, and all that it starts, for good."""
    _call(_RESTRICT_SELF, rules, 0)
