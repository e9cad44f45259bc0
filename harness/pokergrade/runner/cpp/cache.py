"""Keeps the compiled driver and precompiled standard headers from one submission to the next."""

import hashlib
import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.runner.cpp.compiler import Toolchain, our_sources
from pokergrade.runner.workspace import scratch_folder, write_files
from pokergrade.sandbox.account import grant_reading, within_reach

STANDARD = "-std=gnu++17"
_OWN_SECONDS = 300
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


def cache_home() -> Path:
    """Where the cache is. It may be deleted at any time between runs."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "pokergrade")


class Cache:
    """What has been built with one compiler and one set of flags."""

    def __init__(self, toolchain: Toolchain, flags: Sequence[str], scratch: Path) -> None:
        self._toolchain, self._flags = toolchain, (STANDARD, *flags)
        self._scratch = scratch
        compiler = toolchain.compiler
        identity = (compiler.command, compiler.flags, os.stat(compiler.command[0]).st_mtime, flags)
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        self.folder = cache_home() / name
        if not (self.folder.is_absolute() and _is_mine(self.folder) and within_reach(self.folder)):
            self.folder = scratch / name
            self.folder.mkdir(exist_ok=True)
            grant_reading(self.folder)

    def driver(self) -> Path:
        """The driver's object file."""
        built = self.folder / f"driver-{_driver_digest().hex()[:16]}.o"
        return self._built(built, "-O1", "-w", "-c", "driver.cpp")

    def headers(self, included: Collection[str]) -> Path | None:
        """A header to pass to `-include`, with its precompiled form beside it."""
        included = {*included, *(["string"] if "iostream" in included else [])}
        names = next((each for each in _HEADER_SETS if included.issuperset(each)), None)
        if names is None:
            return None
        header = self.folder / f"{'-'.join(names)}.h"
        if not header.exists():
            draft = header.with_suffix(f".{os.getpid()}")
            draft.write_text("".join(f"#include <{name}>\n" for name in names))
            os.utime(draft, (1, 1))  # clang refuses a precompiled header whose source is newer.
            grant_reading(draft)
            _put_in_place(draft, header)
        self._built(header.with_suffix(".h.gch"), "-x", "c++-header", header)
        return header

    def _built(self, target: Path, *arguments: str | Path) -> Path:
        """Several workers may build it at once. Each puts a whole file in place."""
        if not target.exists():
            with scratch_folder(self._scratch) as folder:
                write_files(folder, our_sources())
                also = (self.folder,)
                toolchain = replace(
                    self._toolchain, folder=folder, seconds=_OWN_SECONDS, also_read=also
                )
                outcome = toolchain.compile(*self._flags, *arguments, "-o", "built.out")
                if outcome.status != 0:
                    said = outcome.output[-500:]
                    raise GraderError(
                        f"{toolchain.compiler.name} could not build {target.name}: {said}"
                    )
                draft = target.with_suffix(f".{os.getpid()}")
                shutil.move(folder / "built.out", draft)
                _put_in_place(draft, target)
        return target


def _put_in_place(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:
        # Windows will not replace a file that another worker has made and is reading.
        draft.unlink()
        if not target.exists():
            raise


def _is_mine(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    mine = not hasattr(os, "geteuid") or folder.stat().st_uid == os.geteuid()
    return mine and os.access(folder, os.W_OK)
