"""Seeded random numbers that are the same under every version of NumPy and Python."""

import numpy as np
from numpy.typing import NDArray

from pokergrade.poker.oracle import Hands, Numbers


class Chance:
    """The SplitMix64 generator, many numbers at a time."""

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
