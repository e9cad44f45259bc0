"""Runs a student's whole program, in a new process for each case, and reads what it printed."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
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
    Raised,
    parse_line,
    read_reply,
)
from pokergrade.runner.session import REPLY_BYTES, Pace, failure_of_status
from pokergrade.runner.student import Student
from pokergrade.sandbox.system import OUT_OF_SPACE, OUT_OF_TIME

_EVENT = re.compile(rb"\x1e([a-z]+) ?([^\x1e\x1f]*)\x1f")
_OP_NAMES = {str(number): op for number, op in enumerate(OPERANDS)}
STOP = -1
"""As a draw: ends the program when it asks for this one."""
_OVERRUNS_IN_A_SEARCH = 30
_CALLS_IN_A_SUITE = 4
_REPLY = re.compile(rb"(-?\d{1,3}) ([0-9a-f]*)")
_ROOM_FOR_MARKS = 1 << 15
_MOST_ROOM = REPLY_BYTES // 2 - 16
_COST_OF_MARKS = 3
"""How many times as long a run may take when the driver marks thousands of its calls."""
_SILENT_CALL = re.compile(
    rb"\x1eenter (?!import)\w+\x1f(?:\x1e(?:added|shuffled)[^\x1e\x1f]*\x1f)*\x1eleave\x1f"
)
_LONGEST_TURN = 1 << 12
"""The most that one turn of an endless loop can print, if it is to be known for one."""
_UNCAUGHT = re.compile(
    r"(?:throwing an instance of '|uncaught exception of type )([\w:]+\w)(?:'\s+what\(\))?:? *(.*)"
)


class Piece(NamedTuple):
    """Some output, or an event.

    | `kind` | Meaning |
    |---|---|
    | `text` | It printed `text`. |
    | `typed`, `wants` | It read the line `text`; it wanted a line after the last. |
    | `draw`, `more` | It drew one of our numbers; it drew beyond them. |
    | `enter`, `threw` | It called the operation `text`; that call raised an exception. |
    | `added`, `shuffled` | A hand was given a card; one operation called the shuffle. |
    | `mark` | A marked copy worked out one of its tests. |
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
                account = student.text(raw).encode(errors="replace")
                causes = follow(account, {}, student.job.layout.sources).causes
                failure = Blocked(causes[0]) if causes else failure
            case b"raised":
                failure = _failure(student.text(raw).encode(errors="replace"), student)
        if kind and inside != "import" and text != "import":
            pieces.append(Piece(kind.decode(), text, inside))
    if isinstance(failure, Crashed) and pieces and pieces[-1].kind == "text":
        thrown = _UNCAUGHT.search(pieces[-1].text)
        failure, text = student.project.explain(failure, pieces[-1].text)
        failure = replace(failure, uncaught=Raised(thrown[1], thrown[2])) if thrown else failure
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
    """Every run has the same limits, and finds the folder as it was handed in."""

    def __init__(
        self, student: Student, path: str, *, tests: bool = False, muted: Collection[str] = ()
    ) -> None:
        """A `muted` question says no, and a muted shuffle returns, without being run or written."""
        self.path = path
        self._student = student
        self._tests = tests
        self._muted = sum(1 << number for number, op in enumerate(OPERANDS) if op in muted)
        self._most_printed = 1 << (21 if tests else 16)
        self._timed_out: dict[Case, Transcript] = {}
        self._endless = b""
        """How the last run ended that went round one loop of calls for as long as it was let."""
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
        room = self._most_printed + _ROOM_FOR_MARKS
        at_once = most_at_once = _MOST_ROOM // (room + 8)
        deadline = self._spent + 2 * self.seconds

        def keeps_up(replies: bytes, seconds: float) -> bool:
            done = len(found) + replies.count(b"\n")
            return not seconds_a_case or self._spent + seconds <= deadline + done * seconds_a_case

        while len(found) < len(cases) and keeps_up(b"", 0):
            waiting = cases[len(found) : len(found) + at_once]
            new = list(takewhile(lambda case: case not in self._timed_out, waiting))
            runs, too_slow = (
                self._exchange(new, self.seconds, room, keeps_up)
                if new
                else ([self._timed_out[waiting[0]]], False)
            )
            for run in runs:
                found.append(run)
                if stop_at_overrun and isinstance(run.failure, Overran):
                    return found
            if too_slow:
                break
            # A driver stops after a run that changes the folder, and the next is likely to as well.
            at_once = min(2 * len(runs), most_at_once)
        return found

    @property
    def exhausted(self) -> bool:
        """Whether it has run out of time so often that a search should settle for what it has."""
        return len(self._timed_out) > _OVERRUNS_IN_A_SEARCH

    def inspect(self, case: Case) -> Inspection | None:
        """Where a case that crashes does so, if that can be found."""
        self._student.restart()
        request = self._request([case], self.seconds, _MOST_ROOM)
        return self._student.project.inspect(request, self.path)

    def _exchange(
        self, cases: Sequence[Case], seconds: float, room: int, pace: Pace | None = None
    ) -> tuple[list[Transcript], bool]:
        """The runs of the first case or more, and whether they were ended for their pace."""
        session = self._student.session(self.path, tests=self._tests)
        exchange = session.exchange(self._request(cases, seconds, room), seconds + 1, pace)
        self._spent += exchange.seconds
        lines = exchange.replies.split(b"\n", len(cases))[:-1]
        # A driver that was ended leaves its transcript, which the next one would empty.
        waited = self._left_behind(room) if exchange.ended == Overran() else b""
        runs = [self._read(case, line, room) for case, line in zip(cases, lines, strict=False)]
        if not exchange.too_slow and len(runs) < len(cases) and (exchange.ended or not runs):
            if exchange.ended == Overran():
                runs.append(self._transcript(cases[len(runs)], OUT_OF_TIME, waited, room))
            else:
                runs.append(Transcript((), None, exchange.ended or GARBLED))
        return runs, exchange.too_slow

    def _left_behind(self, room: int) -> bytes:
        """A transcript starts far into its file. See `forking.py`."""
        with self._student.job.workspace.transcript.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - room, 0))
            return file.read(room).lstrip(b"\0")

    def _request(self, cases: Sequence[Case], seconds: float, room: int) -> bytes:
        lines = ["cases"]
        for case in cases:
            op, kind = (
                (list(OPERANDS).index(case.fault[0]), case.fault[1]) if case.fault else (-1, 0)
            )
            numbers = (
                self._student.seed + (case.reseed << 32),
                int(seconds * 1e6),
                room,
                op,
                kind,
            )
            typed = "".join(f"{line}\n" for line in case.lines).encode().hex()
            lists = (",".join(map(str, each)) for each in (case.draws, case.deals))
            last = (int(case.real_clock), self._muted)
            lines.append(" ".join([*map(str, numbers), *lists, typed, *map(str, last)]))
        return "\n".join(lines).encode()

    def _read(self, case: Case, line: bytes, room: int) -> Transcript:
        if not (match := _REPLY.fullmatch(line)) or len(match[2]) % 2:
            return Transcript((), None, GARBLED)
        return self._transcript(case, int(match[1]), bytes.fromhex(match[2].decode()), room)

    def _transcript(self, case: Case, status: int, printed: bytes, room: int) -> Transcript:
        """The driver's marks take room and time too, so a run that they crowd out gets more."""
        full = len(printed) >= room or (status == OUT_OF_SPACE and 2 * len(printed) > room)
        shown = printed
        if len(printed) > self._most_printed:
            head = printed.rfind(b"\x1e", 0, _ROOM_FOR_MARKS) + 1
            shown = printed[:head] + _SILENT_CALL.sub(b"", printed[head:])
        most = self._most_printed
        flooded = len(shown) > most and len(_EVENT.sub(b"", shown)) > most
        if full and not flooded and room < _MOST_ROOM and not self._loops_again(printed):
            return self._exchange([case], _COST_OF_MARKS * self.seconds, _MOST_ROOM)[0][0]
        failure: Failure | None = None
        if full or flooded:
            endless = (full or status == OUT_OF_TIME) and _repeats(printed)
            failure, status = Overran(space=None if endless else "output"), OUT_OF_SPACE
            shown = shown[: max(shown.rfind(b"\x1e", most - 100, most), 0) or most]
        elif status < 0:
            failure = Overran() if status == OUT_OF_TIME else failure_of_status(status)
        run = read_transcript(shown, status, failure, self._student)
        if status == OUT_OF_TIME or (full and room == _MOST_ROOM):
            self._timed_out[case] = run
            if room == _MOST_ROOM and _repeats(printed):
                self._endless = printed[-4 * _LONGEST_TURN :]
        return run

    def _loops_again(self, printed: bytes) -> bool:
        return printed[-3 * _LONGEST_TURN :] in self._endless


def _repeats(printed: bytes) -> bool:
    """Whether some long output ends with one thing over and over."""
    end = printed[-4 * _LONGEST_TURN :]
    return end[:-_LONGEST_TURN] in end[1:]
