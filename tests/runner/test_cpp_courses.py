"""Courses with C++ interfaces of their own, graded from the rubric to the result."""

import pytest
import yaml

from grader import criterion, lost
from pokergrade import UsageError, check

CARDS = """#pragma once
#include <iostream>
#include <vector>
struct Card {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES };
    int rank; Suit suit;
    Card(int r = 1, Suit s = CLUBS) : rank(r), suit(s) {}
    int getRank() const { return rank; }
    Suit getSuit() const { return suit; }
    void print() const { std::cout << rank << "CDHS"[suit]; }
};
struct Deck {
    int top = 0;
    Card dealCard() { top++; return Card((top - 1) % 13 + 1, Card::Suit((top - 1) / 13)); }
};
inline bool isFlush(const std::vector<Card>& cards) {
    for (Card card : cards) if (card.suit != cards[0].suit) return false;
    return true;
}
class Hand {
    std::vector<Card> cards;
public:
    Hand(Card five[]) : cards(five, five + 5) {}
    Hand(Deck& deck) { while (cards.size() < 5) cards.push_back(deck.dealCard()); }
    bool hasFlush() const { return isFlush(cards); }
    bool beats(const Hand& other) const { return hasFlush() && !other.hasFlush(); }
};
"""
FLUSH = "bool flush(Hand& hand) { return hand.hasFlush(); }\n"
FROM_ARRAY = "Hand hand(Card cards[]) { return Hand(cards); }\n" + FLUSH
BINDINGS = {
    "an array": FROM_ARRAY,
    "a deck": "Hand hand(Deck& deck) { return Hand(deck); }\n" + FLUSH,
    "free functions, and a header that is not included": """
        std::vector<Card> hand() { return {}; }
        void add(std::vector<Card>& hand, Card& card) { hand.push_back(card); }
        bool flush(std::vector<Card>& hand) { std::ostringstream log; return isFlush(hand); }""",
}


def graded(folder, files, binding=None, criteria=({"id": "flush", "points": 4},), **keys):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    if binding:
        (folder / "binding.cpp").write_text(binding)
        keys["binding"] = "binding.cpp"
    rubric = {"assignment": "five-card", "criteria": list(criteria), **keys}
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric))
    return check(folder / "work", rubric=folder / "rubric.yaml")


def work(header=CARDS, name="cards.h"):
    return {f"work/{name}": header, "work/game.cpp": f'#include "{name}"\nint main() {{}}\n'}


@pytest.mark.parametrize("binding", BINDINGS.values(), ids=BINDINGS)
def test_right_work_earns_its_points_with_no_note(binding, tmp_path):
    result = graded(tmp_path, work(), binding)
    assert (lost(result), result.notes) == (set(), ())


@pytest.mark.slow
@pytest.mark.parametrize("binding", BINDINGS.values(), ids=BINDINGS)
def test_wrong_work_is_caught(binding, tmp_path):
    wrong = CARDS.replace("card.suit != cards[0].suit", "card.suit > cards[0].suit")
    assert criterion(graded(tmp_path, work(wrong), binding), "flush").findings[0].cards


def test_a_pytest_criterion_calls_an_extra(tmp_path):
    test = """def test_beats(new_hand, student):
    flush, pair = new_hand("2D 3D 4D 5D 7D"), new_hand("AC AS 3H 4S 5D")
    assert flush.beats(pair) and not student.beats(pair, flush)
"""
    binding = FROM_ARRAY + "bool beats(Hand& a, Hand& b) { return a.beats(b); }"
    winner = {"id": "winner", "check": "pytest", "points": 8, "options": {"file": "test_it.py"}}
    assert lost(graded(tmp_path, {**work(), "test_it.py": test}, binding, [winner])) == set()


def test_a_header_of_the_students_own_is_not_called_supplied(tmp_path):
    header = "struct Card { enum { CLUBS, DIAMONDS, HEARTS, SPADES }; Card(int = 1, int = 0) {} };"
    result = graded(tmp_path, work(header, "card.h"), criteria=[{"id": "card", "points": 4}])
    assert "`Card::getRank()` was not found" in criterion(result, "card").findings[0].message
    assert not any("Card.h" in note.message for note in result.notes)


def test_a_binding_that_reaches_for_what_is_private_stops_the_run(tmp_path):
    binding = FROM_ARRAY + "bool straight(Hand& hand) { return hand.cards.empty(); }"
    files, criteria = {**work(), "starter/cards.h": CARDS}, [{"id": "straight", "points": 4}]
    with pytest.raises(UsageError, match=r"binding.cpp`, line 3: .*private"):
        graded(tmp_path, files, binding, criteria, starter="starter")
