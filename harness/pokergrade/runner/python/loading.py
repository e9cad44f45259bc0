"""Follows the driver as it loads the student's files, and puts what went wrong in plain words."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pokergrade.intake import Source
from pokergrade.intake.submission import is_cut_from_cells
from pokergrade.result import Finding, Kind, Location, Sentence, joined
from pokergrade.runner.replies import Crashed, Overran, parse_line, read_frames

Statement = tuple[str, int, int]
"""A top-level statement's file, line and column."""

_GUARD = 'Code that plays a game belongs under `if __name__ == "__main__":`.'
_SIGNS_OF_A_GAME = {"Prompted": "waits for input", "SystemExit": "ends the program"}
_SYNTAX_ERRORS = {
    "Missing parentheses in call to": "This is Python 2. In Python 3, write `print(...)`.",
    "multiple exception types": "This is Python 2. In Python 3, write `except Kind as name:`.",
    "inconsistent use of tabs": "It mixes tabs and spaces. Indent with spaces only.",
    "unindent does not match": "This line is not lined up with any block above it.",
    "unexpected indent": "This line is indented further than the one before, for no reason.",
    "expected an indented block": "A line that ends in `:` needs an indented line after it.",
    "never closed": "A bracket opened here is never closed.",
    "unterminated": "A quotation mark opened here is never closed.",
    "expected ':'": "A `:` is missing.",
    "invalid character": "It holds a character, such as a curly quote, that Python does not use.",
    "null bytes": "It holds bytes that are not text. Save it again from a code editor.",
}


@dataclass(frozen=True)
class WantedInput:
    """The statement kept asking for input."""


Interruption = Crashed | Overran | WantedInput
"""How a top-level statement ended a driver."""


@dataclass
class Loading:
    """What one attempt to load came to."""

    causes: list[Finding] = field(default_factory=list)
    mended: set[int] = field(default_factory=set)
    running: Statement | None = None
    """The statement under way when the attempt ended."""
    wanted_input: bool = False


def follow(
    replies: bytes, skipped: Mapping[Statement, Interruption], sources: Sequence[Source] = ()
) -> Loading:
    """Read the driver's account. `skipped` says why each statement was left out."""
    loading = Loading()
    for line in replies.splitlines():
        match event := parse_line(line):
            case {"running": [str(file), int(number), int(column)]}:
                loading.running = (file, number, column)
            case {"running": None}:
                loading.running = None
            case {"input": True}:
                loading.wanted_input = True
            case {"mended": int(cause)}:
                loading.mended.add(cause)
            case {"at": [str(file), int(number), int(column)]}:
                why = _in_words(skipped.get((file, number, column)))
                frames = read_frames(event.get("frames")) or read_frames([[file, number, None]])
                source = next((each for each in sources if each.path == file), None)
                at = Location(file=file[:300], line=number)
                loading.causes.append(_cause(event, at, why, frames, source))
    return loading


def _in_words(interruption: Interruption | None) -> str:
    match interruption:
        case WantedInput():
            return "waits for input"
        case Overran():
            return "does not finish"
        case Crashed(how):
            return how
    return "could not be run"


def _cause(
    event: Any, at: Location, why: str, frames: tuple[Location, ...], source: Source | None
) -> Finding:
    text = str(event.get("syntax") or event.get("text"))[:500]
    kind = Kind.UNBUILT
    if "syntax" in event:
        plain = next((plain for sign, plain in _SYNTAX_ERRORS.items() if sign in text), None)
        python = ".".join(platform.python_version_tuple()[:2])
        message = Sentence(
            "{at}, has a syntax error, so the {whole} cannot be loaded. {said}",
            at=at,
            whole="cell" if source and source.places else "file",
            said=plain or Sentence("Python {python} says: {text}.", python=python, text=text),
        )
    elif event.get("raised") == "ModuleNotFoundError":
        message = Sentence(
            "{at}, imports a module that is neither in the standard library nor among your "
            "files ({text}). That line was skipped.",
            at=at,
            text=text,
        )
    elif "raised" in event and str(event["raised"]) not in _SIGNS_OF_A_GAME:
        message = Sentence(
            "{at}, was skipped, because it raised `{error}` as the file was loaded: {text}",
            at=at,
            error=str(event["raised"])[:100],
            text=text,
        )
    else:
        why = _SIGNS_OF_A_GAME.get(str(event.get("raised")), why)
        message = Sentence("{at}, {why} as the file is loaded, so it was skipped.", at=at, why=why)
        kind = Kind.ADVICE
        if not is_cut_from_cells(at.file):
            message = joined(message, _GUARD)
    return Finding(message=message, kind=kind, frames=frames)


def worth_a_note(cause: Finding) -> bool:
    """Cells are meant to run as they stand, so one that was passed over needs no advice."""
    return not (cause.kind is Kind.ADVICE and is_cut_from_cells(cause.frames[-1].file))
