"""The oracle agrees with the published counts, with another evaluator and with labelled hands."""

import os
from pathlib import Path

import numpy as np
import pytest
import treys

from pokergrade.poker.cards import parse_hand
from pokergrade.poker.categories import Five, Three
from pokergrade.poker.chance import Chance
from pokergrade.poker.oracle import categorise, category_of
from pokergrade.poker.sweep import every_hand, every_kind
from samples import ROOT

FIVE_CARD_COUNTS = {
    Five.ROYAL_FLUSH: 4,
    Five.STRAIGHT_FLUSH: 36,
    Five.FOUR_OF_A_KIND: 624,
    Five.FULL_HOUSE: 3_744,
    Five.FLUSH: 5_108,
    Five.STRAIGHT: 10_200,
    Five.THREE_OF_A_KIND: 54_912,
    Five.TWO_PAIR: 123_552,
    Five.ONE_PAIR: 1_098_240,
    Five.HIGH_CARD: 1_302_540,
}
# A legal hand is dealt in six orders.
THREE_CARD_COUNTS = {
    Three.ILLEGAL_INPUT: 8_008,
    Three.THREE_OF_A_KIND: 6 * 52,
    Three.ONE_PAIR: 6 * 3_744,
    Three.ROYAL_STRAIGHT_FLUSH: 6 * 4,
    Three.STRAIGHT_FLUSH: 6 * 44,
    Three.FLUSH: 6 * 1_096,
    Three.STRAIGHT: 6 * 720,
    Three.NOTHING: 6 * 16_440,
}

TREYS = treys.Evaluator()
TREYS_CARDS = [treys.Card.new(rank + suit) for suit in "cdhs" for rank in "A23456789TJQK"]


def strengths(hands):
    """The place that treys gives each hand among the 7,462 kinds, from 1 for a royal flush."""
    return [TREYS.evaluate([TREYS_CARDS[card] for card in hand.tolist()], []) for hand in hands]


def assert_treys_agrees(hands):
    theirs = np.array([TREYS.get_rank_class(strength) for strength in strengths(hands)])
    assert hands[categorise(hands) != theirs][:5].tolist() == []


@pytest.mark.parametrize(
    ("size", "total", "counts"),
    [(5, 2_598_960, FIVE_CARD_COUNTS), (3, 140_608, THREE_CARD_COUNTS)],
    ids=["five-card", "three-card"],
)
def test_each_category_has_its_known_number_of_hands(size, total, counts):
    hands = every_hand(size)
    assert len(hands) == total
    assert dict(enumerate(np.bincount(categorise(hands)).tolist())) == counts


@pytest.mark.parametrize(
    ("cards", "category"),
    [
        ("KS 10S AS JS QS", Five.ROYAL_FLUSH),
        ("9S 10S JS QS KS", Five.STRAIGHT_FLUSH),
        ("AD 2D 3D 4D 5D", Five.STRAIGHT_FLUSH),
        ("QH KH AH 2H 3H", Five.FLUSH),
        ("AC 2D 3H 4S 5C", Five.STRAIGHT),
        ("10C JD QH KS AC", Five.STRAIGHT),
        ("5C 6D 6H 8S 9C", Five.ONE_PAIR),
        ("JC QD KH AS 2C", Five.HIGH_CARD),
        ("KC AD 2H 3S 4C", Five.HIGH_CARD),
        ("8C 8D 8C", Three.ILLEGAL_INPUT),
        ("8C 8C 8C", Three.ILLEGAL_INPUT),
        ("8C 8D 8H", Three.THREE_OF_A_KIND),
        ("AC 6C AD", Three.ONE_PAIR),
        ("AS QS KS", Three.ROYAL_STRAIGHT_FLUSH),
        ("JS QS KS", Three.STRAIGHT_FLUSH),
        ("AS 2S 3S", Three.STRAIGHT_FLUSH),
        ("KS AS 2S", Three.FLUSH),
        ("AC 2D 3H", Three.STRAIGHT),
        ("QC KD AH", Three.STRAIGHT),
        ("KC AD 2H", Three.NOTHING),
    ],
)
def test_hands_on_a_boundary(cards, category):
    assert category_of(parse_hand(cards)) is category


def test_every_kind_is_each_of_the_kinds_that_treys_knows():
    assert sorted(strengths(every_kind())) == list(range(1, 7_463))


def test_treys_agrees_on_every_kind():
    assert_treys_agrees(every_kind())


def test_treys_agrees_on_a_seeded_sample():
    assert_treys_agrees(Chance(1).permutations(20_000, 52)[:, :5].astype(np.uint8))


@pytest.mark.slow
def test_treys_agrees_on_every_hand():
    assert_treys_agrees(every_hand(5))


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
    assert rows[categorise(hands) != 9 - rows[:, 10]][:5].tolist() == []
