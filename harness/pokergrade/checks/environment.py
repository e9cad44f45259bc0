"""Tells a failure that the student's own computer might not have had from an ordinary bug."""

import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from pathlib import PurePosixPath

from pokergrade.intake import Layout

SANDBOX = "The grader runs code in a sandbox, which does not allow what it tried to do."
FILES = "It wrote or opened more files than the grader allows."
_SCREEN = "It needs a window or a terminal, and the grader has neither."
_ELSEWHERE = (
    "It uses something that the grader's Python does not have. That may belong to another "
    "system, to another version of Python, or to a package that is not installed here."
)
# Each pattern is matched against "Kind: text", and the first that fits is told.
_SIGNS = {
    r"OSError: \[Errno (24|27|28|122)\]": FILES,
    r"(FileNotFound|NotADirectory)Error|std::\S*filesystem_error: .*No such file": (
        "It needs a file or a command that is not there. Only the files that were handed in can "
        "be opened, by a path that starts from their folder."
    ),
    r"TclError|error: (setupterm|\w+\(\) returned ERR|\(25, )|OSError: \[Errno (6|25)\]": _SCREEN,
    r"UnsupportedOperation: (fileno|redirected)": _SCREEN,
    r"PermissionError|BlockingIOError|OSError: \[Errno (1|13|30|38)\]|gaierror|URLError": SANDBOX,
    r"RuntimeError: can't start new thread|std::(\S+::)?(file)?system_error": SANDBOX,
    r"UnicodeDecodeError: 'utf-8'": (
        "The grader reads text files as UTF-8, and this one is in another encoding. Give "
        "`encoding=` to `open`."
    ),
    r"NameError: name '(WindowsError|get_ipython)'": _ELSEWHERE,
    r"TypeError: Population must be a sequence\.  ?For dicts or sets": _ELSEWHERE,
}
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
_NO_NAME = (
    re.compile(r"AttributeError: module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"),
    re.compile(r"ImportError: cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"),
)
_OWN_IMPORT = re.compile(r"relative import|partially initialized")
# The module's name comes from the student, and importing some, such as `antigravity`, has effects.
_SAFE_TO_IMPORT = {
    *("collections", "copy", "dataclasses", "datetime", "enum", "functools", "itertools", "json"),
    *("math", "operator", "os", "random", "re", "statistics", "string", "sys", "time", "typing"),
    "unittest",
}
_LEAST_LIKENESS = 0.8


def outside_cause(error: str, layout: Layout) -> str | None:
    """Why an exception, written as "Kind: text", may be the grader's doing. None for a bug."""
    if said := next((said for sign, said in _SIGNS.items() if re.match(sign, error)), None):
        return said
    paths = (PurePosixPath(each.path) for each in (*layout.starter, *layout.sources))
    own = {path.stem for path in paths}
    if found := _NO_MODULE.match(error):
        top = found[1].partition(".")[0]
        misspelt = top not in sys.stdlib_module_names and _near(top, sys.stdlib_module_names)
        return None if misspelt or _near(top, own) else _ELSEWHERE
    if found := next(filter(None, (each.match(error) for each in _NO_NAME)), None):
        top = found["module"].partition(".")[0]
        standard = top in sys.stdlib_module_names and top not in own
        return _ELSEWHERE if standard and not _is_slip(found["module"], found["name"]) else None
    unloadable = error.startswith(("ImportError", "ModuleNotFoundError"))
    return _ELSEWHERE if unloadable and not _OWN_IMPORT.search(error) else None


def _is_slip(module: str, name: str) -> bool:
    """A misspelling, or `datetime.now` for `datetime.datetime.now`."""
    if module not in _SAFE_TO_IMPORT:
        return False
    imported = import_module(module)
    return _near(name, [*dir(imported), *dir(getattr(imported, module, None))])


def _near(name: str, known: Iterable[str]) -> bool:
    lowered = [each.lower() for each in known if not each.startswith("_")]
    return bool(get_close_matches(name.lower(), lowered, 1, _LEAST_LIKENESS))
