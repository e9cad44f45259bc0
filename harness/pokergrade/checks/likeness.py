"""Says what the failing hands have in common, when no misconception accounts for them."""

from collections.abc import Iterator

import numpy as np

from pokergrade.poker.cards import RANKS, SUIT_NAMES, Hand
from pokergrade.poker.oracle import Hands, Mask, Oracle, Traits
from pokergrade.poker.tiers import plainness

_MOST_TRAITS = 3
_TELLING = 0.7
"""A trait is worth telling if at most this share of the passing hands has it too."""
_SPLITS = {(5, 0): "all of one suit", (4, 1): "four and one", (3, 2): "three and two"}
_PLACES = ("first", "second", "third", "fourth", "fifth")
_RANK_NAMES = {"A": "an ace", "J": "a jack", "Q": "a queen", "K": "a king", "8": "an 8"}
_COUNTS = {2: "the pair is the two", 3: "the three of a kind is the three", 4: "the four are the"}


def in_common(oracle: Oracle, failing: Hands, passing: Hands) -> str | None:
    """A sentence on the few traits that every failing hand has and that rule out most others."""
    hands, count = np.concatenate([failing, passing]), len(failing)
    shared = {
        name: has[count:] for name, has in _descriptions(Traits(hands, oracle)) if has[:count].all()
    }
    left = np.ones(len(passing), bool)
    told: list[str] = []
    while shared and left.any() and len(told) < _MOST_TRAITS:
        name = min(shared, key=lambda each: np.count_nonzero(shared[each] & left))
        if np.count_nonzero(shared[name] & left) > _TELLING * np.count_nonzero(left):
            break
        left &= shared.pop(name)
        told.append(name)
    return f"It goes wrong only when {', and '.join(told)}." if told else None


def nearest(hand: Hand, passing: Hands) -> Hand:
    """The passing hand that is most like a failing one: in ranks, then in suits, then in order."""
    own, ranks = np.array(hand), np.sort(passing % 13, axis=1).astype(int)
    in_hand = (passing[:, :, None] % 13 == np.arange(13)).sum(axis=1)
    changed = np.abs(in_hand - np.bincount(own % 13, minlength=13)).sum(axis=1)
    moved = np.abs(ranks - np.sort(own % 13)).sum(axis=1)
    others = np.count_nonzero(~np.isin(passing, own), axis=1)
    best = np.lexsort(
        (plainness(passing), np.count_nonzero(passing != own, axis=1), others, moved, changed)
    )[0]
    return tuple(passing[best].tolist())


def _descriptions(traits: Traits) -> Iterator[tuple[str, Mask]]:
    """Of two that tell the same, the earlier is told."""
    hands, size = traits.hands, traits.size
    ranks, suits = hands % 13, hands // 13
    ace_high = np.sort((ranks + 12) % 13, axis=1)
    for suit, name in enumerate(SUIT_NAMES):
        yield f"the cards are all {name}", (suits == suit).all(axis=1)
    for suit, name in enumerate(SUIT_NAMES):
        yield f"the cards are not all {name}", ~(suits == suit).all(axis=1)
    yield "the ranks are in a row", traits.straight
    yield "the ranks run up to the ace", traits.straight & traits.ace_high
    longest_suits = np.sort((suits[:, :, None] == np.arange(4)).sum(axis=1), axis=1)[:, [-1, -2]]
    for split, name in _SPLITS.items():
        yield f"the suits are {name}", (longest_suits == split).all(axis=1)
    counts = (ranks[:, :, None] == np.arange(13)).sum(axis=1)
    for count, words in _COUNTS.items():
        only = (counts.max(axis=1) == count) & (np.count_nonzero(counts == count, axis=1) == 1)
        for end, first in (("highest", size - count), ("lowest", 0)) if count < size else ():
            yield (
                f"{words} {end} cards",
                only & (ace_high[:, first] == ace_high[:, first + count - 1]),
            )
    for rank, symbol in enumerate(RANKS):
        name, plural = (
            _RANK_NAMES.get(symbol, f"a {symbol}"),
            _RANK_NAMES.get(symbol, symbol).split()[-1],
        )
        for count, word in ((4, "four"), (3, "three"), (2, "two")):
            yield f"the hand holds {word} {plural}s", counts[:, rank] == count
        yield f"the hand holds {name}", counts[:, rank] > 0
        yield f"the highest card is {name}", ace_high[:, -1] == (rank + 12) % 13
        yield f"the lowest card is {name}", ace_high[:, 0] == (rank + 12) % 13
    yield "the hand has no ace", counts[:, 0] == 0
    for rank in range(2, 12):
        yield f"every card is {RANKS[rank]} or higher", ace_high[:, 0] >= rank - 1
        yield f"no card is above {RANKS[rank]}", ace_high[:, -1] <= rank - 1
    for one in range(size):
        for other in range(one + 1, size):
            cards = f"the {_PLACES[one]} and {_PLACES[other]} cards"
            yield f"{cards} share a rank", ranks[:, one] == ranks[:, other]
            yield f"{cards} share a suit", suits[:, one] == suits[:, other]
    for suit, name in enumerate(SUIT_NAMES):
        yield f"the hand holds {name}", (suits == suit).any(axis=1)
    yield (
        "the cards are not in order",
        np.asarray((np.diff(ranks.astype(int), axis=1) < 0).any(axis=1)),
    )
