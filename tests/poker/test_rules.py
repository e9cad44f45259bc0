"""The oracle, the groups and the names that a hand may have, under every course's rules."""

from itertools import combinations

import numpy as np
import pytest

from pokergrade.poker import five_card, three_card
from pokergrade.poker.five_card import every_kind
from pokergrade.poker.naming import NOBODY, as_accepted, charged_to
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.rules import Rules
from pokergrade.poker.strategies import drawn, pairs_of_hands
from pokergrade.poker.three_card import RESULTS, ThreeCard
from pokergrade.poker.tiers import NO_GROUP, Batch, empty_groups, first_tier

# The rules, and how many runs of ranks are royal and how many are straights.
RUNS = [
    (Rules(), 1, 0),
    (Rules(royal=False), 0, 0),
    (Rules(ace="high"), 1, 1),
    (Rules(ace="high", royal=False), 0, 1),
    (Rules(ace="low"), 0, 1),
]


@pytest.mark.parametrize(("rules", "royal", "barred"), RUNS)
def test_each_kind_of_run_is_counted(rules, royal, barred):
    five = np.bincount(Oracle(five_card.GAME, rules).categorise(every_kind()))
    runs = 10 - barred
    assert five[[0, 1, 4, 5]].tolist() == [royal, runs - royal, 1287 - runs, runs]
    three = np.bincount(Oracle(three_card.GAME, rules).categorise(three_card.GAME.every_hand()))
    runs = 12 - barred
    expected = [24 * royal, 24 * (runs - royal), 24 * (286 - runs), 360 * runs]
    assert three[ThreeCard.ROYAL_STRAIGHT_FLUSH : ThreeCard.NOTHING].tolist() == expected


@pytest.mark.parametrize("game", [five_card.GAME, three_card.GAME], ids=["five", "three"])
@pytest.mark.parametrize("rules", [each[0] for each in RUNS[2:]])
def test_no_group_calls_a_barred_run_a_straight(game, rules):
    oracle = Oracle(game, rules)
    batch = first_tier(oracle, (), 0)
    names = {
        empty_groups(oracle, category)[place].name
        for category, places in batch.group.items()
        for place in set(places.tolist()) - {NO_GROUP}
    }
    barred = "low" if rules.ace == "high" else "high"
    for end, name in [(barred, "a run with the ace {}"), (rules.ace, "a straight with the ace {}")]:
        assert name.format(end) in names
    assert not any("straight" in name and f"ace {barred}" in name for name in names)
    assert any("royal" in name for name in names) == rules.royal


def test_drawn_hands_have_the_ace_at_both_ends():
    hands = [hand for pair in drawn(pairs_of_hands, 0, 100) for hand in pair]
    ranks = {frozenset(card % 13 for card in hand) for hand in hands}
    assert {frozenset({0, 1, 2, 3, 4}), frozenset({9, 10, 11, 12, 0})} <= ranks


@pytest.mark.parametrize("count", range(len(RESULTS)))
def test_a_wrong_answer_is_paid_for_in_a_group_of_a_result_that_the_course_has(count):
    hands = first_tier(Oracle(three_card.GAME, Rules()), (), 0).hands
    for without in combinations(RESULTS, count):
        oracle = Oracle(three_card.GAME, Rules(), frozenset(without))
        batch = Batch.of(oracle, hands)
        for name in [*ThreeCard, ThreeCard.NOTHING + 1]:
            given = as_accepted(oracle, batch, np.full(len(hands), name))
            payers = charged_to(oracle, batch.category, given)
            for payer in set(payers.tolist()) - {NOBODY}:
                assert payer not in without
                assert NO_GROUP not in batch.group[payer][payers == payer]
            free = batch.category[(payers == NOBODY) & (given != batch.category)]
            assert set(free.tolist()) <= {*without, ThreeCard.NOTHING}
            assert not len(free) or name in without
