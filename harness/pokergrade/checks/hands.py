"""Takes a submission through the tiers of hands, and counts each category's answers by group."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pokergrade.checks.exam import Exam
from pokergrade.poker.cards import Hand
from pokergrade.poker.groups import Side
from pokergrade.poker.oracle import Category, Numbers
from pokergrade.poker.tiers import (
    NO_GROUP,
    Batch,
    empty_groups,
    exhaustive_tier,
    first_tier,
    measuring_hands,
    plainness,
    sweep,
)
from pokergrade.result import Group, Sentence
from pokergrade.rubric import Criterion, Rubric
from pokergrade.runner.budget import BudgetSpent

AnsweredBatch = tuple[Batch, Numbers]
"""Some hands, and a row of answers for each."""
TierReplies = Generator[tuple[Batch, Numbers | None], None, None]
"""Each batch of a later tier with its answers, or with None if they came too slowly."""
AskTier = Callable[[Iterable[Batch], float], TierReplies]
"""Asks about some batches, given the seconds that a hand may take."""
Measure = Callable[[Batch], Numbers | None]
"""The outcome of each of some more hands, or None if the answers come too slowly."""

UNASKED, RIGHT, WRONG, FAILED = range(4)
"""How a hand came out. `FAILED` is a call that gave no answer."""
MOST_NAMED_HANDS = 1000
"""Fewer hands than this are named ones, and no sweep."""
_PARTS = 8
"""A group is charged in so many parts."""
_SLOWEST_FIRST_TIER = 1 / 8
"""The share of the limit on one call that the average hand of the first tier may take."""


class Asker(Protocol):
    """Asks one assignment's questions."""

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The answers. If they come too slowly, None, or those left without the slowest."""

    def hopeless(self, first: AnsweredBatch) -> bool:
        """Whether more hands could tell nothing."""


@dataclass(frozen=True)
class SecondTier:
    """The hands that follow the named ones."""

    batch: Batch
    tried: str
    """How a result tells of it, with `{count}` for the hands of both tiers."""


@dataclass
class TierAnswers:
    """Every answer that counts."""

    batches: list[AnsweredBatch]
    own: dict[str, AnsweredBatch]
    """The hands that the rubric adds for one criterion, by its id."""
    tried: str = ""
    cut_short: bool = False

    def of(self, criterion: Criterion) -> list[AnsweredBatch]:
        """What a criterion is scored on, with the named hands first."""
        return [*([self.own[criterion.id]] if criterion.id in self.own else []), *self.batches]


def ask_tiers(
    exam: Exam,
    asker: Asker,
    *,
    second: SecondTier | None = None,
    exhaustively: AskTier | None = None,
) -> TierAnswers:
    """The first tier must finish. Each later one counts whole or not at all.

    A later tier may take half of what is left of the submission's budget.

    `second` stands in for the sweep. `exhaustively` is a quicker way through the exhaustive tier
    than one batch after another.
    """
    oracle, limits = exam.rubric.oracle, exam.rubric.limits

    def finish(batch: Batch) -> AnsweredBatch:
        answers = asker.ask(batch, limits.call_seconds * _SLOWEST_FIRST_TIER, must_finish=True)
        assert answers is not None
        return batch, answers

    def in_turn(batches: Iterable[Batch], seconds_a_hand: float) -> TierReplies:
        return ((each, asker.ask(each, seconds_a_hand, must_finish=False)) for each in batches)

    first = finish(first_tier(oracle, exam.rubric.named_hands, exam.seed))
    own = {
        each.id: finish(Batch.of(oracle, [hand.cards for hand in each.hands]))
        for each in exam.criteria
        if each.hands
    }
    found = TierAnswers([first], own, f"{len(first[0].hands)} chosen hands")
    if asker.hopeless(first):
        return found
    seconds = limits.hand_milliseconds / 1000
    second = second or SecondTier(
        sweep(oracle, exam.seed), "{count:,} hands, among them " + oracle.game.sweep_covers
    )
    budget = exam.student.job.workspace.budget
    affordable = budget.left / 2 / len(second.batch.hands)
    in_time = in_turn([second.batch], min(seconds, affordable))
    later = [(in_time, second.tried, f"{len(first[0].hands) + len(second.batch.hands):,} hands")]
    if exam.exhaustive:
        every_hand = (exhaustively or in_turn)(exhaustive_tier(oracle, exam.seed), seconds)
        later.append((every_hand, oracle.game.every_hand_covers, oracle.game.every_hand_covers))
    for replies, tried, hands in later:
        exam.student.job.progress(f"Trying your code on {hands}")
        answered = None
        with closing(replies), suppress(BudgetSpent), budget.halved():
            answered = _whole(replies)
        if answered is None:
            found.cut_short = True
            return found
        found.batches += answered
        found.tried = tried.format(count=sum(len(batch.hands) for batch, _ in found.batches))
    return found


def _whole(replies: TierReplies) -> list[AnsweredBatch] | None:
    answered = []
    for batch, answers in replies:
        if answers is None:
            return None
        answered.append((batch, answers))
    return answered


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
    def elsewhere(self) -> Sentence | str:
        """A sentence on the other groups, or nothing."""
        if len(self.others) > 2:
            return Sentence(
                "The same happened in {count} more groups of hands.", count=len(self.others)
            )
        groups = " and on ".join(self.others)
        return Sentence("The same happened on {groups}.", groups=groups) if groups else ""


class GroupCounts:
    """The outcome of every hand that one criterion is scored on."""

    def __init__(
        self, rubric: Rubric, criterion: Criterion, outcomes: Sequence[tuple[Batch, Numbers]]
    ) -> None:
        self._oracle = rubric.oracle
        self._category: Category = rubric.assignment.categories[criterion.check]
        self._hand_names = {hand.cards: hand.name for hand in (*rubric.hands, *criterion.hands)}
        self._outcomes = outcomes
        self._groups = empty_groups(self._oracle, self._category)
        counts = sum(
            np.bincount(
                batch.group[self._category].astype(np.intp) * 4 + outcome, minlength=4 * 256
            )
            for batch, outcome in outcomes
        )
        self._counts: list[list[int]] = np.reshape(counts, (-1, 4))[:NO_GROUP].tolist()

    def groups(self, measure: Measure) -> list[Group]:
        """Each group of which any hand was asked, with the part of it that is spoilt."""
        asked = {
            number: (right + wrong + failed, wrong + failed)
            for number, (_, right, wrong, failed) in enumerate(self._counts[: len(self._groups)])
            if right + wrong + failed
        }
        mixed = [number for number, (tried, failed) in asked.items() if 0 < failed < tried]
        measured = self._measured(mixed, measure)
        return [
            Group(
                name=self._groups[number].name,
                side=self._groups[number].side,
                tried=tried,
                failed=failed,
                part=_coarse(measured.get(number, failed / tried)) if failed else None,
            )
            for number, (tried, failed) in asked.items()
        ]

    def _measured(self, groups: Sequence[int], measure: Measure) -> dict[int, float]:
        """The share of each group's measuring hands that go wrong."""
        if not groups:
            return {}
        batch = measuring_hands(self._oracle, self._category, groups)
        if (outcomes := measure(batch)) is None:
            return {}
        place, asked = batch.group[self._category], outcomes != UNASKED
        own = {group: outcomes[asked & (place == group)] for group in groups}
        return {group: float(np.mean(each > RIGHT)) for group, each in own.items() if len(each)}

    def accepts_a_lower_category(self) -> bool:
        """Whether every hand of some lower category was taken for this one."""
        categories = np.concatenate([batch.category for batch, _ in self._outcomes])
        outcomes = np.concatenate([outcome for _, outcome in self._outcomes])
        accepted = set(np.unique(categories[outcomes == WRONG]).tolist())
        refused = set(np.unique(categories[np.isin(outcomes, (RIGHT, FAILED))]).tolist())
        return any(category > self._category for category in accepted - refused)

    def misses(self) -> Iterator[Miss]:
        """Calls that failed, then wrong answers on each side."""
        for outcome, sides in ((FAILED, ("yes", "no")), (WRONG, ("yes",)), (WRONG, ("no",))):
            missed = [
                number
                for number, group in enumerate(self._groups)
                if group.side in sides and self._counts[number][outcome]
            ]
            if missed:
                yield self._miss(outcome, missed)

    def _miss(self, outcome: int, missed: list[int]) -> Miss:
        at, row = self._plainest(outcome, missed)
        batch = self._outcomes[at][0]
        hand, shown = batch.hand(row), int(batch.group[self._category][row])
        group, others = self._groups[shown], [self._groups[n] for n in missed if n != shown]
        name = self._oracle.category_of(hand).phrase if group.is_other else group.name
        return Miss(
            outcome=outcome,
            side=group.side,
            hand=hand,
            about=self._hand_names.get(hand) or name,
            others=["other hands" if each.is_other else each.name for each in others],
            failed=sum(self._counts[number][outcome] for number in missed),
            tried=sum(sum(self._counts[number][RIGHT:]) for number in missed),
            place=(at, row),
        )

    def _plainest(self, wanted: int, groups: list[int]) -> tuple[int, int]:
        for at, (batch, outcome) in enumerate(self._outcomes):
            rows = np.flatnonzero(
                (outcome == wanted) & np.isin(batch.group[self._category], groups)
            )
            if len(rows):
                # Named hands are shown in the order that they were written.
                named = len(batch.hands) < MOST_NAMED_HANDS
                best = 0 if named else plainness(batch.hands[rows]).argmin()
                return at, int(rows[best])
        raise ValueError("No hand had that outcome.")


def _coarse(share: float) -> float:
    """The nearest number of parts, and at least one."""
    return max(int(share * _PARTS + 0.5), 1) / _PARTS
