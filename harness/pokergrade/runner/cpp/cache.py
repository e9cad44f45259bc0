"""Keeps the compiled driver and precompiled standard headers from one submission to the next."""

import hashlib
import os
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.locks import Busy, locked
from pokergrade.runner.cpp.compiler import Toolchain, ToolRun, our_sources
from pokergrade.runner.object_files import cache_folder
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.account import grant_reading, within_reach

STANDARD = "-std=gnu++17"
_OWN_SECONDS = 300
_WAIT_SECONDS = 10
_SEALED_BYTES = 1 << 16
# A file gets only headers that it includes anyway, so none can clash with a name of its own, or
# hide a missing `#include`. The first set that fits is used.
_HEADER_SETS = (
    ("string", "random"),
    ("string", "iostream", "algorithm"),
    ("string", "vector", "algorithm"),
    ("string", "iostream"),
    ("string", "sstream"),
    ("string",),
)


@cache
def _driver_digest() -> bytes:
    return hashlib.sha256(b"".join(our_sources().values())).digest()


class Cache:
    """What has been built with one compiler and one set of flags."""

    def __init__(self, toolchain: Toolchain, flags: Sequence[str], scratch: Path) -> None:
        self._toolchain, self._flags = toolchain, (STANDARD, *flags)
        self._scratch = scratch
        compiler = toolchain.compiler
        identity = (compiler.command, compiler.flags, os.stat(compiler.command[0]).st_mtime, flags)
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        spare, home = scratch / name, cache_folder("pokergrade") / name
        spare.mkdir(exist_ok=True)
        grant_reading(spare)
        usable = home.is_absolute() and _is_mine(home) and within_reach(home)
        self.folders = (home, spare) if usable else (spare,)
        """Where things are kept. The last serves when the first cannot be written."""
        self.identity = (name, compiler.name, _driver_digest())
        """Of all that a compile depends on, but for the student's files and their repairs."""
        self._precompiles = True

    def driver(self) -> Path:
        """The driver's object file."""
        name = f"driver-{_driver_digest().hex()[:16]}.o"
        return self._kept(
            lambda folder: self._built(folder / name, "-O1", "-w", "-c", "driver.cpp")
        )

    def headers(self, included: Collection[str]) -> Path | None:
        """A header to pass to `-include`, with its precompiled form beside it, if it can be had."""
        included = {*included, *(["string"] if "iostream" in included else [])}
        names = next((each for each in _HEADER_SETS if included.issuperset(each)), None)
        if names and self._precompiles:
            try:
                return self._kept(partial(self._header, names))
            except GraderError:
                self._precompiles = False
        return None

    def _kept(self, make: Callable[[Path], Path]) -> Path:
        for folder in self.folders:
            try:
                return make(folder)
            except OSError as error:
                said = str(error)
        raise self._toolchain.fault(ToolRun(1, said))

    def _header(self, names: Sequence[str], folder: Path) -> Path:
        header = folder / f"{'-'.join(names)}.h"
        if not _is_whole(header):
            with _drafting(header) as draft:
                draft.write_text("".join(f"#include <{name}>\n" for name in names))
        self._built(header.with_suffix(".h.gch"), "-x", "c++-header", header)
        return header

    def _built(self, target: Path, *arguments: str | Path) -> Path:
        """One worker builds it while the others wait. Without a lock, each puts it in place."""
        if not _is_whole(target):
            with ExitStack() as stack:
                with suppress(Busy, sqlite3.Error):
                    stack.enter_context(locked(target.with_suffix(".lock"), _WAIT_SECONDS))
                if not _is_whole(target):
                    self._build(target, arguments)
        return target

    def _build(self, target: Path, arguments: Sequence[str | Path]) -> None:
        with scratch_folder(self._scratch) as folder:
            write_files(folder, our_sources())
            toolchain = replace(
                self._toolchain, folder=folder, seconds=_OWN_SECONDS, also_read=self.folders
            )
            outcome = toolchain.compile(*self._flags, *arguments, "-o", "built.out")
            if outcome.status != 0:
                raise toolchain.fault(outcome)
            with _drafting(target) as draft:
                shutil.move(folder / "built.out", draft)


def _seal(path: Path) -> int:
    """The date that a file is given, which follows from its size and what its ends hold.

    Damage changes one or the other. A header that is made again has the same date, as clang needs.
    """
    with path.open("rb") as file:
        start = file.read(_SEALED_BYTES)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _SEALED_BYTES, 0))
        return 10**9 + 2 * (zlib.crc32(start + file.read(), size) % 10**8)


def _is_whole(path: Path) -> bool:
    try:
        return path.stat().st_mtime == _seal(path)
    except OSError:
        return False


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """A file to write, which is then sealed and put in place."""
    draft = target.with_name(f"{target.name}.{os.getpid()}")
    try:
        yield draft
        os.utime(draft, (_seal(draft),) * 2)
        grant_reading(draft)
        try:
            draft.replace(target)
        except PermissionError:
            # Windows will not replace a file that another worker has made and is reading.
            if not _is_whole(target):
                raise
    finally:
        draft.unlink(missing_ok=True)


def _is_mine(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    mine = not hasattr(os, "geteuid") or folder.stat().st_uid == os.geteuid()
    return mine and os.access(folder, os.W_OK)
