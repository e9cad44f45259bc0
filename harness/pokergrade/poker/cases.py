"""The hands that a submission is asked about, in tiers, with the group that each is scored in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from pokergrade.poker.cards import Hand
from pokergrade.poker.categories import QUESTIONS, RESULTS, Category
from pokergrade.poker.chance import Chance
from pokergrade.poker.groups import Side, Traits, groups_of
from pokergrade.poker.oracle import Hands, Numbers
from pokergrade.poker.sweep import every_hand, five_card_sweep, program_sweep, three_card_sweep

NO_GROUP = 255
_BATCH = 100_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Hands that are asked together."""

    hands: Hands
    category: Numbers
    group: dict[Category, Numbers]
    """For each category, the place of each hand's group in `group_names`, or `NO_GROUP`."""

    @classmethod
    def of(cls, hands: Hands) -> "Batch":
        """Sort these hands into their groups."""
        traits = Traits(hands)
        group: dict[Category, Numbers] = {}
        for category in QUESTIONS if traits.size == 5 else RESULTS:
            group[category] = np.full(len(hands), NO_GROUP, np.uint8)
            for place, each in enumerate(groups_of(category, traits)):
                group[category][each.members] = place
        return cls(hands, traits.category, group)

    def hand(self, row: int) -> Hand:
        """One of the hands."""
        return tuple(self.hands[row].tolist())


def group_names(category: Category, size: int) -> list[tuple[str, Side]]:
    """The name and side of each of a category's groups."""
    nothing = Traits(np.zeros((0, size), np.uint8))
    return [(group.name, group.side) for group in groups_of(category, nothing)]


def plainness(hands: Hands) -> Numbers:
    """Lowest for the hands that are easiest to read: in order, and of low ranks."""
    ranks = (hands % 13).astype(np.int32)
    descents = np.count_nonzero(ranks[:, 1:] < ranks[:, :-1], axis=1)
    order: Numbers = (descents * 64 + ((ranks + 12) % 13).sum(axis=1)) * 16
    order += (hands // 13).sum(axis=1, dtype=np.int32)
    return order


@cache
def sweep(size: int, seed: int) -> Batch:
    """The second tier."""
    return Batch.of(five_card_sweep(seed) if size == 5 else three_card_sweep(seed))


@cache
def sweep_of_programs(seed: int) -> Batch:
    """The second tier, where each hand takes a run of the whole program."""
    return Batch.of(program_sweep(seed))


@cache
def first_tier(named: tuple[Hand, ...], seed: int) -> Batch:
    """The named hands, then the plainest hand of every group."""
    whole = sweep(len(named[0]), seed)
    order = np.argsort(plainness(whole.hands), kind="stable")
    firsts = (np.unique(group[order], return_index=True)[1] for group in whole.group.values())
    plainest = [whole.hand(row) for rows in firsts for row in order[rows]]
    return Batch.of(np.array(list(dict.fromkeys([*named, *plainest])), np.uint8))


def exhaustive_tier(size: int, seed: int) -> Iterator[Batch]:
    """Every five-card hand, each in a seeded order, or every ordered triple."""
    chance, hands = Chance(seed), every_hand(size)
    for start in range(0, len(hands), _BATCH):
        part = hands[start : start + _BATCH]
        yield Batch.of(chance.shuffle_cards(part) if size == 5 else part)
