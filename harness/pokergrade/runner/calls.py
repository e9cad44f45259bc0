"""The operations that a driver performs, and which of them each assignment has."""

from functools import lru_cache
from typing import NamedTuple

from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import Card
from pokergrade.poker.five_card import QUESTIONS

DUPLICATE = 52
"""Slot `card` holds that card, and slot `DUPLICATE + card` a second one like it."""
DEALT = 104
"""Slots from here on hold cards that the student's code chose."""

OPERANDS: dict[str, tuple[str, ...]] = {
    "card": ("card",),
    "default_card": ("result",),
    "rank": ("card",),
    "suit": ("card",),
    "text": ("card",),
    "equal": ("card", "card"),
    "deck": ("deck",),
    "shuffle": ("deck",),
    "deal": ("deck", "result"),
    "size": ("deck",),
    "is_empty": ("deck",),
    "hand": ("hand",),
    "add": ("hand", "card"),
    **{question.id: ("hand",) for question in QUESTIONS},
    "category": ("hand",),
    "classify": ("number", "number", "number"),
}
CLASS_OF = {
    op: {"result": "card", "number": op}.get(kinds[0], kinds[0]) for op, kinds in OPERANDS.items()
}
"""The operation that makes the object which each operation works on."""
DOINGS = {
    **dict.fromkeys(("card", "default_card"), "making a card"),
    "rank": "reading a card's rank",
    "suit": "reading a card's suit",
    "text": "printing a card",
    "equal": "comparing two cards",
    "deck": "making a deck",
    "shuffle": "shuffling",
    "deal": "dealing",
    "size": "counting the cards in a deck",
    "is_empty": "testing for an empty deck",
    "hand": "making a hand",
    "add": "adding a card to a hand",
}
"""What a message calls an operation that a binding does without a function of the student's."""
MAKERS = ("card", "deck", "hand")
"""The operations that each make an object of one class."""
CONSTRUCTORS = (*MAKERS, "default_card")


class Interface(NamedTuple):
    """What an assignment asks for beside its program. It is all that the runner knows of one."""

    makers: tuple[str, ...] = ()
    """The operations that make its classes."""
    function: str | None = None
    """The operation that is a plain function. Python may have it, and C++ is never asked."""
    assumed_headers: tuple[str, ...] = ()
    """Standard C++ headers that are supplied without a note."""


INTERFACES = {
    Assignment.FIVE_CARD: Interface(makers=MAKERS),
    # The handout says that <cmath> supplies `time`.
    Assignment.THREE_CARD: Interface(function="classify", assumed_headers=("ctime",)),
}


class Call(NamedTuple):
    """An operation and its operands. The driver keeps cards, decks and hands in numbered slots."""

    op: str
    operands: tuple[int, ...]

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that it is about, where we chose them."""
        pairs = zip(OPERANDS[self.op], self.operands, strict=False)
        return tuple(n % DUPLICATE for kind, n in pairs if kind in ("card", "number") and n < DEALT)


@lru_cache(maxsize=4096)
def line_of(call: Call) -> str:
    """A call as the driver reads it."""
    return " ".join([call.op, *map(str, call.operands)])


def call(op: str, *operands: int) -> Call:
    """Shorthand for a `Call`."""
    return Call(op, operands)


def card_of_rank(rank: int) -> Call:
    """Makes a club of any rank, even one that does not exist."""
    return Call("card", (0, rank + 1))


def building(hand: tuple[Card, ...], slot: int = 0) -> list[Call]:
    """The calls that make a hand of new cards, in slot 0 or 1."""
    calls = [call("hand", slot)]
    for card in hand:
        calls += [call("card", card + slot * DUPLICATE), call("add", slot, card + slot * DUPLICATE)]
    return calls
