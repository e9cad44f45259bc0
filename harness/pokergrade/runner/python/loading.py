"""Follows the driver as it loads the student's files, and puts what went wrong in plain words."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pokergrade.intake import Source
from pokergrade.intake.submission import is_cut_from_cells
from pokergrade.result import Finding, Kind, Location, Sentence, joined
from pokergrade.runner.python.outline import without_magics
from pokergrade.runner.replies import Crashed, Overran, parse_line, read_frames

Statement = tuple[str, int, int]
"""A top-level statement's file, line and column."""

_GUARD = 'Code that plays a game belongs under `if __name__ == "__main__":`.'
_SIGNS_OF_A_GAME = {"Prompted": "waits for input", "SystemExit": "ends the program"}
_NOT_FOUND = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError")
_SYNTAX_ERRORS = {
    "Missing parentheses in call to": "This is Python 2. In Python 3, write `print(...)`.",
    "multiple exception types": "This is Python 2. In Python 3, write `except Kind as name:`.",
    "inconsistent use of tabs": "It mixes tabs and spaces. Indent with spaces only.",
    "unindent does not match": "This line is not lined up with any block above it.",
    "unexpected indent": "This line is indented further than the one before, for no reason.",
    "expected an indented block": "A line that ends in `:` needs an indented line after it.",
    "never closed": "A bracket opened here is never closed.",
    "unterminated": "A quotation mark opened here is never closed.",
    "expected ':'": "A `:` is missing, or something before it is extra, as a test after `else` is.",
    "invalid character": "It holds a character, such as a curly quote, that Python does not use.",
    "null bytes": "It holds bytes that are not text. Save it again from a code editor.",
}
_PYTHON = "{}.{}".format(*sys.version_info)
# A field of an f-string that holds the string's own quote, a backslash or the end of a line.
_FREE_FIELD = (
    r"""\b(?i:rf|fr?)(["'])(?:\\.|\{\{|\{(?!\{)[^{}\n]*\}|(?!\1)[^{\\\n])*?"""
    r"\{(?!\{)[^{}\n]*(?:\1|\\|\n)(?:[^{}]|\{[^{}]*\})*\}"
)
_NEWER_SYNTAX = {
    r"^ *except *\*": (3, 11),
    _FREE_FIELD: (3, 12),
    r"f-string expression part cannot include": (3, 12),
    r"^ *(type +\w+ *[=\[]|(def|class) +\w+\[)": (3, 12),
    r"^ *except +\w+, *[A-Z]\w": (3, 14),
}
_NEWER_MODULES = {"tomllib", "annotationlib", "compression"}
_ONE_AT_A_TIME = "uses threads, which the grader runs one at a time."
# What a stand-in does differently may be why points were lost.
_STOOD_IN = {
    "threading": _ONE_AT_A_TIME,
    "concurrent": _ONE_AT_A_TIME,
    "msvcrt": "uses `msvcrt`, which only Windows has. Each key was read from a typed line.",
    "google.colab": "uses Colab. Those lines were skipped.",
    "IPython": "uses IPython. Those lines were skipped, but for printing what they display.",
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
    replies: bytes, skipped: Mapping[Statement, Interruption], sources: Sequence[Source]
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
    raised = str(event.get("raised"))[:100]
    kind = Kind.UNBUILT
    if lack := _lack(event, raised, text):
        kind, message = lack[0], Sentence("{at}, {lacks}", at=at, lacks=lack[1])
    elif "syntax" in event:
        plain = next((plain for sign, plain in _SYNTAX_ERRORS.items() if sign in text), None)
        message = Sentence(
            "{at}, has a syntax error, so the {whole} cannot be loaded. {said}",
            at=at,
            whole="cell" if source and source.places else "file",
            said=plain or Sentence("Python {python} says: {text}.", python=_PYTHON, text=text),
        )
    elif "raised" in event and raised not in _SIGNS_OF_A_GAME:
        if event.get("system") or raised == "TclError":
            kind = Kind.ENVIRONMENT
        elif raised == "NotImplementedError":
            kind = Kind.NOT_DONE
        message = Sentence(
            "{at}, was skipped, because it raised `{error}` as the file was loaded: {text}",
            at=at,
            error=raised,
            text=text,
        )
    else:
        why = _SIGNS_OF_A_GAME.get(raised, why)
        message = Sentence("{at}, {why} as the file is loaded, so it was skipped.", at=at, why=why)
        kind = Kind.ADVICE
        if not is_cut_from_cells(at.file):
            message = joined(message, _GUARD)
    given = f"{raised}: {text}" if raised in _NOT_FOUND and kind is not Kind.NOT_DONE else None
    return Finding(message=message, kind=kind, frames=frames, given=given)


def _lack(event: Any, raised: str, text: str) -> tuple[Kind, Sentence] | None:
    """What the statement needs and does not have here, if that is why it failed."""
    module = str(event.get("module")).partition(".")[0]
    standard = module in sys.stdlib_module_names
    if file := event.get("unwritten"):
        needs = "needs `{file}`, which is missing or not written yet. That line was skipped."
        return Kind.NOT_DONE, Sentence(needs, file=str(file)[:100])
    if "syntax" in event and _is_newer(f"{text}\n{str(event.get('near'))[:1000]}"):
        needs = "may need a newer Python than the grader's {python}, which says: {text}."
    elif raised == "ModuleNotFoundError" and standard:
        needs = (
            "imports a part of the standard library that the grader's computer does not have "
            "({text}). That line was skipped."
        )
    elif standard or module in _NEWER_MODULES:
        needs = (
            "uses something that the grader's Python {python} does not have ({text}). If it is "
            "spelt rightly, it may need a newer Python or another system. That line was skipped."
        )
    elif raised == "ModuleNotFoundError":
        needs = (
            "imports a module that is neither in the standard library of Python {python} nor "
            "among your files ({text}). That line was skipped."
        )
    else:
        return None
    # An `ImportError` ends with the path of the module, which differs between computers.
    return Kind.ENVIRONMENT, Sentence(needs, python=_PYTHON, text=re.sub(r" \(.*\)$", "", text))


def _is_newer(code: str) -> bool:
    newer = (sign for sign, since in _NEWER_SYNTAX.items() if sys.version_info < since)
    return any(re.search(sign, code, re.M) for sign in newer)


def notes_on_stand_ins(source: Source) -> Iterator[Finding]:
    """What in a file was not run as the student's own computer runs it."""
    if (plain := without_magics(source.text)) != source.text:
        pairs = zip(source.text.split("\n"), plain.split("\n"), strict=False)
        line = next((at for at, (old, new) in enumerate(pairs, start=1) if old != new), 1)
        at = Location(file=source.path, line=line)
        skipped = "{at}, is a notebook's command and not Python. All such lines were skipped."
        yield Finding(message=Sentence(skipped, at=at), kind=Kind.ADVICE, frames=(at,))
    for name, said in _STOOD_IN.items():
        if name not in source.text or (
            said is _ONE_AT_A_TIME and not re.search("Thread|Timer", source.text)
        ):
            continue
        if found := re.search(rf"^[ \t]*(from|import)\b[\w, ]*\b{name}\b", source.text, re.M):
            at = Location(file=source.path, line=source.text.count("\n", 0, found.start()) + 1)
            message = Sentence("{at}, {said}", at=at, said=said)
            yield Finding(message=message, kind=Kind.ENVIRONMENT, frames=(at,))


def worth_a_note(cause: Finding) -> bool:
    """Cells are meant to run as they stand, so one that was passed over needs no advice."""
    return not (cause.kind is Kind.ADVICE and is_cut_from_cells(cause.frames[-1].file))
