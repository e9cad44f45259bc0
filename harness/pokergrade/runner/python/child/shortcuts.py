"""Does what the default binding does, without its look-ups, for the loop over many hands."""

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
    name = _method_name(binding, "add", "add_card")
    return attrgetter(name) if name else lambda hand: partial(binding["add"], hand)


def question(binding: Binding, op: str) -> Any:
    """The function that asks a hand one question."""
    name = _method_name(binding, op, f"is_{op}")
    return methodcaller(name) if name else binding[op]


def _method_name(binding: Binding, op: str, name: str) -> str | None:
    if binding[op] is getattr(default, op) and binding["hand"] is default.hand:
        first, *rest = name.split("_")
        with suppress(Exception):
            spellings = (name, first + "".join(map(str.title, rest)))
            return next(each for each in spellings if hasattr(student.PokerHand, each))
    return None
