"""Cards as the integers 0..51, and their written forms."""

import re
from collections.abc import Iterable

Card = int
"""The rank is `card % 13` (0 is the ace) and the suit is `card // 13`."""
Hand = tuple[Card, ...]
Pair = tuple[Hand, Hand]
"""The hands of two players."""
DeckStep = tuple[str, int, int]
"""`new`, `deal` or `shuffle`, which of two decks, and how many cards."""

FULL_DECK = range(52)
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_LETTERS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")

_WRITTEN = re.compile(f"(10|[2-9TJQKA])([{SUIT_LETTERS}{SUIT_SYMBOLS}])")


def rank_of(card: Card) -> int:
    """The rank as the five-card assignment counts it: 1 (ace) to 13 (king)."""
    return card % 13 + 1


def suit_of(card: Card) -> int:
    """The suit, as an index into `SUIT_NAMES`."""
    return card // 13


def code(card: Card) -> str:
    """The card as rubrics and results spell it: `AS`, `10H`."""
    return RANKS[card % 13] + SUIT_LETTERS[suit_of(card)]


def codes(cards: Iterable[Card]) -> tuple[str, ...]:
    """The code of each card."""
    return tuple(code(card) for card in cards)


def show(cards: Iterable[Card]) -> str:
    """The cards as feedback spells them: `A♠ 10♥`."""
    return " ".join(RANKS[card % 13] + SUIT_SYMBOLS[suit_of(card)] for card in cards)


def parse_card(text: str) -> Card:
    """Read `AS`, `th`, `10♥` and the like, or raise `ValueError`."""
    match = _WRITTEN.fullmatch(text.upper().replace("\ufe0f", ""))
    if not match:
        raise ValueError(
            f"`{text}` is not a card. Write a rank (A, 2 to 10, J, Q or K) and then a suit "
            "(C, D, H or S), such as `AS` or `10H`."
        )
    rank, suit = match.groups()
    return (SUIT_LETTERS + SUIT_SYMBOLS).index(suit) % 4 * 13 + RANKS.index(rank.replace("T", "10"))


def parse_hand(text: str) -> Hand:
    """Read cards separated by spaces or commas, or raise `ValueError`."""
    return tuple(parse_card(word) for word in text.replace(",", " ").split())
