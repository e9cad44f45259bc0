"""Ways to make sets of hands: every order, every suit, or at random from a seed."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pokergrade.poker.oracle import Hands, Numbers


class SeededRandom:
    """SplitMix64, whose numbers are the same under every version of NumPy and Python."""

    def __init__(self, seed: int) -> None:
        self._drawn = (seed << 32) % 2**63

    def _words(self, count: int) -> NDArray[np.uint64]:
        words = np.arange(1, count + 1, dtype=np.uint64) + np.uint64(self._drawn)
        self._drawn += count
        words *= np.uint64(0x9E3779B97F4A7C15)
        words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return np.asarray(words ^ (words >> np.uint64(31)))

    def permutations(self, count: int, size: int) -> Numbers:
        """`count` rows, each holding 0..size-1 in a random order."""
        return np.argsort(self._words(count * size).reshape(count, size), axis=1, kind="stable")

    def shuffle_cards(self, hands: Hands) -> Hands:
        """The same hands, each with its cards in a random order."""
        return np.take_along_axis(hands, self.permutations(*hands.shape), axis=1)

    def shuffle_hands(self, hands: Hands) -> Hands:
        """The same hands in a random order."""
        shuffled: Hands = hands[self.permutations(1, len(hands))[0]]
        return shuffled

    def rename_suits(self, hands: Hands) -> Hands:
        """The same hands, each with the four suits exchanged at random."""
        suits = np.take_along_axis(self.permutations(len(hands), 4), hands // 13, axis=1)
        return (suits * 13 + hands % 13).astype(np.uint8)


def with_suits(ranks: Numbers, suits: Numbers) -> Hands:
    """Each row of ranks under each row of suits."""
    return (ranks[:, None] + 13 * suits[None]).reshape(-1, ranks.shape[1]).astype(np.uint8)


def in_each_suit(hands: Hands) -> Hands:
    """Each hand four times, with its suits rotated."""
    return np.concatenate([(hands + 13 * turn) % 52 for turn in range(4)])


def in_every_order(hands: Hands) -> Hands:
    """Each hand in each order of its cards."""
    size = hands.shape[1]
    return hands[:, list(permutations(range(size)))].reshape(-1, size)


def distinct(hands: Hands) -> Hands:
    """Each hand once."""
    _, first = np.unique(hands @ 52 ** np.arange(hands.shape[1], dtype=np.int64), return_index=True)
    kept: Hands = hands[first]
    return kept
