"""The hands that a submission is asked about, in tiers, with the group that each is scored in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pokergrade.poker.cards import Hand
from pokergrade.poker.groups import HandGroup, groups_of
from pokergrade.poker.oracle import Category, Hands, Numbers, Oracle, Traits
from pokergrade.poker.sampling import SeededRandom

NO_GROUP = 255
_BATCH = 100_000
_MEASURING_HANDS = 64
_MEASURING_SEED = 0


@dataclass(frozen=True, eq=False)
class Batch:
    """Hands that are asked together."""

    hands: Hands
    category: Numbers
    group: dict[Category, Numbers]
    """For each category, the place of each hand's group in `empty_groups`, or `NO_GROUP`."""

    @classmethod
    def of(cls, oracle: Oracle, given: Hands | Sequence[Hand]) -> "Batch":
        """Sort these hands into their groups."""
        hands = np.asarray(given, np.uint8)
        traits = Traits(hands, oracle)
        group: dict[Category, Numbers] = {}
        for category in oracle.game.groups:
            group[category] = np.full(len(hands), NO_GROUP, np.uint8)
            for place, each in enumerate(groups_of(oracle.game, category, traits)):
                group[category][each.members] = place
        return cls(hands, traits.category, group)

    def hand(self, row: int) -> Hand:
        """One of the hands."""
        return tuple(self.hands[row].tolist())


def empty_groups(oracle: Oracle, category: Category) -> list[HandGroup]:
    """A category's groups in their order, with no hands in them."""
    nothing = Traits(np.zeros((0, oracle.game.hand_size), np.uint8), oracle)
    return groups_of(oracle.game, category, nothing)


def plainness(hands: Hands) -> Numbers:
    """Lowest for the hands that are easiest to read: in order, and of low ranks."""
    ranks = (hands % 13).astype(np.int32)
    descents = np.count_nonzero(ranks[:, 1:] < ranks[:, :-1], axis=1)
    order: Numbers = (descents * 64 + ((ranks + 12) % 13).sum(axis=1)) * 16
    order += (hands // 13).sum(axis=1, dtype=np.int32)
    return order


@cache
def sweep(oracle: Oracle, seed: int) -> Batch:
    """The second tier."""
    return Batch.of(oracle, oracle.game.sweep(seed))


@cache
def first_tier(oracle: Oracle, named: tuple[Hand, ...], seed: int) -> Batch:
    """The named hands, then the plainest hand of every group."""
    whole = sweep(oracle, seed)
    order = np.argsort(plainness(whole.hands), kind="stable")
    firsts = (np.unique(group[order], return_index=True)[1] for group in whole.group.values())
    plainest = [whole.hand(row) for rows in firsts for row in order[rows]]
    return Batch.of(oracle, list(dict.fromkeys([*named, *plainest])))


@cache
def _measuring_pool(oracle: Oracle) -> Batch:
    return Batch.of(oracle, oracle.game.measuring_pool())


def measuring_hands(oracle: Oracle, category: Category, groups: Sequence[int]) -> Batch:
    """Some hands of each of these groups, which are the same whatever else a run asks."""
    whole = _measuring_pool(oracle)
    members = (np.flatnonzero(whole.group[category] == group) for group in groups)
    hands = whole.hands[np.concatenate([np.resize(rows, _MEASURING_HANDS) for rows in members])]
    if not oracle.game.dealt:
        return Batch.of(oracle, hands)
    # The pool favours sorted hands, and a deal does not.
    orders = SeededRandom(_MEASURING_SEED).permutations(_MEASURING_HANDS, hands.shape[1])
    return Batch.of(oracle, np.take_along_axis(hands, np.tile(orders, (len(groups), 1)), axis=1))


def exhaustive_tier(oracle: Oracle, seed: int) -> Iterator[Batch]:
    """Every hand. The cards of one that is dealt come in a seeded order."""
    random, hands = SeededRandom(seed), oracle.game.every_hand()
    for start in range(0, len(hands), _BATCH):
        part = hands[start : start + _BATCH]
        yield Batch.of(oracle, random.shuffle_cards(part) if oracle.game.dealt else part)
