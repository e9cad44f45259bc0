"""Reading the names of categories."""

import pytest

from pokergrade.checks.wording import claims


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
        ("That is not a valid hand", "illegal_input"),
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
    assert " ".join(claims(line)) == claimed
