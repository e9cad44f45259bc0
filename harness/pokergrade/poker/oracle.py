"""The right category of any number of hands at once."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokergrade.poker.cards import Hand
from pokergrade.poker.categories import Category, Five, Three

Hands = NDArray[np.uint8]
"""One hand to a row."""
Numbers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
_RANK_BITS = 1 << np.arange(256, dtype=np.int32) % 13


def run_of(lowest: int, length: int) -> int:
    """The rank set of consecutive ranks, continuing from the king to the ace."""
    return sum(1 << (lowest + step) % 13 for step in range(length))


def rank_sets(hands: Hands) -> Numbers:
    """The ranks present in each hand, one bit to a rank, with the ace lowest."""
    sets = np.zeros(len(hands), np.int32)
    for cards in hands.T:
        sets |= _RANK_BITS.take(cards)
    return sets


def among(values: Numbers, wanted: Iterable[int]) -> Mask:
    """`np.isin`, but quicker when few are wanted."""
    found = np.zeros(len(values), bool)
    for each in wanted:
        found |= values == int(each)
    return found


def equal_pairs(values: Hands) -> Numbers:
    """How many pairs of columns are equal in each row."""
    pairs = np.zeros(len(values), np.uint8)
    for left, right in combinations(values.T.copy(), 2):
        pairs += left == right
    return pairs


def categorise(hands: Hands) -> Numbers:
    """The `Five` or `Three` number of each hand, according to its size."""
    size = hands.shape[1]
    ranks = rank_sets(hands)
    runs = [run_of(lowest, size) for lowest in range(15 - size)]
    straight = among(ranks, runs)
    flush = equal_pairs(hands // 13) == size * (size - 1) // 2
    royal = flush & (ranks == runs[-1])
    # n cards of one rank make n(n-1)/2 pairs, and that total differs for every shape of hand.
    pairs = equal_pairs(hands % 13)
    if size == 5:
        tests = [royal, straight & flush, pairs == 6, pairs == 4, flush, straight]
        tests += [pairs == 3, pairs == 2, pairs == 1]
    else:
        tests = [equal_pairs(hands) > 0, pairs == 3, pairs == 1]
        tests += [royal, straight & flush, flush, straight]
    return np.select(tests, list(range(len(tests))), len(tests)).astype(np.uint8)


@lru_cache(maxsize=4096)
def category_of(hand: Hand) -> Category:
    """The category of one hand of five or three cards."""
    number = int(categorise(np.array([hand], np.uint8))[0])
    return Five(number) if len(hand) == 5 else Three(number)
