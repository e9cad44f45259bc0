"""`hand.beats(other)` is true when the hand wins, and false when it loses or ties."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

WORST_TO_BEST = [
    "AS KD 9C 5H 2S",
    "2C 2D 5S 4H 3D",
    "3C 3H 2H 2S 4C",
    "2C 2D 2H 3S 4D",
    "AC 2S 3H 4S 5D",
    "2D 3D 4D 5D 7D",
    "2C 2H 2S 3C 3H",
    "2C 2D 2H 2S 3D",
    "AH 2H 3H 4H 5H",
    "10S JS QS KS AS",
]


@pytest.mark.parametrize("place", range(1, len(WORST_TO_BEST)))
def test_category(new_hand, place):
    """A better category wins."""
    better, worse = new_hand(WORST_TO_BEST[place]), new_hand(WORST_TO_BEST[place - 1])
    assert better.beats(worse)
    assert not worse.beats(better)


@pytest.mark.parametrize(
    ("winner", "loser", "why"),
    [
        ("AC AD 4H 3S 2C", "KC KD QH JS 9C", "Aces are the highest pair."),
        ("9C 9D 4H 3S 2C", "8C 8D AH KS QC", "The pair counts before the other cards."),
        ("9C 9D KH 3S 2C", "9H 9S QH JS 8C", "Between equal pairs, the other cards decide."),
        ("3C 3D 3H 2S 2C", "2D 2H 2S AS AC", "In a full house, the three count first."),
        ("2C 3D 4H 5S 6C", "AC 2D 3H 4S 5C", "In A 2 3 4 5 the ace is low."),
    ],
)
def test_ranks(new_hand, winner, loser, why):
    """Within a category, the higher ranks win."""
    assert new_hand(winner).beats(new_hand(loser)), why
    assert not new_hand(loser).beats(new_hand(winner)), why


@given(cards=st.lists(st.integers(0, 51), min_size=10, max_size=10, unique=True))
def test_one_winner(new_hand, cards):
    """Of two hands with different ranks, exactly one wins."""
    one, other = new_hand(cards[:5]), new_hand(cards[5:])
    ranks = [card % 13 for card in cards]
    if sorted(ranks[:5]) != sorted(ranks[5:]):
        assert bool(one.beats(other)) != bool(other.beats(one))
