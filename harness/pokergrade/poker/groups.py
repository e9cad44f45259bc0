"""The named groups that each category's hands are scored in.

A category has *yes* groups, which divide its own hands, and *no* groups, which divide the hands
of every later category. Each hand is in the first group that describes it. The groups follow the
usual mistakes, so that a rare fault costs a part of a criterion. The hands of earlier categories
that the course lacks come down to it too, in one more group on each side.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pokergrade.poker.cards import SUIT_NAMES
from pokergrade.poker.oracle import Category, Game, GroupRow, HandTest, Mask, Traits, among

Side = Literal["yes", "no"]
_LACKING = "a hand of a category that the course leaves out"


@dataclass(frozen=True)
class HandGroup:
    """One named group, and which of some hands are in it."""

    name: str
    side: Side
    members: Mask
    is_other: bool
    """True for "any other hand", whose name says nothing of its hands."""


def groups_of(game: Game, category: Category, traits: Traits) -> list[HandGroup]:
    """Divide the hands that are asked about `category`: its own, and every later one."""
    yes, no = game.groups[category]
    sides: list[tuple[Side, list[GroupRow], Mask]] = [
        ("yes", yes, traits.category == int(category)),
        ("no", no, traits.category > int(category)),
    ]
    groups = []
    for side, rows, left in sides:
        for name, test in rows:
            members = left & test(traits)
            left = left & ~members
            groups.append(HandGroup(name, side, members, (name, test) == OTHER))
    oracle = traits.oracle
    lacking = [each for each in oracle.without if each < category and each is not game.not_a_hand]
    for side in ("yes", "no") if lacking else ():
        own = [each for each in lacking if (oracle.counted_as(each) is category) == (side == "yes")]
        groups.append(HandGroup(_LACKING, side, among(traits.category, own), True))
    return groups


def any_hand(t: Traits) -> Mask:
    return np.ones(len(t.hands), bool)


def is_a(*categories: Category) -> HandTest:
    """Hands of any of these categories."""
    return lambda t: among(t.category, categories)


def both(first: HandTest, second: HandTest) -> HandTest:
    return lambda t: first(t) & second(t)


def suit_pairs(count: int) -> HandTest:
    """Hands with so many pairs of cards of one suit."""
    return lambda t: t.suit_pairs == count


def _in_suit(suit: int) -> HandTest:
    return lambda t: t.hands[:, 0] // 13 == suit


def has_ace(t: Traits) -> Mask:
    return np.asarray(t.rank_set & 1 != 0)


def by_suit(name: str) -> list[GroupRow]:
    """A group for each suit of the first card."""
    return [(f"{name} in {suit}", _in_suit(index)) for index, suit in enumerate(SUIT_NAMES)]


def straights(name: str) -> list[GroupRow]:
    """The groups of straights. The rules leave some of them empty."""
    return [
        (f"{name} with the ace high", lambda t: t.ace_high),
        (f"{name} with the ace low", lambda t: t.ace_low),
        (f"{name} up to the king", lambda t: t.king_high),
        (f"{name} with no ace or king", any_hand),
    ]


def near_royal(flush: Category, straight: Category) -> list[GroupRow]:
    """The hands most easily taken for royal, given the straight flush and the straight."""
    return [
        ("a straight flush with the ace low", both(is_a(flush), lambda t: t.ace_low)),
        ("a straight flush up to the king", both(is_a(flush), lambda t: t.king_high)),
        ("a straight flush with no ace or king", is_a(flush)),
        ("an ace-high straight in mixed suits", both(is_a(straight), lambda t: t.ace_high)),
    ]


def near_straight_flush(flush: Category, straight: Category) -> list[GroupRow]:
    """The hands that are half of a straight flush."""
    return [
        ("a flush that wraps around the ace", both(is_a(flush), lambda t: t.wraps)),
        *((f"{name} in one suit", both(is_a(flush), test)) for name, test in BARRED_RUNS),
        ("a flush that is not a straight", is_a(flush)),
        ("a straight in mixed suits", is_a(straight)),
    ]


def named(*categories: Category) -> list[GroupRow]:
    """A group for each of these categories."""
    return [(category.phrase, is_a(category)) for category in categories]


BARRED_RUNS: list[GroupRow] = [
    ("a run with the ace low", lambda t: t.ace_low),
    ("a run with the ace high", lambda t: t.ace_high),
]
"""No groups, which are empty unless the ace may stand at only one end."""
WRAPS: GroupRow = ("a run that wraps around the ace", lambda t: t.wraps)
OTHER: GroupRow = ("any other hand", any_hand)
