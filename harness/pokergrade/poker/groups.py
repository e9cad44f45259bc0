"""The named groups that each category's hands are scored in.

A category has *yes* groups, which divide its own hands, and *no* groups, which divide the hands
of every later category. Each hand is in the first group that describes it. The groups follow the
usual mistakes, so that a rare fault costs a part of a criterion.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pokergrade.poker.cards import SUIT_NAMES
from pokergrade.poker.categories import Category, Five, Three
from pokergrade.poker.oracle import (
    Hands,
    Mask,
    Numbers,
    among,
    categorise,
    equal_pairs,
    rank_sets,
    run_of,
)

Side = Literal["yes", "no"]
ANY_OTHER = "any other hand"
_ACE = 0


class Traits:
    """Facts about many hands at once, each worked out when it is first needed."""

    def __init__(self, hands: Hands) -> None:
        self.hands = hands
        self.size: int = hands.shape[1]
        self.category = categorise(hands)
        self.rank_set = rank_sets(hands)

    @cached_property
    def ranks(self) -> Hands:
        """Ascending, with the ace low."""
        return np.sort(self.hands % 13, axis=1)

    @cached_property
    def suit_pairs(self) -> Numbers:
        """6 when four cards share a suit, and 4 when the suits split three and two."""
        return equal_pairs(self.hands // 13)

    def runs_from(self, *lowest: int) -> Mask:
        """The hands whose ranks are consecutive, starting at one of these."""
        return among(self.rank_set, [run_of(rank, self.size) for rank in lowest])


Test = Callable[[Traits], Mask]
Row = tuple[str, Test]


def _rest(t: Traits) -> Mask:
    return np.ones(len(t.hands), bool)


def _is(*categories: Category) -> Test:
    return lambda t: among(t.category, categories)


def _both(first: Test, second: Test) -> Test:
    return lambda t: first(t) & second(t)


def _from(lowest: int) -> Test:
    return lambda t: t.runs_from(lowest)


def _same_rank(left: int, right: int) -> Test:
    return lambda t: t.ranks[:, left] == t.ranks[:, right]


def _same_rank_as_given(left: int, right: int) -> Test:
    return lambda t: t.hands[:, left] % 13 == t.hands[:, right] % 13


def _same_card(left: int, right: int) -> Test:
    return lambda t: t.hands[:, left] == t.hands[:, right]


def _suit_pairs(count: int) -> Test:
    return lambda t: t.suit_pairs == count


def _in_suit(suit: int) -> Test:
    return lambda t: t.hands[:, 0] // 13 == suit


def _has_ace(t: Traits) -> Mask:
    return np.asarray(t.rank_set & 1 != 0)


def _king_high(t: Traits) -> Mask:
    return t.runs_from(13 - t.size)


def _ace_high(t: Traits) -> Mask:
    return t.runs_from(14 - t.size)


def _wraps(t: Traits) -> Mask:
    return t.runs_from(*range(15 - t.size, 13))


def _spans_a_straight(t: Traits) -> Mask:
    return np.asarray(t.ranks[:, -1] - t.ranks[:, 0] == t.size - 1)


def _four_in_a_row(t: Traits) -> Mask:
    ranks = t.rank_set | (t.rank_set & 1) << 13  # The ace counts high too.
    return np.asarray(ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 != 0)


def _by_suit(name: str) -> list[Row]:
    return [(f"{name} in {suit}", _in_suit(index)) for index, suit in enumerate(SUIT_NAMES)]


def _straights(name: str) -> list[Row]:
    return [
        (f"{name} with the ace low", _from(_ACE)),
        (f"{name} up to the king", _king_high),
        (f"{name} with no ace or king", _rest),
    ]


def _near_royal(flush: Category, straight: Category) -> list[Row]:
    return [
        ("a straight flush with the ace low", _both(_is(flush), _from(_ACE))),
        ("a straight flush up to the king", _both(_is(flush), _king_high)),
        ("a straight flush with no ace or king", _is(flush)),
        ("an ace-high straight in mixed suits", _both(_is(straight), _ace_high)),
    ]


def _near_straight_flush(flush: Category, straight: Category) -> list[Row]:
    return [
        ("a flush that wraps around the ace", _both(_is(flush), _wraps)),
        ("a flush that is not a straight", _is(flush)),
        ("a straight in mixed suits", _is(straight)),
    ]


def _named(*categories: Category) -> list[Row]:
    return [(category.phrase, _is(category)) for category in categories]


_ACE_HIGH: Row = ("a straight with the ace high", _ace_high)
_WRAPS: Row = ("a run that wraps around the ace", _wraps)
_SPANS: Row = ("a hand as wide as a straight that repeats a rank", _spans_a_straight)
_FOUR_SUITED: Row = ("four cards of one suit", _suit_pairs(6))
_THREE_AND_TWO: Row = ("suits split three and two", _suit_pairs(4))
_OTHER: Row = (ANY_OTHER, _rest)

_FIVE: dict[Category, tuple[list[Row], list[Row]]] = {
    Five.ROYAL_FLUSH: (
        _by_suit("a royal flush"),
        [*_near_royal(Five.STRAIGHT_FLUSH, Five.STRAIGHT), *_named(Five.FLUSH), _OTHER],
    ),
    Five.STRAIGHT_FLUSH: (
        _straights("a straight flush"),
        [*_near_straight_flush(Five.FLUSH, Five.STRAIGHT), _OTHER],
    ),
    Five.FOUR_OF_A_KIND: (
        [
            ("four of a kind in a hand with an ace", _has_ace),
            ("four of a kind with a higher fifth card", _same_rank(0, 1)),
            ("four of a kind with a lower fifth card", _rest),
        ],
        [*_named(Five.FULL_HOUSE, Five.THREE_OF_A_KIND, Five.TWO_PAIR), _OTHER],
    ),
    Five.FULL_HOUSE: (
        [
            ("a full house with aces", _has_ace),
            ("a full house whose three are lower than its pair", _same_rank(0, 2)),
            ("a full house whose three are higher than its pair", _rest),
        ],
        [*_named(Five.THREE_OF_A_KIND, Five.TWO_PAIR, Five.ONE_PAIR), _OTHER],
    ),
    Five.FLUSH: (
        _by_suit("a flush"),
        [_FOUR_SUITED, _THREE_AND_TWO, *_named(Five.STRAIGHT), _OTHER],
    ),
    Five.STRAIGHT: (
        [_ACE_HIGH, *_straights("a straight")],
        [_WRAPS, _SPANS, ("four ranks in a row", _four_in_a_row), _OTHER],
    ),
    Five.THREE_OF_A_KIND: (
        [
            ("three of a kind in a hand with an ace", _has_ace),
            ("three of a kind as the lowest cards", _same_rank(0, 2)),
            ("three of a kind as the middle cards", _same_rank(1, 3)),
            ("three of a kind as the highest cards", _rest),
        ],
        [*_named(Five.TWO_PAIR, Five.ONE_PAIR), _OTHER],
    ),
    Five.TWO_PAIR: (
        [
            ("two pair in a hand with an ace", _has_ace),
            ("two pair with a higher fifth card", _same_rank(2, 3)),
            ("two pair with the fifth card between them", _same_rank(0, 1)),
            ("two pair with a lower fifth card", _rest),
        ],
        [*_named(Five.ONE_PAIR), _FOUR_SUITED, _OTHER],
    ),
    Five.ONE_PAIR: (
        [
            ("one pair in a hand with an ace", _has_ace),
            ("one pair as the lowest cards", _same_rank(0, 1)),
            ("one pair as the highest cards", _same_rank(3, 4)),
            ("one pair among the middle cards", _rest),
        ],
        [("a high-card hand with an ace", _has_ace), ("a high-card hand with no ace", _rest)],
    ),
}

_THREE: dict[Category, tuple[list[Row], list[Row]]] = {
    Three.ILLEGAL_INPUT: (
        [
            ("one card three times", _both(_same_card(0, 1), _same_card(1, 2))),
            ("equal first and second cards", _same_card(0, 1)),
            ("equal second and third cards", _same_card(1, 2)),
            ("equal first and third cards", _rest),
        ],
        [*_named(Three.THREE_OF_A_KIND, Three.ONE_PAIR), ("three different ranks", _rest)],
    ),
    Three.THREE_OF_A_KIND: (
        [("three aces", _has_ace), ("three of a kind other than aces", _rest)],
        [*_named(Three.ONE_PAIR), ("three cards of one suit", _suit_pairs(3)), _OTHER],
    ),
    Three.ONE_PAIR: (
        [
            ("a pair in the first and second cards", _same_rank_as_given(0, 1)),
            ("a pair in the second and third cards", _same_rank_as_given(1, 2)),
            ("a pair in the first and third cards", _rest),
        ],
        [("two cards of one suit", _suit_pairs(1)), _OTHER],
    ),
    Three.ROYAL_STRAIGHT_FLUSH: (
        _by_suit("a royal straight flush"),
        [*_near_royal(Three.STRAIGHT_FLUSH, Three.STRAIGHT), *_named(Three.FLUSH), _OTHER],
    ),
    Three.STRAIGHT_FLUSH: (
        _straights("a straight flush"),
        [*_near_straight_flush(Three.FLUSH, Three.STRAIGHT), _OTHER],
    ),
    Three.FLUSH: (
        _by_suit("a flush"),
        [*_named(Three.STRAIGHT), ("two cards of one suit", _suit_pairs(1)), _OTHER],
    ),
    Three.STRAIGHT: (
        [_ACE_HIGH, *_straights("a straight")],
        [_WRAPS, ("a hand with an ace and no run", _has_ace), _OTHER],
    ),
}


@dataclass(frozen=True)
class HandGroup:
    """One named group, and which of some hands are in it."""

    name: str
    side: Side
    members: Mask


def groups_of(category: Category, traits: Traits) -> list[HandGroup]:
    """Divide the hands that are asked about `category`: its own, and every later one."""
    yes, no = (_FIVE if isinstance(category, Five) else _THREE)[category]
    sides: list[tuple[Side, list[Row], Mask]] = [
        ("yes", yes, traits.category == int(category)),
        ("no", no, traits.category > int(category)),
    ]
    groups = []
    for side, rows, left in sides:
        for name, test in rows:
            members = left & test(traits)
            left = left & ~members
            groups.append(HandGroup(name, side, members))
    return groups
