"""A program must deal both hands from one shuffled deck."""

import pytest

from grader import copy_of, criterion, graded, rubric_file
from pokergrade import check

DEAL = "        hand = deal_hand(deck)\n"


@pytest.mark.parametrize(
    "second",
    ["deck = Deck(); deck.shuffle()", "deck = Deck()", "deck.__init__(); deck.shuffle()"],
)
def test_a_second_deck_is_noticed_though_most_of_its_deals_share_no_card(second, tmp_path):
    work = copy_of("five_card", tmp_path / "work", ("poker.py", DEAL, f"{DEAL}        {second}\n"))
    [finding] = criterion(graded(work, "five_card", {"program"}), "program").findings
    assert finding.message.startswith("Both players were dealt the same card.")


@pytest.mark.parametrize("seed", range(4))
def test_copies_of_a_deck_that_deals_at_random_are_noticed(seed, tmp_path):
    by_value = ("poker.py", DEAL, "        hand = deal_hand(__import__('copy').deepcopy(deck))\n")
    at_random = ("deck.py", "self.cards.pop()", "self.cards.pop(random.randrange(len(self.cards)))")
    work = copy_of("five_card", tmp_path / "work", by_value, at_random)
    result = check(work, rubric=rubric_file(tmp_path, "five_card", {"program"}), seed=seed)
    [finding] = criterion(result, "program").findings
    assert finding.message.startswith("Both players were dealt the same card.")
