"""What can come of a call to student code, and the reading of it from untrusted bytes."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pokergrade.result import Finding, Kind, Location

Value = None | bool | int | str
MAX_TEXT = 2000


@dataclass(frozen=True)
class Answered:
    """The call returned."""

    value: Value


@dataclass(frozen=True)
class Raised:
    """The call raised an exception. The child lives on."""

    kind: str
    text: str = ""
    frames: tuple[Location, ...] = ()


@dataclass(frozen=True)
class Missing:
    """The class, method or function was never written."""

    name: str


@dataclass(frozen=True)
class Blocked:
    """Something that the call needs could not be loaded or built."""

    cause: Finding


@dataclass(frozen=True)
class Crashed:
    """The child ended, or broke the protocol."""

    how: str
    """A phrase, such as "ended the program"."""
    frames: tuple[Location, ...] = ()
    uncaught: Raised | None = None
    """The exception that ended a C++ program."""


@dataclass(frozen=True)
class Overran:
    """The call passed a limit.

    Time and memory are one case: a loop that fills a list meets whichever limit comes first, and
    its result must not depend on which.
    """

    frames: tuple[Location, ...] = ()
    space: Literal["files", "output"] | None = None
    """What it wrote too much of, if it might have finished with more room."""


Failure = Raised | Missing | Blocked | Crashed | Overran
Reply = Answered | Failure
GARBLED = Crashed("interfered with the grader")
FORBIDDEN = Crashed("was ended for a system call")
UNDEALT = Blocked(
    Finding(
        message="The hand does not take exactly five cards by dealing them from the deck, so the "
        "grader cannot choose its cards. A person should judge it.",
        kind=Kind.UNCLEAR,
    )
)


def parse_line(line: bytes) -> Any:
    """The JSON value on one line, or an empty mapping, which no reader accepts."""
    try:
        return json.loads(line.decode(errors="surrogateescape"))
    except (ValueError, RecursionError):
        return {}


def read_frames(given: Any) -> tuple[Location, ...]:
    """The well-formed frames among those given."""
    frames = []
    for frame in given[:20] if isinstance(given, list) else ():
        match frame:
            case [str(file), int(line), str() | None as function] if 0 < line < 10**7:
                name = function and function[:100]
                frames.append(Location(file=file[:300], line=line, function=name))
    return tuple(frames)


def read_reply(given: Any, causes: list[Finding]) -> Reply:
    """One reply. A blocked call names its cause by its place in `causes`."""
    match given:
        case str():
            return Answered(given[:MAX_TEXT])
        case None | int():
            return Answered(given)
        case {"raised": str(kind), "text": str(text), "frames": frames}:
            return Raised(kind[:100], text[:MAX_TEXT], read_frames(frames))
        case {"missing": str(name)}:
            return Missing(name[:100])
        case {"blocked": int(index)} if 0 <= index < len(causes):
            return Blocked(causes[index])
        case {"unclear": _}:
            return UNDEALT
        case {"overran": frames}:
            return Overran(read_frames(frames))
    return GARBLED
