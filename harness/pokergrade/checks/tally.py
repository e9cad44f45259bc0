"""Counts one category's right and wrong answers by group, and picks the hands to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pokergrade.poker.cards import Hand
from pokergrade.poker.cases import NO_GROUP, Batch, group_names, plainness
from pokergrade.poker.categories import Category
from pokergrade.poker.groups import ANY_OTHER, Side
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Group
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.options import CategoryOptions

UNASKED, RIGHT, WRONG, FAILED = range(4)
"""How a hand came out. `FAILED` is a call that gave no answer."""
_IN_ORDER = 1000
"""Batches smaller than this are named hands, which are shown in the order they were written."""


@dataclass(frozen=True)
class Miss:
    """Hands that went wrong in one way, with the one to show."""

    outcome: int
    side: Side
    hand: Hand
    about: str
    """What the hand is, as in "a straight with the ace low"."""
    others: Sequence[str]
    """The other groups in which the same happened."""
    failed: int
    tried: int
    place: tuple[int, int]
    """The hand's batch and row."""

    @property
    def elsewhere(self) -> str:
        """A sentence on the other groups, or nothing."""
        if len(self.others) > 2:
            return f" The same happened in {len(self.others)} more groups of hands."
        return f" The same happened on {' and on '.join(self.others)}." if self.others else ""


class Tally:
    """The outcome of every hand that one criterion is scored on."""

    def __init__(self, category: Category, outcomes: Sequence[tuple[Batch, Numbers]]) -> None:
        self._category = category
        self._outcomes = outcomes
        self._names = group_names(category, outcomes[0][0].hands.shape[1])
        counts = sum(
            np.bincount(batch.group[category].astype(np.intp) * 4 + outcome, minlength=4 * 256)
            for batch, outcome in outcomes
        )
        self._counts: list[list[int]] = np.reshape(counts, (-1, 4))[:NO_GROUP].tolist()

    def groups(self) -> list[Group]:
        """Each group of which any hand was asked."""
        return [
            Group(name=name, side=side, tried=right + wrong + failed, failed=wrong + failed)
            for (name, side), (_, right, wrong, failed) in zip(
                self._names, self._counts, strict=False
            )
            if right + wrong + failed
        ]

    def misses(self, rubric: Rubric, criterion: Criterion) -> Iterator[Miss]:
        """Calls that failed, then wrong answers on each side."""
        own = criterion.options.hands if isinstance(criterion.options, CategoryOptions) else ()
        called = {hand.cards: hand.name for hand in (*rubric.hands, *own)}
        for outcome, sides in ((FAILED, ("yes", "no")), (WRONG, ("yes",)), (WRONG, ("no",))):
            hit = [
                group
                for group, (_, side) in enumerate(self._names)
                if side in sides and self._counts[group][outcome]
            ]
            if hit:
                at, row = self._plainest(outcome, hit)
                batch = self._outcomes[at][0]
                hand, group = batch.hand(row), int(batch.group[self._category][row])
                name = self._names[group][0]
                yield Miss(
                    outcome=outcome,
                    side=self._names[group][1],
                    hand=hand,
                    about=called.get(hand)
                    or (category_of(hand).phrase if name == ANY_OTHER else name),
                    others=[
                        self._names[other][0].replace(ANY_OTHER, "other hands")
                        for other in hit
                        if other != group
                    ],
                    failed=sum(self._counts[each][outcome] for each in hit),
                    tried=sum(sum(self._counts[each][RIGHT:]) for each in hit),
                    place=(at, row),
                )

    def _plainest(self, wanted: int, groups: list[int]) -> tuple[int, int]:
        for at, (batch, outcome) in enumerate(self._outcomes):
            rows = np.flatnonzero(
                (outcome == wanted) & np.isin(batch.group[self._category], groups)
            )
            if len(rows):
                best = 0 if len(batch.hands) < _IN_ORDER else plainness(batch.hands[rows]).argmin()
                return at, int(rows[best])
        raise ValueError("No hand had that outcome.")
