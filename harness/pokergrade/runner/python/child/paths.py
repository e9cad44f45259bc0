"""Finds a file that was handed in by the path that it had on the student's own computer."""

import builtins
import io
import os
from typing import Any

_HOMES = ("/content/", "/Users/")
_listdir = os.listdir


def _within(parts: list[str]) -> str | None:
    """The path in the working folder that has these parts, in any letter case."""
    path = os.curdir
    for part in parts:
        try:
            names = [name for name in _listdir(path) if name.lower() == part.lower()]
        except OSError:
            return None
        if not names and part != os.pardir:
            return None
        path = os.path.join(path, min(names, default=part))
    return path


def _meant(given: str, *, folder: bool) -> str | None:
    """A folder of the student's own computer is taken to be the working folder."""
    path = given.removeprefix(os.getcwd() + os.sep).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", os.curdir)]
    if path[1:3] == ":/" or path.startswith(_HOMES):
        endings = (_within(parts[at:]) for at in range(len(parts)))
        return next(filter(None, endings), os.curdir if folder else parts[-1])
    return None if path.startswith("/") or not parts else _within(parts)


class _Forgiving:
    """Tries again when a path is not found. A function kept in a class would become a method."""

    def __init__(self, function: Any, *, folder: bool = False) -> None:
        self._function, self._folder = function, folder

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        try:
            return self._function(*arguments, **named)
        except FileNotFoundError:
            if not arguments or named.get("dir_fd") is not None:
                raise
            if (meant := _meant(os.fsdecode(arguments[0]), folder=self._folder)) is None:
                raise
        return self._function(meant, *arguments[1:], **named)


def take_over() -> None:
    vars(builtins)["open"] = vars(io)["open"] = _Forgiving(open)
    vars(os).update(
        stat=_Forgiving(os.stat),
        listdir=_Forgiving(os.listdir, folder=True),
        chdir=_Forgiving(os.chdir, folder=True),
    )
