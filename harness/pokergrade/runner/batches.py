"""Requests about many hands or decks at once, whose replies are packed into bytes."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.oracle import Hands, Mask, Numbers
from pokergrade.runner.calls import call
from pokergrade.runner.replies import GARBLED, Answered, Crashed, Overran, parse_line, read_reply
from pokergrade.runner.student import CallFailed, Run, Student

UNASKED = 0
YES, NO, RAISED, BUILT, UNBUILT = b"yn!.?"
BUILDING = 0
"""The column of building the hand. Question `n` has column `n + 1`."""
_COLUMNS = len(QUESTIONS) + 1
_ZERO = ord("0")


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
    """A row of replies for each hand: its first `depths` questions, but for columns `aside`.

    When many hands have filled the folder between them, as with a log, the rest get a fresh one.
    """
    answers, halt = _ask_about(student, hands, depths, aside, seconds_a_hand)
    start = 0
    while halt and halt.row and halt.ended == Overran(space="files"):
        start += halt.row
        answers[start:], halt = _ask_about(
            student, hands[start:], depths[start:], aside, seconds_a_hand
        )
    return answers, halt and replace(halt, row=start + halt.row)


def _ask_about(
    student: Student, hands: Hands, depths: Numbers, aside: set[int], seconds_a_hand: float
) -> tuple[Hands, Halt | None]:
    wanted = [column not in aside for column in range(_COLUMNS)]
    at_depth = np.tri(_COLUMNS, dtype=bool) & wanted
    asked = at_depth.take(depths, axis=0)
    bits = sum(1 << question for question in range(len(QUESTIONS)) if wanted[question + 1])
    payload = (np.column_stack([hands, depths]) + _ZERO).astype(np.uint8).tobytes()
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


def categories(
    student: Student, hands: Hands, seconds_a_hand: float
) -> tuple[list[str | None], Halt | None]:
    """What a classifier calls each hand, or None where it raised. A halt ends the list early.

    `five_card_named` in `checks/wording.py` reads the names.
    """
    names, halt = _categories(student, hands, seconds_a_hand)
    while halt and halt.row and halt.ended == Overran(space="files"):
        more, halt = _categories(student, hands[len(names) :], seconds_a_hand)
        names += more
    return names, halt and replace(halt, row=len(names))


def _categories(
    student: Student, hands: Hands, seconds_a_hand: float
) -> tuple[list[str | None], Halt | None]:
    slack = 2 * student.limits.call_seconds
    exchange = student.exchange(
        b"categories\n" + (hands + _ZERO).astype(np.uint8).tobytes(),
        lambda replies, seconds: seconds <= slack + replies.count(b"\n") * seconds_a_hand,
    )
    lines = student.job.workspace.mask(exchange.replies).split(b"\n", len(hands))[:-1]
    read = {line: name for line in set(lines) if isinstance(name := parse_line(line), str)}
    names = list(map(read.get, lines))
    if len(names) == len(hands):
        return names, None
    student.restart()
    return names, Halt(len(names), BUILDING, exchange.ended, exchange.too_slow)


@dataclass(frozen=True)
class Shuffles:
    """The order of each deck, as the place that each card has in a deck that is not shuffled."""

    orders: Numbers
    clock_readings: int


def shuffles(student: Student, count: int, size: int, *, by: str = "rank") -> Shuffles | None:
    """Shuffle and deal new decks. None if they take too long. A failure raises `CallFailed`.

    Cards are told apart `by` their `rank` and suit, their `text`, or which card they `equal`.
    """
    each, slack = 4 * student.limits.hand_milliseconds / 1000, 2 * student.limits.call_seconds
    exchange = student.exchange(
        b"shuffles %d %d %d" % (count, size, ("rank", "text", "equal").index(by)),
        lambda replies, seconds: seconds <= slack + replies.count(b"\n") * each,
    )
    if exchange.too_slow:
        return None
    *orders, last = exchange.replies.splitlines()[: count + 1] or [b""]
    reply = read_reply(parse_line(last), student.project.causes)
    whole = len(orders) == count and all(len(order) == size for order in orders)
    if whole and isinstance(reply, Answered) and isinstance(reply.value, int):
        places = np.frombuffer(b"".join(orders), np.uint8).reshape(count, size) - _ZERO
        return Shuffles(places, reply.value)
    student.restart()
    failure = exchange.ended or (GARBLED if isinstance(reply, Answered) else reply)
    if isinstance(failure, Crashed):
        failure, _ = student.project.explain(failure, student.text(exchange.output))
    raise CallFailed(Run([call("deck", 0), call("shuffle", 0)], [None], failure, None))
