"""Reads the names that one classifier gives, and tells which criterion each mistake costs."""

from collections.abc import Sequence

import numpy as np

from pokergrade.checks.wording import five_card_named, vocabulary
from pokergrade.poker.cards import Hand
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.naming import NOBODY, as_accepted, charged_to
from pokergrade.poker.oracle import Hands, Numbers, Oracle
from pokergrade.poker.tiers import Batch
from pokergrade.rubric import Rubric
from pokergrade.runner.batches import BUILDING, BUILT, NO, RAISED, UNASKED, YES
from pokergrade.runner.replies import Value

UNREAD, NO_NAME, NOT_ASKED = range(len(FiveCard), len(FiveCard) + 3)
"""In place of the category claimed: a name that cannot be read, a failed call, and no call."""
ANSWER_COLUMNS = slice(1, len(QUESTIONS) + 1)
CLAIM = len(QUESTIONS) + 1
"""The column that follows the questions in a classifier's rows."""


def claims_of(rubric: Rubric, hands: Hands, names: Sequence[str | None]) -> Numbers:
    """The category that each name claims. A name that the course accepts is the hand's own."""
    words, read = vocabulary(rubric), dict[str | None, int]({None: NO_NAME})
    for name in set(names):
        if name is not None:
            read[name] = UNREAD if (named := five_card_named(name, words)) is None else named
    claims = np.array([read[name] for name in names], np.uint8)
    return as_accepted(rubric.oracle, Batch(hands, rubric.oracle.categorise(hands), {}), claims)


def claim_of(rubric: Rubric, hand: Hand, answer: Value) -> int:
    """The category that one answer claims."""
    return int(claims_of(rubric, np.array([hand], np.uint8), [str(answer)])[0])


def as_answers(batch: Batch, claims: Numbers) -> Numbers:
    """The rows that the nine questions would give, each followed by its claim.

    A classifier says no to each category above the one that it names, and nothing of those below.
    So the same misconceptions predict both.
    """
    rows = np.full((NOT_ASKED + 1, len(FiveCard), CLAIM + 1), UNASKED, np.uint8)
    for category in FiveCard:
        asked = min(category + 1, len(QUESTIONS))
        for claim in FiveCard:
            replies = [*[NO] * claim, YES][:asked]
            rows[claim, category, 1 : 1 + len(replies)] = replies
        rows[NO_NAME, category, asked] = RAISED
    rows[:UNREAD, :, BUILDING] = BUILT
    rows[:, :, CLAIM] = np.arange(NOT_ASKED + 1)[:, None]
    answers: Numbers = rows[claims, batch.category]
    return answers


def charges(oracle: Oracle, categories: Numbers, claims: Numbers) -> Numbers:
    """The one category whose criterion answers for each claim, or `NOBODY`.

    It is what the hand really is. Where that has no criterion, as a high card has not, it is what
    was claimed, or with no claim the last criterion.
    """
    real = np.array([oracle.counted_as(each) for each in FiveCard], np.uint8)[categories]
    charged = np.where(real == FiveCard.HIGH_CARD, charged_to(oracle, categories, claims), real)
    return np.where((claims == categories) | (claims == NOT_ASKED), np.uint8(NOBODY), charged)
