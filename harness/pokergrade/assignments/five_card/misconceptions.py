"""What each misconception predicts of the nine five-card questions."""

from collections.abc import Iterator

import numpy as np

from pokergrade.checks.diagnosis.fitting import Answers, Fit, Prediction, fit, mistakes
from pokergrade.checks.diagnosis.shapes import Shapes, Variants
from pokergrade.poker.categories import Five
from pokergrade.poker.groups import Traits
from pokergrade.poker.oracle import Mask

_MATCHING = (
    Five.FOUR_OF_A_KIND,
    Five.FULL_HOUSE,
    Five.THREE_OF_A_KIND,
    Five.TWO_PAIR,
    Five.ONE_PAIR,
)
ROOTS_FIRST = (*_MATCHING, Five.FLUSH, Five.STRAIGHT, Five.STRAIGHT_FLUSH, Five.ROYAL_FLUSH)
"""A question comes after those that it is usually built from."""


def five_card_fits(answers: dict[Five, Answers]) -> dict[Five, list[Fit]]:
    """What follows from a fault found earlier is put down to it, and not diagnosed again."""
    shapes = Shapes(Traits(next(iter(answers.values())).hands))
    found: dict[Five, list[Fit]] = {}
    for question in (each for each in ROOTS_FIRST if each in answers):
        own, explained, follows = answers[question], shapes.none.copy(), []
        for prediction in _consequences(shapes, question, found):
            hands = mistakes(own, prediction) & ~explained
            if 2 * np.count_nonzero(hands & own.wrong) > np.count_nonzero(hands):
                follows.append(Fit(prediction.id, hands & own.wrong, prediction.about))
                explained |= follows[-1].hands
        variants = _variants(shapes, question, own)
        predictions = (
            Prediction(name, says_yes.astype(np.uint8), question) for name, says_yes in variants
        )
        found[question] = [*follows, *fit(own, predictions, explained)]
    return found


def _variants(shapes: Shapes, question: Five, answers: Answers) -> Variants:
    yield "never_true", shapes.none
    yield "always_true", ~shapes.none
    if question in _MATCHING:
        yield from shapes.positions(np.asarray(answers.right == 1), answers.wrong)
        yield from (("rank_suit_swapped", each) for each in _counting_suits(shapes, question))
    if question is Five.FULL_HOUSE:
        yield "pair_inside_trips", np.isin(shapes.traits.category, (question, Five.THREE_OF_A_KIND))
    if question is Five.FLUSH:
        yield from shapes.flushes()
    if question is Five.STRAIGHT:
        yield from shapes.straights()
    if question is Five.STRAIGHT_FLUSH:
        yield from ((name, each & shapes.flush) for name, each in shapes.straights())
        yield from ((name, each & shapes.straight) for name, each in shapes.flushes())
    if question is Five.ROYAL_FLUSH:
        yield from shapes.royals()
        yield from ((name, each & shapes.ace_high) for name, each in shapes.flushes())


def _counting_suits(shapes: Shapes, question: Five) -> list[Mask]:
    """Asking for exactly so many of a suit, or for at least so many."""
    counts = (shapes.traits.hands[:, :, None] // 13 == np.arange(4)).sum(axis=1)
    second, most = np.sort(counts, axis=1)[:, -2:].T
    twos = np.count_nonzero(counts == 2, axis=1)
    return {
        Five.FOUR_OF_A_KIND: [most == 4, most >= 4],
        Five.FULL_HOUSE: [(most == 3) & (second == 2)],
        Five.THREE_OF_A_KIND: [most == 3, most >= 3, (most == 3) & (second == 1)],
        Five.TWO_PAIR: [twos == 2, second >= 2],
        Five.ONE_PAIR: [twos == 1, twos >= 1, (most == 2) & (twos == 1)],
    }[question]


def _consequences(
    shapes: Shapes, question: Five, found: dict[Five, list[Fit]]
) -> Iterator[Prediction]:
    """What a question gets wrong if it relies on one whose fault is known."""
    top = shapes.ace_high if question is Five.ROYAL_FLUSH else ~shapes.none
    constant = [("never_true", shapes.none), ("always_true", ~shapes.none)]
    for root, fits in found.items():
        for each in fits:
            says_yes = []
            if each.id == "rank_suit_swapped" and question not in _MATCHING:
                says_yes = [shapes.none]
            elif question <= Five.STRAIGHT_FLUSH and root not in _MATCHING:
                if root is not Five.STRAIGHT:
                    says_yes += [
                        f & shapes.straight
                        for name, f in (*constant, *shapes.flushes())
                        if name == each.id
                    ]
                if root is not Five.FLUSH:
                    says_yes += [
                        s & shapes.flush
                        for name, s in (*constant, *shapes.straights())
                        if name == each.id
                    ]
            yield from (
                Prediction(each.id, (mask & top).astype(np.uint8), each.about) for mask in says_yes
            )
