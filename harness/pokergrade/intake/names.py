"""Makes names safe to write below a scratch folder and to show in a report."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from pokergrade.intake.formats import split_ending
from pokergrade.intake.limits import MAX_NAME_BYTES, MAX_PATH_BYTES
from pokergrade.intake.tree import Parts
from pokergrade.result import visible

_FORBIDDEN = re.compile(r'[/\\<>:"|?*\t\n]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|\Z)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """One file's or folder's name, changed only where a file system would refuse it."""
    name = "".join(char if visible(char) == char else "_" for char in _clipped(name))
    name = unicodedata.normalize("NFC", _FORBIDDEN.sub("_", name)).rstrip(". ")
    if os.name == "nt" and _WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    if len(name.encode()) > MAX_NAME_BYTES:
        stem, ending = split_ending(name)
        ending = ending if len(ending) <= 20 else ""
        stem = stem.encode()[: MAX_NAME_BYTES - len(ending.encode())].decode(errors="ignore")
        name = (stem + ending).rstrip(". ")
    return name or "_"


def _clipped(name: str) -> str:
    """Drop the middle of an enormous name, before any work is spent on it."""
    return name if len(name) <= 2 * MAX_NAME_BYTES else name[:MAX_NAME_BYTES] + name[-20:]


def folded(name: str) -> str:
    """Equal for two names that a case-insensitive file system may take for one."""
    return unicodedata.normalize("NFD", name.upper().casefold())


def variations(stem: str, ending: str = "") -> Iterator[str]:
    """`card.py`, then `card (2).py`, `card (3).py` and so on."""
    yield stem + ending
    for number in count(2):
        yield f"{stem} ({number}){ending}"


class FreePaths:
    """Gives out paths that can all be written below one folder. The first to ask keeps its name."""

    def __init__(self) -> None:
        self._paths: set[str] = set()
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def place(self, parts: Parts) -> str:
        """A free path for the file with these safe names."""
        if len("/".join(parts).encode()) > MAX_PATH_BYTES:
            parts = (parts[0], parts[-1])
        folder = ""
        for part in parts[:-1]:
            folder = next(p for p in variations(folder + part) if folded(p) not in self._files)
            self._folders.add(folded(folder))
            folder += "/"
        stem, ending = split_ending(parts[-1])
        # `Card.py` may stay beside `card.py`: renaming either could break an import.
        path = next(
            path
            for path in variations(folder + stem, ending)
            if path not in self._paths and folded(path) not in self._folders
        )
        self._paths.add(path)
        self._files.add(folded(path))
        return path
