"""The names that one classifier gives."""

import pytest

from pokergrade.checks.wording import Vocabulary, five_card_named
from pokergrade.poker.five_card import FiveCard

NAMES = {
    FiveCard.ROYAL_FLUSH: ["Royal Flush", "ROYAL_STRAIGHT_FLUSH", "royal"],
    FiveCard.STRAIGHT_FLUSH: ["StraightFlush", "straight-flush", "HandRank.STRAIGHT_FLUSH"],
    FiveCard.FOUR_OF_A_KIND: ["4 of a kind", "Quads", "FOUR_KIND", "four", "Four kings"],
    FiveCard.FULL_HOUSE: ["Full house: three kings and a pair", "fullhouse", "Kings full of twos"],
    FiveCard.FLUSH: ["flush", "You have a flush!", "Flush, king high"],
    FiveCard.STRAIGHT: ["Straight", "Ace-high straight"],
    FiveCard.THREE_OF_A_KIND: ["three-of-a-kind", "trips", "Kind.THREE", "Set of nines"],
    FiveCard.TWO_PAIR: ["Two Pairs", "2 pair", "HAND_TWO_PAIR", "twopair"],
    FiveCard.ONE_PAIR: ["Pair of aces", "OnePair"],
    FiveCard.HIGH_CARD: ["High card", "King high", "", "None", "no pair", "Bust"],
    None: ["Farbe", "7", "???", "<Result object>"],
}


@pytest.mark.parametrize(("category", "names"), NAMES.items())
def test_names_are_read_generously(category, names):
    read = {name: five_card_named(name, Vocabulary({})) for name in names}
    assert read == dict.fromkeys(names, category)


def test_a_rubric_adds_names():
    assert five_card_named("Farbe", Vocabulary({"flush": ["farbe"]})) is FiveCard.FLUSH
