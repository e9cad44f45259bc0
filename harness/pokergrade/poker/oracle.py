"""The right category of any number of hands at once, in any game and under any rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokergrade.poker.cards import Hand
from pokergrade.poker.rules import ACE_LOW_RUN, Rules, ace_high_run, ranks_of_run, wrapping_runs

Hands = NDArray[np.uint8]
"""One hand to a row."""
Numbers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
_RANK_BITS = 1 << np.arange(256, dtype=np.int32) % 13


class Category(IntEnum):
    """What a hand is called, as the number that arrays hold. A smaller one is tested earlier.

    Each assignment has numbers of its own, so that no category equals another assignment's.
    """

    @property
    def id(self) -> str:
        """The name used in rubrics and results, such as `full_house`."""
        return self.name.lower()

    @property
    def label(self) -> str:
        """The name used in a heading, such as "Three of a Kind"."""
        return self.id.replace("_", " ").title().replace(" Of A ", " of a ")

    @property
    def phrase(self) -> str:
        """The name used in a sentence, such as "a full house"."""
        if self.name in ("NOTHING", "HIGH_CARD"):
            return "a hand with nothing" if self.name == "NOTHING" else "a high-card hand"
        words = self.id.replace("_", " ")
        return f"a {words}" if words.endswith(("flush", "house", "straight")) else words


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


class Traits:
    """Facts about many hands at once, each worked out when it is first needed."""

    def __init__(self, hands: Hands, oracle: "Oracle") -> None:
        self.hands = hands
        self.size: int = hands.shape[1]
        self.oracle = oracle

    @cached_property
    def category(self) -> Numbers:
        """The first category whose test each hand passes."""
        game = self.oracle.game
        return game.first_match(game.tests(self))

    @cached_property
    def rank_set(self) -> Numbers:
        """The ranks present, one bit to a rank, with the ace lowest."""
        sets = np.zeros(len(self.hands), np.int32)
        for cards in self.hands.T:
            sets |= _RANK_BITS.take(cards)
        return sets

    @cached_property
    def ranks(self) -> Hands:
        """Ascending, with the ace low."""
        return np.sort(self.hands % 13, axis=1)

    @cached_property
    def rank_pairs(self) -> Numbers:
        """n cards of one rank make n(n-1)/2 pairs, and the total differs for each shape of hand."""
        return equal_pairs(self.hands % 13)

    @cached_property
    def suit_pairs(self) -> Numbers:
        """6 when four cards share a suit, and 4 when the suits split three and two."""
        return equal_pairs(self.hands // 13)

    @cached_property
    def flush(self) -> Mask:
        return np.asarray(self.suit_pairs == comb(self.size, 2))

    @cached_property
    def straight(self) -> Mask:
        return self.runs_from(*self.oracle.rules.straight_runs(self.size))

    @cached_property
    def royal_ranks(self) -> Mask:
        """The hands that are royal if they are of one suit."""
        return self.runs_from(*self.oracle.rules.royal_runs(self.size))

    @cached_property
    def ace_low(self) -> Mask:
        """This run and the next three are told whether or not the rules call them straights."""
        return self.runs_from(ACE_LOW_RUN)

    @cached_property
    def king_high(self) -> Mask:
        return self.runs_from(ace_high_run(self.size) - 1)

    @cached_property
    def ace_high(self) -> Mask:
        return self.runs_from(ace_high_run(self.size))

    @cached_property
    def wraps(self) -> Mask:
        return self.runs_from(*wrapping_runs(self.size))

    def runs_from(self, *lowest: int) -> Mask:
        """The hands whose ranks are consecutive, starting at one of these."""
        runs = (ranks_of_run(each, self.size) for each in lowest)
        return among(self.rank_set, [sum(1 << rank for rank in run) for run in runs])


CategoryTests = dict[Category, Mask]
"""The hands that pass the test for each category, whether or not an earlier one takes them."""
HandTest = Callable[[Traits], Mask]
GroupRow = tuple[str, HandTest]
"""The name of a group, and the hands that it describes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """All that is particular to the hands of one assignment."""

    hand_size: int
    dealt: bool
    """True when a hand comes from one deck: no card is repeated, and their order is chance."""
    categories: tuple[Category, ...]
    royal: Category
    not_a_hand: Category | None = None
    """The category of cards that no deck deals."""
    is_also: Mapping[Category, tuple[Category, ...]]
    """The next weaker categories that each one's hands surely belong to, in order."""
    may_be_also: Mapping[Category, tuple[Category, ...]]
    """Those that they belong to by one reading, as three of a kind holds a pair."""
    tests: Callable[[Traits], CategoryTests]
    """For each category but the last, in order."""
    groups: Mapping[Category, tuple[list[GroupRow], list[GroupRow]]]
    """The *yes* and the *no* groups of each category but the last."""
    sweep: Callable[[int], Hands]
    """For a seed, the hands that every submission is asked about, whatever the rules."""
    sweep_covers: str
    measuring_pool: Callable[[], Hands]
    """The hands from which a few of each group are taken, to measure how much of it is wrong."""
    every_hand: Callable[[], Hands]
    every_hand_covers: str

    def first_match(self, tests: CategoryTests) -> Numbers:
        """For each hand, the first of these tests that it passes, or else the last category."""
        numbers = [int(category) for category in tests]
        return np.select(list(tests.values()), numbers, int(self.categories[-1])).astype(np.uint8)


@dataclass(frozen=True)
class Oracle:
    """One game under one course's rules."""

    game: Game
    rules: Rules
    without: frozenset[Category] = frozenset()
    """The categories that the course does not ask for. Their hands keep their own numbers."""

    @property
    def with_royal(self) -> "Oracle":
        """The same, if the best straight flush is royal. A program may always call it so."""
        return replace(self, rules=replace(self.rules, royal=True))

    def asks_for(self, category: Category) -> bool:
        """Whether the course asks for a category by name."""
        return category not in self.without and (self.rules.royal or category != self.game.royal)

    def counted_as(self, category: Category) -> Category:
        """The first category of the course that all the hands of this one belong to."""
        if self.asks_for(category):
            return category
        weaker = map(self.counted_as, self.game.is_also.get(category, ()))
        return min(weaker, default=self.game.categories[-1])

    def categorise(self, hands: Hands) -> Numbers:
        """The number of each hand's category."""
        return Traits(hands, self).category

    def category_of(self, hand: Hand) -> Category:
        """The category of one hand."""
        return _category_of(self, hand)


@lru_cache(maxsize=4096)
def _category_of(oracle: Oracle, hand: Hand) -> Category:
    [number] = oracle.categorise(np.array([hand], np.uint8)).tolist()
    return next(each for each in oracle.game.categories if each == number)
