"""A fault is told of the function that has it, under a name that the student wrote."""

import pytest

from grader import criterion
from pokergrade import check
from pokergrade.report import plain

CARDS = """#pragma once
struct Card {
    enum { CLUBS, DIAMONDS, HEARTS, SPADES };
    int rank, suit;
    Card(int r = 1, int s = 0) : rank(r), suit(s) {}
    int getRank() const { return rank; }
    int getSuit() const { return suit; }
};
struct PokerHand {
    Card* cards = new Card[5];
    int count = 0;
    void addCard(Card card) { cards[count++] = card; }
    bool isFourOfAKind() {
        int last = cards[5].getRank();
        return last == 99;
    }
    bool isOnePair() {
        return cards[0].rank == cards[1].rank;
    }
    ~PokerHand() { delete[] cards; }
};
"""
LISTS = """class Card:
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
    def __init__(self, rank=1, suit=0):
        self.rank, self.suit = rank, 0
    def get_rank(self): return self.rank
    def get_suit(self): return self.suit
class Pile:
    def __add__(self, card): raise ValueError("full")
    def is_flush(self): return len(self.cards) == 5
"""
BINDING = """import student
def equal(a, b): return a.get_rank() == b.get_rank() and a.get_suit() == b.get_suit()
def rank(card): return card.get_rank()
def suit(card): return card.get_suit()
def hand(): return student.Pile()
def add(hand, card): hand + card
"""


def graded_under(tmp_path, files, keys):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "rubric.yaml").write_text(f"schema: 1\nassignment: five-card\n{keys}")
    return check(tmp_path / "work", rubric=tmp_path / "rubric.yaml")


@pytest.mark.slow
def test_a_memory_fault_is_told_at_its_index_and_of_its_own_method(tmp_path):
    files = {"starter/cards.h": "#pragma once\n", "work/cards.h": CARDS}
    criteria = "[{id: four_of_a_kind, points: 4}, {id: one_pair, points: 4}]"
    result = graded_under(tmp_path, files, f"starter: starter\ncriteria: {criteria}")
    four, pair = (criterion(result, name).findings[0] for name in ("four_of_a_kind", "one_pair"))
    assert ("outside an array" in four.message, four.frames[-1].line) == (True, 14)
    assert ("outside an array" in pair.message, pair.frames[-1].line) == (False, 18)


def test_what_a_binding_does_by_itself_is_told_in_words(tmp_path):
    files = {"binding.py": BINDING, "work/card.py": LISTS}
    criteria = "[{id: card, points: 4}, {id: flush, points: 4}]"
    result = graded_under(tmp_path, files, f"binding: binding.py\ncriteria: {criteria}")
    told = "\n".join(plain.finding_text(it) for each in result.criteria for it in each.findings)
    assert "Adding a card to a hand raised `ValueError`" in told
    assert "Call: [comparing two cards]" in told
    assert "add(" not in told
