"""Finds the fewest misconceptions that together predict a pattern of wrong answers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pokergrade.poker.categories import Category
from pokergrade.poker.oracle import Hands, Mask, Numbers

_STRAY = 0.02
"""The share of the other hands that may be wrong too, through some further fault."""
_DISORDERED = 0.2
"""The share of unsorted hands that must be wrong before their order is blamed."""


@dataclass(frozen=True)
class Answers:
    """One method's answers. A hand on which it raised an exception is not `answered`."""

    hands: Hands
    right: Numbers
    given: Numbers
    answered: Mask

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


def mistakes(answers: Answers, prediction: Prediction) -> Mask:
    """The hands that a misconception would get wrong."""
    return np.asarray(answers.answered & (prediction.answers != answers.right))


def fit(answers: Answers, predictions: Iterable[Prediction], explained: Mask) -> list[Fit]:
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
    # The sort is stable, so of two that predict the same the earlier in the table is taken.
    for candidate in sorted(candidates, key=lambda each: -np.count_nonzero(each.hands)):
        if 2 * np.count_nonzero(candidate.hands & ~covered) > np.count_nonzero(
            candidate.hands & ~explained
        ):
            chosen.append(candidate)
            covered |= candidate.hands
    if (disorder := _blamed_on_order(answers, covered)).any():
        chosen.append(Fit("assumes_sorted", disorder))
        covered |= disorder
    return [each for each in chosen if _stands_out(answers, each.hands, covered)]


def _stands_out(answers: Answers, hands: Mask, covered: Mask) -> bool:
    """Whether the hands beside the predicted ones are right."""
    for right, given in set(
        zip(answers.right[hands].tolist(), answers.given[hands].tolist(), strict=True)
    ):
        beside = answers.answered & ~covered & (answers.right == right)
        if np.count_nonzero(answers.given[beside] == given) > _STRAY * np.count_nonzero(beside):
            return False
    return True


def _blamed_on_order(answers: Answers, covered: Mask) -> Mask:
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
