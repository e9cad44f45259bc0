"""Does what the default binding does, without its look-ups, for the long loops."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import attrgetter, methodcaller
from types import FunctionType
from typing import Any

import binding as default
import student

Binding = dict[str, Any]
QUESTIONS = (
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight"),
    *("three_of_a_kind", "two_pair", "one_pair"),
)
YES, NO = b"yn"


def card_maker(binding: Binding) -> tuple[Callable[[int, Any], Any], list[Any]]:
    """The function that makes a card, and its two arguments for each of the 52."""
    make, suits = binding["card"], [0, 1, 2, 3]
    if make is default.card:
        with suppress(Exception):
            make, suits = student.Card, [student.constant("Card", name) for name in default.SUITS]
    return make, [(card % 13 + 1, suits[card // 13]) for card in range(52)]


def hand_maker(binding: Binding) -> Any:
    """The function that makes an empty hand."""
    if binding["hand"] is default.hand:
        with suppress(Exception):
            return student.PokerHand
    return binding["hand"]


def adder(binding: Binding) -> Callable[[Any], Callable[[Any], Any]]:
    """Given a hand, returns the function that adds a card to it."""
    name = _method_name(binding, "add", "add_card", "PokerHand")
    return attrgetter(name) if name else lambda hand: partial(binding["add"], hand)


def question(binding: Binding, op: str) -> Any:
    """The function that asks a hand one question."""
    name = _method_name(binding, op, f"is_{op}", "PokerHand")
    return methodcaller(name) if name else binding[op]


def interview(binding: Binding) -> Callable[..., None] | None:
    """`_interview` with the student's spellings, if every question is a method."""
    names = {f"is_{op}": _method_name(binding, op, f"is_{op}", "PokerHand") for op in QUESTIONS}
    if not all(names.values()):
        return None
    code = _interview.__code__
    spelt = tuple(names.get(name) or name for name in code.co_names)
    return FunctionType(code.replace(co_names=spelt), globals())


def _interview(hand: Any, depth: int, put: Callable[[int], None]) -> None:
    """Ask the first `depth` questions. Python speeds up a call only where it is written out."""
    put(YES if hand.is_royal_flush() else NO)
    if depth > 1:
        put(YES if hand.is_straight_flush() else NO)
    if depth > 2:
        put(YES if hand.is_four_of_a_kind() else NO)
    if depth > 3:
        put(YES if hand.is_full_house() else NO)
    if depth > 4:
        put(YES if hand.is_flush() else NO)
    if depth > 5:
        put(YES if hand.is_straight() else NO)
    if depth > 6:
        put(YES if hand.is_three_of_a_kind() else NO)
    if depth > 7:
        put(YES if hand.is_two_pair() else NO)
    if depth > 8:
        put(YES if hand.is_one_pair() else NO)


def dealer(binding: Binding) -> Callable[[Any], Callable[[], Any]]:
    """Given a deck, returns the function that deals from it."""
    name = _method_name(binding, "deal", "deal_card", "Deck")
    return attrgetter(name) if name else lambda deck: partial(binding["deal"], deck)


def face_reader(binding: Binding, cards: list[Any], by_text: bool) -> Callable[[Any], Any]:
    """The quickest way to tell these cards, and others like them, apart."""
    plain = attrgetter("rank", "suit")
    with suppress(Exception):
        faces = set(map(plain, cards))
        if len(faces) == len(cards) and not any(callable(part) for face in faces for part in face):
            return plain
    if by_text:
        return lambda card: str(binding["text"](card))
    return lambda card: (str(binding["rank"](card)), str(binding["suit"](card)))


def _method_name(binding: Binding, op: str, name: str, owner: str) -> str | None:
    if binding[op] is getattr(default, op):
        first, *rest = name.split("_")
        with suppress(Exception):
            spellings = (name, first + "".join(map(str.title, rest)))
            return next(each for each in spellings if hasattr(getattr(student, owner), each))
    return None
