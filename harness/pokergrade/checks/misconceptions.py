"""Finds the fewest misconceptions that together predict a pattern of wrong answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import numpy as np

from pokergrade.checks.code import Code, lacks_return
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import written_at
from pokergrade.checks.hands import TierAnswers
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Category, Hands, Mask, Numbers, Traits, equal_pairs
from pokergrade.poker.rules import ace_high_run, wrapping_runs
from pokergrade.poker.tiers import plainness
from pokergrade.rubric import Rubric

SHARED_STATE, NEVER_TRUE = "shared_state", "never_true"
NO_RETURN, _ALWAYS_TRUE = "ends_without_return", "always_true"
PATTERNS = (NEVER_TRUE, _ALWAYS_TRUE, "assumes_sorted", "check_order", SHARED_STATE)
"""Misconceptions that many unlike errors fit."""
MistakenTests = Iterator[tuple[str, Mask]]
"""A misconception's id, and the hands that pass a test as that misconception has it."""

_STRAY = 0.02
"""The share of the other hands that may be wrong too, through some further fault."""
_DISORDERED = 0.2
"""The share of unsorted hands that must be wrong before their order is blamed."""


@dataclass(frozen=True)
class HandAnswers:
    """What one method, or one program, answered on each hand."""

    hands: Hands
    right: Numbers
    given: Numbers
    answered: Mask
    failed: Mask
    """The hands that were asked and got no answer."""

    @property
    def wrong(self) -> Mask:
        """The hands with a wrong answer."""
        return np.asarray(self.answered & (self.given != self.right))


@dataclass(frozen=True)
class Prediction:
    """The answers that one form of a misconception leads to."""

    id: str
    answers: Numbers
    about: Category | None = None
    """The category that the message speaks of."""


@dataclass(frozen=True)
class Fit:
    """A misconception, and the wrong answers that it accounts for."""

    id: str
    hands: Mask
    about: Category | None = None


@dataclass(frozen=True)
class FailingCategory:
    """One category's answers, and what accounts for the wrong ones."""

    category: Category
    answers: HandAnswers
    fits: Sequence[Fit]


def diagnosed_hands(found: TierAnswers) -> tuple[Hands, Numbers, Numbers]:
    """The hands of the first two tiers, their categories and their answers."""
    parts = [(batch.hands, batch.category, answers) for batch, answers in found.batches[:2]]
    hands, categories, answers = map(np.concatenate, zip(*parts, strict=True))
    return hands, categories, answers


def example_hand(rubric: Rubric, answers: HandAnswers, among: Mask) -> Hand:
    """The first of some hands that the rubric names, or else the plainest."""
    rows = np.flatnonzero(among)
    named = rows[rows < len(rubric.hands)]
    row = named[0] if len(named) else rows[plainness(answers.hands[rows]).argmin()]
    return tuple(answers.hands[row].tolist())


def mistakes(answers: HandAnswers, prediction: Prediction) -> Mask:
    """The hands that a misconception would get wrong."""
    return np.asarray(answers.answered & (prediction.answers != answers.right))


def fit(answers: HandAnswers, predictions: Iterable[Prediction], explained: Mask) -> list[Fit]:
    """Every mistake that a misconception predicts must be there, and hardly any other like it."""
    candidates = []
    for prediction in predictions:
        hands = mistakes(answers, prediction)
        fresh = hands & ~explained
        # A second fault may turn some of these mistakes into other ones.
        alike = fresh.any() and (answers.given == prediction.answers)[fresh].mean() > 0.5
        if alike and answers.wrong[fresh].all():
            candidates.append(Fit(prediction.id, hands & answers.wrong, prediction.about))
    chosen, covered = [], explained.copy()

    def adds(candidate: Fit) -> int:
        return int(np.count_nonzero(candidate.hands & ~covered))

    # Of two that add as much, the earlier in the table is taken.
    while candidates := [
        each for each in candidates if 2 * adds(each) > np.count_nonzero(each.hands & ~explained)
    ]:
        chosen.append(max(candidates, key=adds))
        covered |= chosen[-1].hands
    if (disorder := _blamed_on_order(answers, covered)).any():
        chosen.append(Fit("assumes_sorted", disorder))
        covered |= disorder
    return [each for each in chosen if _stands_out(answers, each.hands, covered)]


def with_missing_returns(exam: Exam, fits: Iterable[Fit]) -> list[Fit]:
    """A function that ends without a `return` only seems to test the same thing every time."""
    return [replace(each, id=NO_RETURN) if _never_returns(exam, each) else each for each in fits]


def _never_returns(exam: Exam, found: Fit) -> bool:
    if found.id not in (NEVER_TRUE, _ALWAYS_TRUE) or found.about is None:
        return False
    code = exam.once(Code)
    if exam.student.job.interface.makers:
        places = written_at(exam.student, found.about.id)
        own = list(filter(None, map(code.function_at, places)))
    else:
        own = code.functions_for(found.about)
    if exam.layout.language == "python":
        return any(map(lacks_return, own))
    # A test that is never true has a fault of its own, unless it has no `return` at all.
    lacking = [it for each in own for it in code.reached_from(each) if lacks_return(it)]
    return any(found.id == _ALWAYS_TRUE or not each.find("return") for each in lacking)


def _stands_out(answers: HandAnswers, hands: Mask, covered: Mask) -> bool:
    """Whether the hands beside the predicted ones are right."""
    for right, given in set(
        zip(answers.right[hands].tolist(), answers.given[hands].tolist(), strict=True)
    ):
        beside = answers.answered & ~covered & (answers.right == right)
        if np.count_nonzero(answers.given[beside] == given) > _STRAY * np.count_nonzero(beside):
            return False
    return True


def _blamed_on_order(answers: HandAnswers, covered: Mask) -> Mask:
    """All unexplained mistakes, if there are many and none is on a hand that comes sorted."""
    wrong, left = answers.wrong & ~covered, answers.answered & ~covered
    rights = np.unique(answers.right[wrong])
    many = [r for r in rights if wrong[left & (answers.right == r)].mean() > _DISORDERED]
    for in_order in _orders(answers.hands) if many else ():
        if not (wrong & in_order).any() and (left & in_order & np.isin(answers.right, many)).any():
            return wrong
    return np.zeros_like(wrong)


def _orders(hands: Hands) -> list[Mask]:
    """Ascending and descending, with the ace low, high, or wherever it continues a run."""
    low = (hands % 13).astype(np.int8)
    high = (low + 12) % 13
    natural = np.where((low.max(axis=1) < hands.shape[1])[:, None], low, high)
    steps = [np.diff(ranks, axis=1) for ranks in (low, high, natural)]
    return [np.asarray((sign * each >= 0).all(axis=1)) for each in steps for sign in (1, -1)]


def constant_tests(traits: Traits) -> MistakenTests:
    """Tests that do not look at the hand."""
    yield NEVER_TRUE, np.zeros(len(traits.hands), bool)
    yield _ALWAYS_TRUE, np.ones(len(traits.hands), bool)


def mistaken_straights(traits: Traits) -> MistakenTests:
    """Mistaken tests for a straight."""
    straight, size = traits.straight, traits.size
    yield "ace_not_low", straight & ~traits.ace_low
    yield "ace_not_high", straight & ~traits.ace_high
    yield "ace_taken_low", straight | traits.ace_low
    yield "ace_taken_high", straight | traits.ace_high
    for count in range(1, size):
        for runs in combinations(wrapping_runs(size), count):
            yield "straight_wraps", straight | traits.runs_from(*runs)
    low, high = (ranks[:, -1] - ranks[:, 0] == size - 1 for ranks in _sorted_ranks(traits))
    for spans in (low, high, low | high):
        yield "straight_by_span", straight | spans


def mistaken_straight_flushes(traits: Traits) -> MistakenTests:
    """Mistaken tests for a straight flush, whose two halves are right."""
    if not traits.oracle.rules.royal:
        yield "royal_left_out", traits.straight & traits.flush & ~traits.ace_high


def mistaken_flushes(traits: Traits) -> MistakenTests:
    """Mistaken tests for a flush: on the cards as they come, or once they are sorted."""
    hands, size = traits.hands, traits.size
    by_rank = [np.argsort((hands + turn) % 13, axis=1, kind="stable") for turn in (0, 12)]
    for cards in (hands, *(np.take_along_axis(hands, order, axis=1) for order in by_rank)):
        for count in range(2, size):
            for places in combinations(range(size), count):
                same = equal_pairs(cards[:, places] // 13) == comb(count, 2)
                yield "flush_skips_card", np.asarray(same)


def mistaken_royals(traits: Traits) -> MistakenTests:
    """Mistaken tests for a royal flush."""
    yield "royal_ignores_suit", traits.royal_ranks
    ace_low, king_high = traits.ace_low, traits.king_high
    for others in (traits.straight, ace_low, king_high, ace_low | king_high):
        yield "royal_any_straight_flush", traits.flush & (traits.royal_ranks | others)
    for others in (king_high, ace_low, traits.runs_from(ace_high_run(traits.size) - 2)):
        yield "royal_wrong_ranks", traits.flush & others


def mistaken_positions(traits: Traits, own: Mask, missed: Mask) -> MistakenTests:
    """A test for matching ranks that misses some of their places in the sorted hand."""
    for ranks in _sorted_ranks(traits):
        places: Numbers = (ranks[:, 1:] == ranks[:, :-1]) @ (1 << np.arange(traits.size - 1))
        found = np.isin(places, np.unique(places[own & ~missed]))
        if (own & found).any():
            yield "group_position", own & found


def _sorted_ranks(traits: Traits) -> tuple[Hands, Hands]:
    """With the ace low, and with the ace high."""
    return traits.ranks, np.sort((traits.ranks + 12) % 13, axis=1)
