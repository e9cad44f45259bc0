"""What is printed on a playing card."""

from dataclasses import dataclass

from pokergrade.poker.cards import RANKS, SUIT_NAMES, SUIT_SYMBOLS, parse_card, rank_of, suit_of

_SPOKEN = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


@dataclass(frozen=True)
class Face:
    """One card, ready to draw."""

    rank: str
    symbol: str
    suit: str
    spoken: str
    """For a screen reader: "ace of spades"."""


def face(code: str) -> Face | None:
    """The face of a code such as `10H`, or None when the code names no card."""
    try:
        card = parse_card(code)
    except ValueError:
        return None
    rank, suit = RANKS[rank_of(card) - 1], SUIT_NAMES[suit_of(card)]
    return Face(rank, SUIT_SYMBOLS[suit_of(card)], suit, f"{_SPOKEN.get(rank, rank)} of {suit}")
