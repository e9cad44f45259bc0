"""Has many new decks shuffled and dealt, in one request."""

from dataclasses import dataclass

import numpy as np

from pokergrade.poker.oracle import Numbers
from pokergrade.runner.calls import call
from pokergrade.runner.replies import GARBLED, Answered, parse_line, read_reply
from pokergrade.runner.student import CallFailed, Run, Student

_FIRST = ord("0")


@dataclass(frozen=True)
class Shuffles:
    """The order of each deck, as the place that each card has in a deck that is not shuffled."""

    orders: Numbers
    clock_readings: int


def shuffles(student: Student, count: int, size: int, *, by_text: bool) -> Shuffles | None:
    """None if they take too long. A shuffle that fails raises `CallFailed`."""
    each, slack = 4 * student.limits.hand_milliseconds / 1000, 2 * student.limits.call_seconds
    exchange = student.exchange(
        b"shuffles %d %d %d" % (count, size, by_text),
        lambda replies, seconds: seconds <= slack + replies.count(b"\n") * each,
    )
    if exchange.too_slow:
        return None
    *orders, last = exchange.replies.splitlines()[: count + 1] or [b""]
    reply = read_reply(parse_line(last), student.project.causes)
    whole = len(orders) == count and all(len(order) == size for order in orders)
    if whole and isinstance(reply, Answered) and isinstance(reply.value, int):
        places = np.frombuffer(b"".join(orders), np.uint8).reshape(count, size) - _FIRST
        return Shuffles(places, reply.value)
    student.restart()
    trouble = exchange.ended or (GARBLED if isinstance(reply, Answered) else reply)
    raise CallFailed(Run([call("deck", 0), call("shuffle", 0)], [None], trouble, None))
