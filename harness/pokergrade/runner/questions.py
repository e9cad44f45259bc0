"""Asks the nine questions about many five-card hands at once."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pokergrade.poker.categories import QUESTIONS
from pokergrade.poker.oracle import Hands, Mask, Numbers
from pokergrade.runner.replies import Crashed, Overran
from pokergrade.runner.student import Student

UNASKED = 0
YES, NO, RAISED, BUILT, UNBUILT = b"yn!.?"
BUILDING = 0
"""The column of building the hand. Question `n` has column `n + 1`."""
_COLUMNS = len(QUESTIONS) + 1


@dataclass(frozen=True)
class Halt:
    """The step that ended a batch."""

    row: int
    column: int
    ended: Crashed | Overran | None
    """None when the driver stopped the batch itself, for endless recursion or allocation."""
    too_slow: bool
    """Then `column` is the step that took the most time."""


def ask_about(
    student: Student, hands: Hands, depths: Numbers, aside: set[int], seconds_a_hand: float
) -> tuple[Hands, Halt | None]:
    """A row of replies for each hand: its first `depths` questions, but for columns `aside`."""
    wanted = [column not in aside for column in range(_COLUMNS)]
    at_depth = np.tri(_COLUMNS, dtype=bool) & wanted
    asked = at_depth.take(depths, axis=0)
    bits = sum(1 << question for question in range(len(QUESTIONS)) if wanted[question + 1])
    payload = (np.column_stack([hands, depths]) + ord("0")).astype(np.uint8).tobytes()
    pace = _Pace(
        asked, at_depth.sum(axis=1).take(depths), seconds_a_hand, 2 * student.limits.call_seconds
    )
    exchange = student.exchange(b"hands %d\n%s" % (bits, payload), pace.keeps_up)
    steps = np.zeros(np.count_nonzero(asked), np.uint8)
    given = np.frombuffer(exchange.replies, np.uint8)[: len(steps)]
    steps[: len(given)] = given
    answers = np.zeros(asked.shape, np.uint8)
    answers[asked] = steps
    if len(given) == len(steps):
        return answers, None
    student.restart()
    row, column = pace.place(len(given))
    if exchange.too_slow:
        column = pace.seconds_in.most_common(1)[0][0]
    return answers, Halt(row, column, exchange.ended, exchange.too_slow)


class _Pace:
    """Keeps a batch to its budget, and samples which step the time goes to."""

    def __init__(self, asked: Mask, steps: Numbers, seconds_a_hand: float, slack: float) -> None:
        self._asked = asked
        self._ends = np.cumsum(steps)
        self._seconds_a_hand = seconds_a_hand
        self._slack = slack
        self.seconds_in: Counter[int] = Counter()

    def place(self, done: int) -> tuple[int, int]:
        row = int(np.searchsorted(self._ends, done, side="right"))
        return row, int(np.flatnonzero(self._asked[row])[done - self._ends[row]])

    def keeps_up(self, replies: bytes, seconds: float) -> bool:
        if len(replies) >= self._ends[-1]:
            return True
        row, column = self.place(len(replies))
        self.seconds_in[column] += 1
        return seconds <= self._slack + row * self._seconds_a_hand
