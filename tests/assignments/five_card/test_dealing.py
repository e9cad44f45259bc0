"""A program must deal both hands from one shuffled deck."""

import pytest

from grader import copy_of, criterion, graded

DEAL = "        hand = deal_hand(deck)\n"


@pytest.mark.parametrize(
    "second",
    ["deck = Deck(); deck.shuffle()", "deck = Deck()", "deck.__init__(); deck.shuffle()"],
)
def test_a_second_deck_is_noticed_though_most_of_its_deals_share_no_card(second, tmp_path):
    work = copy_of("five_card", tmp_path / "work", ("poker.py", DEAL, f"{DEAL}        {second}\n"))
    [finding] = criterion(graded(work, "five_card", {"program"}), "program").findings
    assert finding.message.startswith("Both players were dealt the same card.")
