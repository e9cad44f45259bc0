"""What a binding imports. `student.Card` is the student's class, in whichever file it is."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

_ABSENT = object()
_found: list[str] = []


class Absent(Exception):
    """The student has nothing of this name."""


def find(name: str) -> Any:
    """The student's class or function of this name. The driver puts its own search here."""
    raise Absent(name)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    found = globals()[name] = find(name)
    _found.append(name)
    return found


def forget() -> None:
    """Look for each name afresh from now on."""
    while _found:
        globals().pop(_found.pop(), None)
    constant.cache_clear()


def has(thing: Any, *names: str) -> bool:
    """Whether it has a member of any of these names."""
    return any(hasattr(thing, name) for name in names)


def method(thing: Any, name: str, other: str = "") -> Any:
    """Its member of this name, or else of the other."""
    found = getattr(thing, name, _ABSENT)
    if found is _ABSENT and (found := getattr(thing, other, _ABSENT)) is _ABSENT:
        raise Absent(f"{type(thing).__name__}.{name}()")
    return found


def read(thing: Any, *names: str) -> Iterator[Any]:
    """Each of these attributes that it has, or what that returns if it is a method."""
    present = [name for name in names if hasattr(type(thing), name) or hasattr(thing, name)]
    if not present:
        raise Absent(f"{type(thing).__name__}.{min(names, key=len)}")
    for name in present:
        found = getattr(thing, name)
        yield found() if callable(found) else found


def first(values: Iterator[Any], fits: Callable[[Any], bool]) -> Any:
    """The first value that fits, or else the very first."""
    earliest = next(values)
    return earliest if fits(earliest) else next(filter(fits, values), earliest)


@cache
def constant(owner: str, name: str) -> Any:
    """A constant of this class, or failing that one beside it, so that hands can still be built."""
    kind = find(owner)
    module = sys.modules.get(kind.__module__)
    for holder in (kind, getattr(kind, "Suit", None), getattr(module, "Suit", None), module):
        if hasattr(holder, name):
            return getattr(holder, name)
    raise Absent(f"{owner}.{name}")
