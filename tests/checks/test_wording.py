"""Reading the names of categories."""

import pytest

from pokergrade.checks.wording import Vocabulary


@pytest.mark.parametrize(
    ("line", "claimed"),
    [
        ("You have a pair!", "one_pair"),
        ("Pair of Kings", "one_pair"),
        ("two of a kind", "one_pair"),
        ("TWO PAIRS", "two_pair"),
        ("triple", "three_of_a_kind"),
        ("3 of a kind", "three_of_a_kind"),
        ("ThreeOfAKind", "three_of_a_kind"),
        ("Hand.THREE_OF_A_KIND", "three_of_a_kind"),
        ("three-of-a-kind", "three_of_a_kind"),
        ("\x1b[1;32mROYAL FLUSH!\x1b[0m", "royal"),
        ("Royal Straight Flush", "royal"),
        ("Straight Flush", "straight_flush"),
        ("straightflush", "straight_flush"),
        ("King-high", "nothing"),
        ("none", "nothing"),
        ("No winning hand", "nothing"),
        ("Illegal Input (Bad Hand)", "illegal_input bad_hand"),
        ("That is not a valid hand", "no_valid_hand"),
        ("Those cards are not different", "illegal_input"),
        ("One pair: two cards are the same", "one_pair"),
        ("Flush (three of the same suit)", "flush"),
        ("Strait Flush", "straight_flush"),
        ("Player 2 - Pair", "one_pair"),
        ("5 18 0 Pair", "one_pair"),
        ("Flush: no Straight: yes", "straight"),
        ("Flush: 0, Straight: 1", "straight"),
        ("Flush: 0 2 5", "flush"),
        ("Checking for a flush...", ""),
        ("Checking for a flush... yes", "flush"),
        ("King high flush", "flush"),
        ("Flush: no", ""),
        ("Flush? False", ""),
        ("Flush: yes", "flush"),
        ("Not a straight", ""),
        ("It isn't a flush", ""),
        ("no pair, no flush", ""),
        ("no pair, flush or straight", ""),
        ("Not a straight, but a flush", "flush"),
        ("No duplicates. Straight!", "straight"),
        ("Flush! No other hand beats it", "flush"),
        ("Despair and repair", ""),
    ],
)
def test_claims(line, claimed):
    assert " ".join(Vocabulary({}).claims(line)) == claimed


def test_the_words_around_a_name():
    assert Vocabulary({}).without_names("You got ThreeOfAKind!").split() == ["you", "got", "!"]
