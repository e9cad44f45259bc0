"""Runs a student's whole program, in a new process for each case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.runner.calls import OPERANDS
from pokergrade.runner.project import Inspection
from pokergrade.runner.replies import GARBLED, Overran, Trouble
from pokergrade.runner.session import REPLY_BYTES, ending
from pokergrade.runner.student import Student
from pokergrade.runner.transcript import Transcript, read_transcript
from pokergrade.sandbox.system import OUT_OF_TIME

STOP = -1
"""As a draw: ends the program when it asks for this one."""
_MOST_AT_ONCE = 500
_RUNS_IN_A_SEARCH = 30
_CALLS_IN_A_SUITE = 4
_REPLY = re.compile(rb"(-?\d{1,3}) ((?:[0-9a-f]{2})*)")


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

    def run(self, cases: Sequence[Case], seconds_a_case: float | None = None) -> list[Transcript]:
        """A transcript for each case. There are fewer if it averages over `seconds_a_case`."""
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
            found.extend(map(self._read, lines))
            if exchange.too_slow:
                break
            if len(lines) < len(waiting) and (exchange.ended or not lines):
                found.append(Transcript((), None, exchange.ended or GARBLED))
            overran = isinstance(found[-1].trouble, Overran)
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
            lines.append(" ".join([*map(str, numbers), *lists, typed]))
        return "\n".join(lines).encode()

    def _read(self, line: bytes) -> Transcript:
        if not (match := _REPLY.fullmatch(line)):
            return Transcript((), None, GARBLED)
        status, printed = int(match[1]), bytes.fromhex(match[2].decode())
        trouble: Trouble | None = None
        if status < 0:
            trouble = Overran() if status == OUT_OF_TIME else ending(status)
        return read_transcript(printed, status, trouble, self._student)
