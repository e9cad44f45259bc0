"""Runs a student's whole program, in a new process for each case, and reads what it printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokergrade.runner.calls import OPERANDS
from pokergrade.runner.project import Inspection
from pokergrade.runner.python.loading import follow
from pokergrade.runner.replies import (
    GARBLED,
    Answered,
    Blocked,
    Crashed,
    Failure,
    Overran,
    parse_line,
    read_reply,
)
from pokergrade.runner.session import REPLY_BYTES, failure_of_status
from pokergrade.runner.student import Student
from pokergrade.sandbox.system import OUT_OF_TIME

_EVENT = re.compile(rb"\x1e([a-z]+) ?([^\x1e\x1f]*)\x1f")
_OP_NAMES = {str(number): op for number, op in enumerate(OPERANDS)}
STOP = -1
"""As a draw: ends the program when it asks for this one."""
_MOST_AT_ONCE = 500
_RUNS_IN_A_SEARCH = 30
_CALLS_IN_A_SUITE = 4
_REPLY = re.compile(rb"(-?\d{1,3}) ((?:[0-9a-f]{2})*)")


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
    """What one run of a program printed, with what the driver saw in between."""

    pieces: Sequence[Piece]
    status: int | None
    failure: Failure | None
    """An exit status is never a failure: a program may well fail on illegal input."""
    stuck_in: str | None = None
    """The operation from which the failure came."""

    def count(self, kind: str) -> int:
        """How many events of a kind there were."""
        return sum(piece.kind == kind for piece in self.pieces)

    def screen(self) -> str:
        """What a person at the keyboard would have seen."""
        shown = {"text": "{}", "typed": "{}\n"}
        return "".join(shown.get(piece.kind, "").format(piece.text) for piece in self.pieces)


def read_transcript(
    printed: bytes, status: int, failure: Failure | None, student: Student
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
                failure = _failure(b'{"blocked": %s}' % raw, student)
            case b"unloaded":
                causes = follow(student.text(raw).encode(errors="replace"), {}).causes
                failure = Blocked(causes[0]) if causes else failure
            case b"raised":
                failure = _failure(student.text(raw).encode(errors="replace"), student)
        if kind and inside != "import" and text != "import":
            pieces.append(Piece(kind.decode(), text, inside))
    if isinstance(failure, Crashed) and pieces and pieces[-1].kind == "text":
        failure, text = student.project.explain(failure, pieces[-1].text)
        pieces[-1] = pieces[-1]._replace(text=text)
    stuck_in = (under_way[-1] if under_way else threw) if failure else None
    return Transcript(pieces, status, failure, stuck_in)


def _failure(line: bytes, student: Student) -> Failure | None:
    reply = read_reply(parse_line(line), student.project.causes)
    return None if isinstance(reply, Answered) else reply


@dataclass(frozen=True)
class Case:
    """All that one run of a program is given. It is ended when it wants more input than this."""

    lines: tuple[str, ...] = ()
    draws: tuple[int, ...] = ()
    """What its first random numbers are, as cards."""
    deals: tuple[int, ...] = ()
    """What its deck deals first."""
    reseed: int = 0
    """Added to the run's seed."""
    fault: tuple[str, int] | None = None
    """An operation to spoil, and in which way. See `overlay.h`."""
    real_clock: bool = False
    """True to see what a person who launched it would: the clock ticks as a real one does, from a
    moment that `reseed` decides, and a generator that is never seeded always gives the same."""


class Program:
    """Once a case has passed the time limit, later ones get less, so that all can be tried."""

    def __init__(self, student: Student, path: str, *, tests: bool = False) -> None:
        self.path = path
        self._student = student
        self._tests = tests
        self._most_bytes = 1 << (21 if tests else 16)
        self._overruns = 0
        self._spent = 0.0
        self.seconds = student.limits.call_seconds * (_CALLS_IN_A_SUITE if tests else 1)

    def run(
        self,
        cases: Sequence[Case],
        seconds_a_case: float | None = None,
        *,
        stop_at_overrun: bool = False,
    ) -> list[Transcript]:
        """A transcript for each case. There are fewer if it averages over `seconds_a_case`.

        With `stop_at_overrun`, the first that overran is the last.
        """
        found: list[Transcript] = []
        at_once = min(_MOST_AT_ONCE, REPLY_BYTES // (2 * self._most_bytes + 16))
        deadline = self._spent + 2 * self.seconds

        def keeps_up(replies: bytes, seconds: float) -> bool:
            done = len(found) + replies.count(b"\n")
            return not seconds_a_case or self._spent + seconds <= deadline + done * seconds_a_case

        while len(found) < len(cases) and keeps_up(b"", 0):
            waiting, limit = cases[len(found) : len(found) + at_once], self._limit()
            session = self._student.session(self.path, tests=self._tests)
            exchange = session.exchange(self._request(waiting, limit), limit + 1, keeps_up)
            lines = exchange.replies.split(b"\n", len(waiting))[:-1]
            for line in lines:
                found.append(self._read(line))
                if stop_at_overrun and isinstance(found[-1].failure, Overran):
                    return found
            if exchange.too_slow:
                break
            if len(lines) < len(waiting) and (exchange.ended or not lines):
                found.append(Transcript((), None, exchange.ended or GARBLED))
            overran = isinstance(found[-1].failure, Overran)
            if overran and stop_at_overrun:
                break
            self._overruns += overran
            self._spent += max(exchange.seconds, limit * overran)
        return found

    @property
    def exhausted(self) -> bool:
        """Whether it has taken so long that a search should settle for what it has found."""
        return self._spent > _RUNS_IN_A_SEARCH * self.seconds

    def _limit(self) -> float:
        return max(self.seconds / (1 << min(2 * self._overruns, 5)), 0.05)

    def inspect(self, case: Case) -> Inspection | None:
        """Where a case that crashes does so, if that can be found."""
        self._student.restart()
        request = self._request([case], self.seconds)
        return self._student.project.inspect(request, self.path)

    def _request(self, cases: Sequence[Case], seconds: float) -> bytes:
        lines = ["cases"]
        for case in cases:
            op, kind = (
                (list(OPERANDS).index(case.fault[0]), case.fault[1]) if case.fault else (-1, 0)
            )
            numbers = (
                self._student.seed + (case.reseed << 32),
                int(seconds * 1e6),
                self._most_bytes,
                op,
                kind,
            )
            typed = "".join(f"{line}\n" for line in case.lines).encode().hex()
            lists = (",".join(map(str, each)) for each in (case.draws, case.deals))
            lines.append(" ".join([*map(str, numbers), *lists, typed, str(int(case.real_clock))]))
        return "\n".join(lines).encode()

    def _read(self, line: bytes) -> Transcript:
        if not (match := _REPLY.fullmatch(line)):
            return Transcript((), None, GARBLED)
        status, printed = int(match[1]), bytes.fromhex(match[2].decode())
        failure: Failure | None = None
        if status < 0:
            failure = Overran() if status == OUT_OF_TIME else failure_of_status(status)
        return read_transcript(printed, status, failure, self._student)
