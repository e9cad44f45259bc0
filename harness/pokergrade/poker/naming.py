"""Judges code that gives each hand one name, in a course that may lack some categories."""

from functools import cache

import numpy as np

from pokergrade.poker.oracle import Category, Numbers, Oracle
from pokergrade.poker.tiers import Batch

NOBODY = 255
"""In place of the category that pays, for an answer that costs nothing."""


def names_for(oracle: Oracle, category: Category) -> set[Category]:
    """What every hand of a category may be called.

    If the course lacks the category, that is its own name or whatever else is true of the hand.
    """
    game = oracle.game
    if oracle.asks_for(category):
        return {category}
    if category is game.not_a_hand:
        return set(game.categories)
    plainest = game.categories[-1]
    surely = (names_for(oracle, each) for each in game.is_also.get(category, ()))
    names = {category, *game.may_be_also.get(category, ())}.union(*surely) - {plainest}
    return names if oracle.counted_as(category) is not plainest else names | {plainest}


def as_accepted(oracle: Oracle, batch: Batch, given: Numbers) -> Numbers:
    """The answers, with each that the course accepts replaced by the hand's own category."""
    accepted = _tables(oracle)[0][batch.category, given]
    if len(rows := np.flatnonzero(given == oracle.game.royal)):
        accepted[rows] |= oracle.with_royal.categorise(batch.hands[rows]) == oracle.game.royal
    return np.where(accepted, batch.category, given)


def charged_to(oracle: Oracle, right: Numbers, given: Numbers) -> Numbers:
    """The category that pays for each answer of `as_accepted`, or `NOBODY`.

    Of the right and the given category, it is the one that is tested first. A number beyond the
    last category is a failure to name any. On a hand with nothing, the last category that the
    course has pays for that.
    """
    return np.asarray(_tables(oracle)[1][right, given])


@cache
def _tables(oracle: Oracle) -> tuple[Numbers, Numbers]:
    """By the right and the given category: whether that is accepted, and which category pays."""
    game, plainest = oracle.game, oracle.game.categories[-1]
    accepted, payers = np.zeros((256, 256), bool), np.full((256, 256), NOBODY, np.uint8)
    last = max(filter(oracle.asks_for, game.categories[:-1]), default=NOBODY)
    for right in game.categories:
        if right is game.not_a_hand and not oracle.asks_for(right):
            accepted[right] = True
            continue
        own = oracle.counted_as(right)
        payers[right] = last if own is plainest else own
        for given in game.categories:
            first = min(own, oracle.counted_as(given))
            payers[right, given] = NOBODY if first is plainest else first
        accepted[right, list(names_for(oracle, right))] = True
    payers[accepted] = NOBODY
    return accepted, payers
