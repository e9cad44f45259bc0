"""Recognises cards in what a program prints."""

import re
from collections.abc import Sequence
from functools import cache

from pokergrade.poker.cards import FULL_DECK, SUIT_LETTERS, SUIT_NAMES, Card, suit_of

_RANK_WORDS = (
    *("ace|a|1|14", "two|deuce|2", "three|3", "four|4", "five|5", "six|6", "seven|7", "eight|8"),
    *("nine|9", "ten|t|10", "jack|j|11", "queen|q|12", "king|k|13"),
)
_SYMBOLS = ("♣♧\x05", "♦♢\x04", "♥♡\x03", "♠♤\x06")
_CARD_WORD = re.compile(
    f"(?:{'|'.join(_RANK_WORDS)})(?:e?s)?|(?:{'|'.join(name[:-1] for name in SUIT_NAMES)})s?"
    r"|[akqjt]?[cdhs]|[cdhs][akqjt]|of"
)


@cache
def _spellings(card: Card) -> re.Pattern[str]:
    number = suit_of(card)
    rank = f"(?:{_RANK_WORDS[card % 13]})"
    suit = f"(?:{SUIT_NAMES[number][:-1]}s?|{SUIT_LETTERS[number]}|[{_SYMBOLS[number]}])"
    between = r"(?: of |[ \-_:/,]{0,2})"
    either = rf"{rank}{between}{suit}|{suit}[\-_:]?{rank}"
    return re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.I)


def place_of(card: Card, text: str, own: str | None = None) -> int | None:
    """Where a card first appears, in the student's own text for it or in a usual spelling."""
    if own and (own := own.strip()):
        edges = (r"(?<!\d)" * own[0].isdigit(), r"(?!\d)" * own[-1].isdigit())
        if match := re.search(edges[0] + re.escape(own) + edges[1], text):
            return match.start()
    return match.start() if (match := _spellings(card).search(text)) else None


def shows(cards: Sequence[Card], text: str) -> bool:
    """Whether all these cards appear, by name or as their numbers."""
    numbers = set(re.findall(r"\d+", text))
    named = (card in FULL_DECK and place_of(card, text) is not None for card in cards)
    return all(str(card) in numbers for card in cards) or all(named)


def ranks_named(text: str) -> list[int]:
    """The rank of each card that a text names."""
    return [card % 13 for card in FULL_DECK if place_of(card, text) is not None]


def other_words(text: str) -> frozenset[str]:
    """The words of a text that are no part of a card's name."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return frozenset(word for word in words if not _CARD_WORD.fullmatch(word))
