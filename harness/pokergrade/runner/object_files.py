"""Keeps what the compiler made of one submission, so that an unchanged file is compiled once.

A student's object files serve no other submission: `grade` holds them in memory for one student,
and `check` also keeps them on disk for the one folder that it was given.
"""

import hashlib
import marshal
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_MOST_BYTES = 32 << 20
_MOST_PROJECTS = 8


class ObjectFile(NamedTuple):
    """What came of a compile that succeeded."""

    warnings: str
    content: bytes


class ObjectFiles:
    """The key of each is a digest of all that it was made from."""

    def __init__(self, earlier: Mapping[str, ObjectFile] | None = None) -> None:
        self._earlier = earlier or {}
        self.used: dict[str, ObjectFile] = {}

    def get(self, key: str) -> ObjectFile | None:
        """One that was made before."""
        if key in self._earlier:
            self.used[key] = self._earlier[key]
        return self.used.get(key)

    def keep(self, key: str, warnings: str, file: Path) -> None:
        """Keep a new one, if there is room."""
        held = sum(len(each.content) for each in self.used.values())
        if held + file.stat().st_size <= _MOST_BYTES:
            self.used[key] = ObjectFile(warnings, file.read_bytes())


def cache_folder(name: str) -> Path:
    """A folder among the user's caches. It may be deleted at any time between runs."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), name)


@contextmanager
def kept_for(project: Path) -> Iterator[ObjectFiles]:
    """Those that the last check of this path used. What this one uses then takes their place.

    They lie outside the project, so that nobody can hand in object files of their own making, and
    outside the shared cache, which the compiler may read.
    """
    name = hashlib.sha256(os.fsencode(os.path.realpath(project))).hexdigest()[:16]
    file = cache_folder("pokergrade-projects") / name
    objects = ObjectFiles(_read(file) if file.is_absolute() else {})
    yield objects
    if objects.used and file.is_absolute():
        with suppress(OSError):
            _write(file, objects.used)


def _read(file: Path) -> dict[str, ObjectFile]:
    """Nothing, if the file is absent or fails zlib's checksum."""
    try:
        stored = marshal.loads(zlib.decompress(file.read_bytes()))
    except (OSError, zlib.error, ValueError):
        return {}
    return {key: ObjectFile(*each) for key, each in stored.items()}


def _write(file: Path, objects: Mapping[str, ObjectFile]) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.write_bytes(zlib.compress(marshal.dumps({k: tuple(v) for k, v in objects.items()}), 1))
    for old in sorted(file.parent.iterdir(), key=os.path.getmtime)[:-_MOST_PROJECTS]:
        old.unlink()
