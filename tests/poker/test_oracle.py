"""The oracle agrees with the published counts, with another evaluator and with labelled hands."""

import os
from pathlib import Path

import numpy as np
import pytest
import treys

from pokergrade.poker import five_card, three_card
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import parse_hand
from pokergrade.poker.five_card import FiveCard, every_kind
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.rules import Rules
from pokergrade.poker.sampling import SeededRandom
from pokergrade.poker.three_card import ThreeCard
from samples import ROOT

FIVE, THREE = (Oracle(module.GAME, Rules()) for module in (five_card, three_card))
FIVE_CARD_COUNTS = {
    FiveCard.ROYAL_FLUSH: 4,
    FiveCard.STRAIGHT_FLUSH: 36,
    FiveCard.FOUR_OF_A_KIND: 624,
    FiveCard.FULL_HOUSE: 3_744,
    FiveCard.FLUSH: 5_108,
    FiveCard.STRAIGHT: 10_200,
    FiveCard.THREE_OF_A_KIND: 54_912,
    FiveCard.TWO_PAIR: 123_552,
    FiveCard.ONE_PAIR: 1_098_240,
    FiveCard.HIGH_CARD: 1_302_540,
}
# A legal hand is dealt in six orders.
THREE_CARD_COUNTS = {
    ThreeCard.ILLEGAL_INPUT: 8_008,
    ThreeCard.THREE_OF_A_KIND: 6 * 52,
    ThreeCard.ONE_PAIR: 6 * 3_744,
    ThreeCard.ROYAL_STRAIGHT_FLUSH: 6 * 4,
    ThreeCard.STRAIGHT_FLUSH: 6 * 44,
    ThreeCard.FLUSH: 6 * 1_096,
    ThreeCard.STRAIGHT: 6 * 720,
    ThreeCard.NOTHING: 6 * 16_440,
}

TREYS = treys.Evaluator()
TREYS_CARDS = [treys.Card.new(rank + suit) for suit in "cdhs" for rank in "A23456789TJQK"]


def strengths(hands):
    """The place that treys gives each hand among the 7,462 kinds, from 1 for a royal flush."""
    return [TREYS.evaluate([TREYS_CARDS[card] for card in hand.tolist()], []) for hand in hands]


def assert_treys_agrees(hands):
    theirs = np.array([TREYS.get_rank_class(strength) for strength in strengths(hands)])
    assert hands[FIVE.categorise(hands) != theirs][:5].tolist() == []


@pytest.mark.parametrize(
    ("oracle", "total", "counts"),
    [(FIVE, 2_598_960, FIVE_CARD_COUNTS), (THREE, 140_608, THREE_CARD_COUNTS)],
    ids=["five-card", "three-card"],
)
def test_each_category_has_its_known_number_of_hands(oracle, total, counts):
    hands = oracle.game.every_hand()
    assert len(hands) == total
    assert np.bincount(oracle.categorise(hands))[list(counts)].tolist() == list(counts.values())


def test_no_category_equals_another_assignments():
    categories = [category for each in Assignment for category in each.game.categories]
    assert len(set(categories)) == len(categories)


@pytest.mark.parametrize(
    ("rules", "cards", "category"),
    [
        (Rules(ace="high"), "AC 2D 3H 4S 5C", FiveCard.HIGH_CARD),
        (Rules(ace="high"), "10S JS QS KS AS", FiveCard.ROYAL_FLUSH),
        (Rules(ace="low"), "AC 2D 3H 4S 5C", FiveCard.STRAIGHT),
        (Rules(ace="low"), "10S JS QS KS AS", FiveCard.FLUSH),
        (Rules(royal=False), "10S JS QS KS AS", FiveCard.STRAIGHT_FLUSH),
    ],
)
def test_the_oracle_follows_the_rules(rules, cards, category):
    assert Oracle(five_card.GAME, rules).category_of(parse_hand(cards)) is category


@pytest.mark.parametrize(
    ("cards", "category"),
    [
        ("KS 10S AS JS QS", FiveCard.ROYAL_FLUSH),
        ("9S 10S JS QS KS", FiveCard.STRAIGHT_FLUSH),
        ("AD 2D 3D 4D 5D", FiveCard.STRAIGHT_FLUSH),
        ("QH KH AH 2H 3H", FiveCard.FLUSH),
        ("AC 2D 3H 4S 5C", FiveCard.STRAIGHT),
        ("10C JD QH KS AC", FiveCard.STRAIGHT),
        ("5C 6D 6H 8S 9C", FiveCard.ONE_PAIR),
        ("JC QD KH AS 2C", FiveCard.HIGH_CARD),
        ("KC AD 2H 3S 4C", FiveCard.HIGH_CARD),
        ("8C 8D 8C", ThreeCard.ILLEGAL_INPUT),
        ("8C 8C 8C", ThreeCard.ILLEGAL_INPUT),
        ("8C 8D 8H", ThreeCard.THREE_OF_A_KIND),
        ("AC 6C AD", ThreeCard.ONE_PAIR),
        ("AS QS KS", ThreeCard.ROYAL_STRAIGHT_FLUSH),
        ("JS QS KS", ThreeCard.STRAIGHT_FLUSH),
        ("AS 2S 3S", ThreeCard.STRAIGHT_FLUSH),
        ("KS AS 2S", ThreeCard.FLUSH),
        ("AC 2D 3H", ThreeCard.STRAIGHT),
        ("QC KD AH", ThreeCard.STRAIGHT),
        ("KC AD 2H", ThreeCard.NOTHING),
    ],
)
def test_hands_on_a_boundary(cards, category):
    oracle = FIVE if isinstance(category, FiveCard) else THREE
    assert oracle.category_of(parse_hand(cards)) is category


def test_every_kind_is_each_of_the_kinds_that_treys_knows():
    assert sorted(strengths(every_kind())) == list(range(1, 7_463))


def test_treys_agrees_on_every_kind():
    assert_treys_agrees(every_kind())


def test_treys_agrees_on_a_seeded_sample():
    assert_treys_agrees(SeededRandom(1).permutations(20_000, 52)[:, :5].astype(np.uint8))


@pytest.mark.slow
def test_treys_agrees_on_every_hand():
    assert_treys_agrees(FIVE.game.every_hand())


def test_the_uci_labels_agree():
    """The training set of the UCI Poker Hand data, by Robert Cattral and Franz Oppacher.

    It is licensed CC BY 4.0 and is not part of this repository. A row is five pairs of suit (1-4)
    and rank (1-13), then a class from 0 (nothing) to 9 (royal flush).
    """
    beside = ROOT.parent / "shared" / "data" / "poker-hand-training-true.data"
    path = Path(os.environ.get("POKERGRADE_UCI_DATA") or beside)
    if not path.is_file():
        pytest.skip("set POKERGRADE_UCI_DATA to UCI's poker-hand-training-true.data")
    # Some copies start with a line of column names.
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1].isdigit()]
    rows = np.loadtxt(lines, np.uint8, delimiter=",")
    hands = (rows[:, 0:10:2] - 1) * 13 + rows[:, 1:10:2] - 1
    assert len(rows) == 25_010
    assert rows[FIVE.categorise(hands) != 9 - rows[:, 10]][:5].tolist() == []
