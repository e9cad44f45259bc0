"""Reads the names that one classifier gives, and tells which criterion each mistake costs."""

from collections.abc import Sequence

import numpy as np

from pokergrade.checks.wording import five_card_named, vocabulary
from pokergrade.poker.cards import Hand
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Hands, Numbers
from pokergrade.poker.tiers import Batch
from pokergrade.rubric import Rubric
from pokergrade.runner.batches import BUILDING, BUILT, NO, RAISED, UNASKED, YES
from pokergrade.runner.replies import Value

UNREAD, NO_NAME, NOT_ASKED = range(len(FiveCard), len(FiveCard) + 3)
"""In place of the category claimed: a name that cannot be read, a failed call, and no call."""
ANSWER_COLUMNS = slice(1, len(QUESTIONS) + 1)
CLAIM = len(QUESTIONS) + 1
"""The column that follows the questions in a classifier's rows."""
NOBODY = 255


def claims_of(rubric: Rubric, hands: Hands, names: Sequence[str | None]) -> Numbers:
    """The category that each name claims for its hand."""
    words, read = vocabulary(rubric), dict[str | None, int]({None: NO_NAME})
    for name in set(names):
        if name is not None:
            read[name] = UNREAD if (named := five_card_named(name, words)) is None else named
    claims = np.array([read[name] for name in names], np.uint8)
    if not rubric.rules.royal and len(rows := np.flatnonzero(claims == FiveCard.ROYAL_FLUSH)):
        # "Royal" then means a straight flush, but is still wrong for any below the best.
        lesser = rubric.oracle.with_royal.categorise(hands[rows]) == FiveCard.STRAIGHT_FLUSH
        claims[rows[~lesser]] = FiveCard.STRAIGHT_FLUSH
    return claims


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


def charged_to(rubric: Rubric, category: int, claim: int) -> int:
    """The one category whose criterion answers for a claim, or `NOBODY`.

    It is what the hand really is. Where that has no criterion, as a high card has not, it is what
    was claimed, or with no claim the nearest criterion above.
    """
    judged = [each for each in QUESTIONS if any(it.check == each.id for it in rubric.criteria)]
    if claim in (category, NOT_ASKED):
        return NOBODY
    if category in judged:
        return category
    above = [each for each in judged if each < category]
    if claim in (UNREAD, NO_NAME):
        return max(above, default=NOBODY)
    return claim if claim in above else NOBODY


def charges(rubric: Rubric, categories: Numbers, claims: Numbers) -> Numbers:
    """`charged_to` for many hands."""
    table = [[charged_to(rubric, each, n) for n in range(NOT_ASKED + 1)] for each in FiveCard]
    charged: Numbers = np.array(table, np.uint8)[categories, claims]
    return charged
