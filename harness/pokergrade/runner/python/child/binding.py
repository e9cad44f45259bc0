"""The default binding: how each operation is done with the student's Python code.

A rubric's own binding defines only the functions that differ from these.
"""

from typing import Any

import student

SUITS = ("CLUBS", "DIAMONDS", "HEARTS", "SPADES")


def card(rank: int, suit: int) -> Any:
    """Ranks run from 1 (ace) to 13, and suits from 0 (clubs) to 3, in the order of `SUITS`."""
    return student.Card(rank, student.constant("Card", SUITS[suit]))


def default_card() -> Any:
    return student.Card()


def rank(card: Any) -> Any:
    values = (
        getattr(each, "value", each) for each in student.read(card, "getRank", "rank", "get_rank")
    )
    return student.first(values, lambda value: isinstance(value, int))


def suit(card: Any) -> Any:
    holder = card if hasattr(card, "CLUBS") or not hasattr(card, "Suit") else card.Suit
    constants = [next(student.read(holder, name)) for name in SUITS]
    value = student.first(student.read(card, "getSuit", "suit", "get_suit"), constants.__contains__)
    return constants.index(value) if value in constants else repr(value)


def text(card: Any) -> Any:
    kind: Any = type(card)
    if kind.__str__ is object.__str__ and student.has(card, "toString", "to_string"):
        return student.method(card, "toString", "to_string")()
    return str(card)


def equal(card: Any, other: Any) -> Any:
    return card == other


def deck() -> Any:
    return student.Deck()


def shuffle(deck: Any) -> None:
    student.method(deck, "shuffle")()


def deal(deck: Any) -> Any:
    return student.method(deck, "deal_card", "dealCard")()


def size(deck: Any) -> Any:
    if student.has(deck, "size") and not student.has(deck, "__len__"):
        return next(student.read(deck, "size"))
    return student.method(deck, "__len__")()


def is_empty(deck: Any) -> Any:
    return student.method(deck, "is_empty", "isEmpty")()


def hand() -> Any:
    return student.PokerHand()


def add(hand: Any, card: Any) -> None:
    student.method(hand, "add_card", "addCard")(card)


def royal_flush(hand: Any) -> Any:
    return student.method(hand, "is_royal_flush", "isRoyalFlush")()


def straight_flush(hand: Any) -> Any:
    return student.method(hand, "is_straight_flush", "isStraightFlush")()


def four_of_a_kind(hand: Any) -> Any:
    return student.method(hand, "is_four_of_a_kind", "isFourOfAKind")()


def full_house(hand: Any) -> Any:
    return student.method(hand, "is_full_house", "isFullHouse")()


def flush(hand: Any) -> Any:
    return student.method(hand, "is_flush", "isFlush")()


def straight(hand: Any) -> Any:
    return student.method(hand, "is_straight", "isStraight")()


def three_of_a_kind(hand: Any) -> Any:
    return student.method(hand, "is_three_of_a_kind", "isThreeOfAKind")()


def two_pair(hand: Any) -> Any:
    return student.method(hand, "is_two_pair", "isTwoPair")()


def one_pair(hand: Any) -> Any:
    return student.method(hand, "is_one_pair", "isOnePair")()


def classify(card1: int, card2: int, card3: int) -> Any:
    return student.classify(card1, card2, card3)
