"""What each misconception predicts of the three-card results."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from pokergrade.checks.diagnosis.fitting import Answers, Fit, Prediction, fit
from pokergrade.checks.diagnosis.shapes import Shapes
from pokergrade.poker.categories import RESULTS, Three
from pokergrade.poker.groups import Traits
from pokergrade.poker.oracle import Hands, Mask, Numbers, categorise, equal_pairs

Tests = dict[Three, Mask]
"""The hands that pass the test for each result, whether or not an earlier one takes them."""

# Each result, with a weaker one whose test its hands pass too.
_OVERLAPS = (
    (Three.STRAIGHT_FLUSH, Three.FLUSH),
    (Three.STRAIGHT_FLUSH, Three.STRAIGHT),
    (Three.ROYAL_STRAIGHT_FLUSH, Three.STRAIGHT_FLUSH),
    (Three.ROYAL_STRAIGHT_FLUSH, Three.FLUSH),
    (Three.ROYAL_STRAIGHT_FLUSH, Three.STRAIGHT),
    (Three.THREE_OF_A_KIND, Three.ONE_PAIR),
)


def three_card_fits(answers: Answers) -> list[Fit]:
    """The misconceptions that account for the wrong results."""
    fits = fit(answers, _predictions(answers), np.zeros(len(answers.hands), bool))
    unexplained = answers.wrong & ~np.logical_or.reduce(
        [each.hands for each in fits], initial=False
    )
    # A broken test for a flush or a straight also hides the results that are built from it.
    shaky = any(
        unexplained[answers.right == part].mean() > 0.2 for part in (Three.FLUSH, Three.STRAIGHT)
    )
    built = (Three.STRAIGHT_FLUSH, Three.ROYAL_STRAIGHT_FLUSH)
    return [each for each in fits if not (shaky and each.about in built)]


def _first_match(tests: Tests, order: Sequence[Three] = RESULTS) -> Numbers:
    return np.select([tests[each] for each in order], list(map(int, order)), int(Three.NOTHING))


def _runs(shapes: Shapes, straight: Mask, flush: Mask) -> list[Tests]:
    """A mistaken test may feed all the results that need it, or just some."""
    both, plain = (
        {Three.STRAIGHT_FLUSH: straight & flush},
        {Three.FLUSH: flush, Three.STRAIGHT: straight},
    )
    royal = {Three.ROYAL_STRAIGHT_FLUSH: straight & flush & shapes.ace_high}
    return [plain | both | royal, plain | both, plain, both]


def _predictions(answers: Answers) -> Iterator[Prediction]:
    hands = answers.hands
    shapes, pairs = Shapes(Traits(hands)), equal_pairs(hands % 13)
    right: Tests = {
        Three.ILLEGAL_INPUT: equal_pairs(hands) > 0,
        Three.THREE_OF_A_KIND: pairs == 3,
        Three.ONE_PAIR: pairs > 0,
        **_runs(shapes, shapes.straight, shapes.flush)[0],
    }

    def predict(name: str, changed: Tests, about: Three | None = None) -> Prediction:
        return Prediction(name, _first_match(right | changed), about)

    for stronger, weaker in _OVERLAPS:
        order = [each for each in RESULTS if each is not weaker]
        order.insert(order.index(stronger), weaker)
        yield Prediction("check_order", _first_match(right, order), stronger)
    for name, constant in (("never_true", shapes.none), ("always_true", ~shapes.none)):
        for changed in _runs(shapes, constant, shapes.flush)[:2]:
            yield predict(name, changed, Three.STRAIGHT)
        for changed in _runs(shapes, shapes.straight, constant)[:2]:
            yield predict(name, changed, Three.FLUSH)
        yield from (predict(name, {result: constant}, result) for result in RESULTS)
    for name, straight in shapes.straights():
        yield from (predict(name, changed) for changed in _runs(shapes, straight, shapes.flush))
    # Sorting the cards' numbers sorts them by suit first, so the ranks are still out of order.
    by_number = np.sort(hands, axis=1) % 13
    looks_sorted = np.asarray((np.diff(by_number.astype(int), axis=1) > 0).all(axis=1))
    for straight in (looks_sorted, looks_sorted | shapes.ace_high):
        yield predict("assumes_sorted", {Three.STRAIGHT: straight & shapes.straight})
    for name, flush in shapes.flushes():
        yield from (predict(name, changed) for changed in _runs(shapes, shapes.straight, flush))
    for name, royal in shapes.royals():
        yield predict(name, {Three.ROYAL_STRAIGHT_FLUSH: royal})
    for name, pair in shapes.positions(np.asarray(answers.right == Three.ONE_PAIR), answers.wrong):
        yield predict(name, {Three.ONE_PAIR: pair})
    equal = [hands[:, one] == hands[:, other] for one, other in combinations(range(3), 2)]
    for compared in (*combinations(equal, 2), *combinations(equal, 1)):
        yield predict("duplicates_missed", {Three.ILLEGAL_INPUT: np.logical_or.reduce(compared)})
    yield predict("duplicates_missed", {Three.ILLEGAL_INPUT: np.logical_and.reduce(equal)})
    yield predict("same_rank_is_duplicate", {Three.ILLEGAL_INPUT: pairs > 0})
    yield from (predict("rank_suit_swapped", changed) for changed in _swapped(hands))


def _swapped(hands: Hands) -> Iterator[Tests]:
    """Matching suits taken for matching ranks, and the other way round."""
    suits, ranks = equal_pairs(hands // 13), equal_pairs(hands % 13)
    matching: Tests = {Three.THREE_OF_A_KIND: suits == 3, Three.ONE_PAIR: suits > 0}
    run = np.asarray(categorise(hands // 13 + np.array([0, 13, 26], np.uint8)) == Three.STRAIGHT)
    never = np.zeros(len(hands), bool)
    flushes: Tests = {
        Three.FLUSH: ranks == 3,
        Three.STRAIGHT_FLUSH: never,
        Three.ROYAL_STRAIGHT_FLUSH: never,
    }
    yield matching
    yield {Three.THREE_OF_A_KIND: matching[Three.THREE_OF_A_KIND]}
    yield matching | flushes | {Three.STRAIGHT: run}
    yield matching | flushes | {Three.STRAIGHT: run, Three.STRAIGHT_FLUSH: run & (ranks == 3)}
