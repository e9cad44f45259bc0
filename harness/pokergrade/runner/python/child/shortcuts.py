"""Does what the default binding does, without its look-ups, for the long loops."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any

import binding as default
import student

Binding = dict[str, Any]


def card_makers(binding: Binding) -> list[Callable[[], Any]]:
    """For each of the 52 cards, a function that makes it."""
    if binding["card"] is default.card:
        with suppress(Exception):
            suits = [student.constant("Card", name) for name in default.SUITS]
            return [partial(student.Card, card % 13 + 1, suits[card // 13]) for card in range(52)]
    return [partial(binding["card"], card % 13 + 1, card // 13) for card in range(52)]


def adder(binding: Binding) -> Callable[[Any], Callable[[Any], Any]]:
    """Given a hand, returns the function that adds a card to it."""
    name = _method_name(binding, "add", "add_card", "PokerHand")
    return attrgetter(name) if name else lambda hand: partial(binding["add"], hand)


def question(binding: Binding, op: str) -> Any:
    """The function that asks a hand one question."""
    name = _method_name(binding, op, f"is_{op}", "PokerHand")
    return methodcaller(name) if name else binding[op]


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
