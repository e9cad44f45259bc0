"""The mistaken tests for straights, flushes and matching ranks that both assignments share."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from pokergrade.poker.groups import Traits
from pokergrade.poker.oracle import Mask, Numbers, equal_pairs

Variants = Iterator[tuple[str, Mask]]
"""A misconception's id, and the hands that pass the test as it has it."""


class Shapes:
    """The right tests on some hands, and their mistaken forms."""

    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        size = traits.size
        self.ace_low, self.ace_high = traits.runs_from(0), traits.runs_from(14 - size)
        self.king_high = traits.runs_from(13 - size)
        self.straight = traits.runs_from(*range(15 - size))
        self.flush = np.asarray(traits.suit_pairs == size * (size - 1) // 2)
        self.none = np.zeros(len(traits.hands), bool)
        self.sorted_ranks = (traits.ranks, np.sort((traits.ranks + 12) % 13, axis=1))
        """With the ace low, and with the ace high."""

    def straights(self) -> Variants:
        """Mistaken tests for a straight."""
        size = self.traits.size
        yield "ace_not_low", self.straight & ~self.ace_low
        yield "ace_not_high", self.straight & ~self.ace_high
        wraps = range(15 - size, 13)
        for lowest in (some for count in range(1, size) for some in combinations(wraps, count)):
            yield "straight_wraps", self.straight | self.traits.runs_from(*lowest)
        low, high = (ranks[:, -1] - ranks[:, 0] == size - 1 for ranks in self.sorted_ranks)
        for spans in (low, high, low | high):
            yield "straight_by_span", self.straight | spans

    def flushes(self) -> Variants:
        """Mistaken tests for a flush: on the cards as they come, or once they are sorted."""
        hands, size = self.traits.hands, self.traits.size
        by_rank = [np.argsort((hands + turn) % 13, axis=1, kind="stable") for turn in (0, 12)]
        for cards in (hands, *(np.take_along_axis(hands, order, axis=1) for order in by_rank)):
            for count in range(2, size):
                for places in combinations(range(size), count):
                    same = equal_pairs(cards[:, places] // 13) == count * (count - 1) // 2
                    yield "flush_skips_card", np.asarray(same)

    def royals(self) -> Variants:
        """Mistaken tests for a royal flush."""
        yield "royal_ignores_suit", self.ace_high
        for others in (self.straight, self.ace_low, self.king_high, self.ace_low | self.king_high):
            yield "royal_any_straight_flush", self.flush & (self.ace_high | others)

    def positions(self, own: Mask, missed: Mask) -> Variants:
        """A test for matching ranks that misses some of their places in the sorted hand."""
        for ranks in self.sorted_ranks:
            places: Numbers = (ranks[:, 1:] == ranks[:, :-1]) @ (1 << np.arange(ranks.shape[1] - 1))
            found = np.isin(places, np.unique(places[own & ~missed]))
            if (own & found).any():
                yield "group_position", own & found
