"""What one run of a program printed, with what the driver saw in between."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokergrade.runner.calls import OPERANDS
from pokergrade.runner.python.loading import follow
from pokergrade.runner.replies import Answered, Blocked, Crashed, Trouble, parse_line, read_reply
from pokergrade.runner.student import Student

_EVENT = re.compile(rb"\x1e([a-z]+) ?([^\x1e\x1f]*)\x1f")
_OP_NAMES = {str(number): op for number, op in enumerate(OPERANDS)}


class Piece(NamedTuple):
    """Some output, or an event.

    | `kind` | Meaning |
    |---|---|
    | `text` | It printed `text`. |
    | `typed`, `wants` | It read the line `text`; it wanted a line after the last. |
    | `draw`, `more` | It drew one of our numbers; it drew beyond them. |
    | `enter`, `threw` | It called the operation `text`; that call raised an exception. |
    | `added`, `shuffled` | A hand was given a card; one operation called the shuffle. |
    | `test` | A test of pytest or unittest came out as `text`. |
    """

    kind: str
    text: str
    inside: str | None
    """The operation that was under way."""


@dataclass(frozen=True)
class Transcript:
    """One run."""

    pieces: Sequence[Piece]
    status: int | None
    trouble: Trouble | None
    """An exit status is never trouble: a program may well fail on illegal input."""
    stuck_in: str | None = None
    """The operation from which the trouble came."""

    def count(self, kind: str) -> int:
        """How many events of a kind there were."""
        return sum(piece.kind == kind for piece in self.pieces)

    def screen(self) -> str:
        """What a person at the keyboard would have seen."""
        shown = {"text": "{}", "typed": "{}\n"}
        return "".join(shown.get(piece.kind, "").format(piece.text) for piece in self.pieces)


def read_transcript(
    printed: bytes, status: int, trouble: Trouble | None, student: Student
) -> Transcript:
    """What happens while Python imports a module is no part of the program, and is left out."""
    parts = _EVENT.split(printed)
    pieces: list[Piece] = []
    under_way: list[str] = []
    threw: str | None = None
    importing = 0
    for at in range(0, len(parts), 3):
        inside = under_way[-1] if under_way else None
        kind, raw = parts[at + 1 : at + 3] or (b"", b"")
        text = raw.decode(errors="replace")
        if not importing and parts[at]:
            pieces.append(Piece("text", student.text(parts[at]), inside))
        match kind:
            case b"enter":
                under_way.append(text := _OP_NAMES.get(text, text))
                importing += text == "import"
                threw = None
            case b"leave" | b"threw" if under_way:
                threw = under_way[-1] if kind == b"threw" else None
                importing -= under_way.pop() == "import"
            case b"blocked":
                trouble = _trouble(b'{"blocked": %s}' % raw, student)
            case b"unloaded":
                causes = follow(student.text(raw).encode(errors="replace"), {}).causes
                trouble = Blocked(causes[0]) if causes else trouble
            case b"raised":
                trouble = _trouble(student.text(raw).encode(errors="replace"), student)
        if kind and inside != "import" and text != "import":
            pieces.append(Piece(kind.decode(), text, inside))
    if isinstance(trouble, Crashed) and pieces and pieces[-1].kind == "text":
        trouble, text = student.project.explain(trouble, pieces[-1].text)
        pieces[-1] = pieces[-1]._replace(text=text)
    stuck_in = (under_way[-1] if under_way else threw) if trouble else None
    return Transcript(pieces, status, trouble, stuck_in)


def _trouble(line: bytes, student: Student) -> Trouble | None:
    reply = read_reply(parse_line(line), student.project.causes)
    return None if isinstance(reply, Answered) else reply
