"""Courses whose cards, decks and hands are not ours."""

import pytest

from grader import FIVE, criterion, graded, lost, sampled
from pokergrade.checks import hands
from pokergrade.poker.tiers import sweep
from pokergrade.report.plain import problems

CATEGORIES = FIVE - {"royal_flush"}
CARDS = """
import random
from collections import Counter

class Card:
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
    def __init__(self, rank, suit):
        self.value, self.colour = rank, suit
    READERS

class Deck:
    def __init__(self):
        self.cards = [Card(rank, suit) for rank in range(1, 14) for suit in range(4)]
    def shuffle(self):
        random.shuffle(self.cards)
    def deal_card(self):
        return self.cards.pop()
"""
READERS = {
    "rank": "def rank(self): return self.value\n    def suit(self): return self.colour",
    "text": "def __str__(self): return 'A23456789TJQK'[self.value - 1] + 'CDHS'[self.colour]",
    "equal": "def __eq__(self, other): return vars(self) == vars(other)",
}
NAMING = """
def describe(cards):
    ranks = sorted(card.value for card in cards)
    shape = sorted(Counter(ranks).values(), reverse=True)
    flush = len({card.colour for card in cards}) == 1
    high = ranks == [1, 10, 11, 12, 13]
    run = high or ranks == list(range(ranks[0], ranks[0] + 5))
    if run and flush: return "Royal flush" if high else "Straight flush"
    if shape[0] == 4: return "Quads"
    if shape == [3, 2]: return "Full house"
    if flush: return "Flush"
    if run: return "Straight"
    if shape[0] == 3: return "Trips"
    if shape[:2] == [2, 2]: return "Two pairs"
    if shape[0] == 2: return "Pair"
    return "Nothing"
"""
PROGRAM = """
from card import *

def main():
    deck = Deck()
    deck.shuffle()
    hands = [[deck.deal_card() for _ in range(5)] for _ in range(2)]
    for number, hand in enumerate(hands, 1):
        print("Player", number, *hand)
        print(describe(hand))

if __name__ == "__main__":
    main()
"""
TESTS = """
from card import *

def hand(ranks, suits=(0, 1, 2, 3, 0)):
    return [Card(rank, suit) for rank, suit in zip(ranks, suits)]

print(Card(1, 0), Deck().deal_card())
print(describe(hand([2, 3, 4, 5, 6], [0] * 5)), describe(hand([2, 3, 4, 5, 9], [0] * 5)))
for ranks in ([2, 2, 2, 2, 3], [2, 2, 2, 3, 3], [2, 3, 4, 5, 6], [2, 2, 2, 3, 4], [2, 2, 3, 3, 4]):
    print(describe(hand(ranks)))
print(describe(hand([2, 2, 3, 4, 5])))
"""
BINDING = """
import student
def hand(cards): return list(cards)
def category(hand): return student.describe(hand)
"""
OPTIONAL = ["default_card", "rank", "suit", "text", "equal", "size", "is_empty"]


def course(folder, only, *edits, reader="text", binding=BINDING, **keys):
    """Grade right work with free functions and a list for a hand, after some (old, new) edits."""
    files = {
        "card.py": CARDS.replace("READERS", READERS[reader]) + NAMING,
        "poker.py": PROGRAM,
        "test_poker.py": TESTS,
    }
    (folder / "work").mkdir()
    assert all(old in "".join(files.values()) for old, _ in edits)
    for name, text in files.items():
        for old, new in edits:
            text = text.replace(old, new)
        (folder / "work" / name).write_text(text)
    if binding:
        (folder / "binding.py").write_text(binding)
        keys["binding"] = "binding.py"
    kept = ("rank", "suit") if reader == "rank" else (reader,)
    omit = [op for op in OPTIONAL if op not in kept]
    return graded(folder / "work", "five_card", only, omit=omit, rules={}, **keys)


@pytest.fixture
def whole_sweep(short_second_tier, monkeypatch):
    monkeypatch.setattr(hands, "sweep", sweep)


def findings(result):
    return [finding for each in result.criteria for finding in each.findings]


@pytest.mark.parametrize("reader", READERS)
def test_what_is_omitted_costs_nothing(tmp_path, reader):
    result = course(tmp_path, {"card", "deck", "shuffle"}, reader=reader, binding=None)
    assert not lost(result) and not findings(result) and not result.attention
    assert len(criterion(result, "deck").groups) == 2
    assert len(criterion(result, "shuffle").groups) == 5


@pytest.mark.parametrize("reader", ["text", "equal"])
def test_a_wrong_deck_is_seen_without_rank_and_suit(tmp_path, reader):
    fault = ("for suit in range(4)]", "for suit in (0, 1, 2, 2)]")
    result = course(tmp_path, {"card", "deck"}, fault, reader=reader, binding=None)
    assert lost(result) == {"deck"}
    assert "never deals 13" in findings(result)[0].message


def test_a_right_classifier_and_list_earn_everything(tmp_path):
    result = course(tmp_path, {*CATEGORIES, "card", "deck", "shuffle", "program", "own_tests"})
    assert not findings(result)
    assert not lost(result) and not result.attention


LOW_ACE = ("ranks[0] + 5))", "ranks[0] + 5)) and ranks[0] > 1")
NAMING_FAULTS = {
    "what the hand is": (
        ('shape == [3, 2]: return "Full house"', 'shape == [3, 2]: return "Flush"'),
        {"full_house"},
        None,
    ),
    "what was claimed": (('"Nothing"', '"Straight" if ranks[0] == 7 else ""'), {"straight"}, None),
    "low ace": (LOW_ACE, {"straight", "straight_flush"}, "ace_not_low"),
    "short flush": (
        ("card.colour for card in cards}", "card.colour for card in cards[:4]}"),
        {"flush", "straight", "one_pair"},
        "flush_skips_card",
    ),
    "all royal": ((" if high else ", " if run else "), {"straight_flush"}, None),
    "raises": (('return "Trips"', "return 1 / 0"), {"three_of_a_kind"}, None),
    "raises on nothing": (('return "Nothing"', "return 1 / 0"), {"one_pair"}, None),
    "hangs": (('return "Quads"', "\n        while True: pass"), {"four_of_a_kind"}, None),
    "asked twice": (('return "Pair"', 'cards.clear(); return "Pair"'), {"one_pair"}, None),
}


@pytest.mark.parametrize(("edit", "loses", "diagnosis"), sampled(NAMING_FAULTS, 2))
def test_a_wrong_name_is_charged_once(tmp_path, whole_sweep, edit, loses, diagnosis):
    result = course(tmp_path, CATEGORIES, edit, limits={"call_seconds": 0.5})
    assert lost(result) == loses and not result.provisional
    if diagnosis:
        assert [(each.id, set(each.criteria)) for each in result.diagnoses] == [(diagnosis, loses)]
    assert all("`describe()`" in each.message for each in findings(result))
    assert "is_" not in result.model_dump_json(include={"criteria", "diagnoses"})


AS_QUESTIONS = BINDING.partition("def category")[0] + "".join(
    f"def {each}(hand): return student.describe(hand).lower() in {names}\n"
    for each, names in (
        ("straight_flush", ["straight flush", "royal flush"]),
        ("flush", ["flush"]),
        ("straight", ["straight"]),
    )
)


@pytest.mark.parametrize("binding", [BINDING, AS_QUESTIONS], ids=["category", "questions"])
def test_the_larger_fault_is_told_first(tmp_path, whole_sweep, binding):
    two_suits = ("for card in cards}) == 1", "for card in cards}) <= 2")
    only = {"straight_flush", "flush", "straight"}
    result = course(tmp_path, only, LOW_ACE, two_suits, binding=binding)
    assert "ace_not_low" in [each.id for each in result.diagnoses]
    first = problems(result, costliest_at=2)[0].message.partition(".")[0]
    assert first.startswith("`describe()`") and "ace low" not in first


@pytest.mark.parametrize("name", ["Flush", "Work in progress"])
def test_a_constant_name_earns_nothing(tmp_path, name):
    result = course(
        tmp_path, CATEGORIES, ("    if run and", f"    return {name!r}\n    if run and")
    )
    assert result.score == 0 and not result.provisional


def test_an_unknown_name_waits_for_a_person_or_a_wording(tmp_path):
    edit = ('"Quads"', '"Carré"')
    result = course(tmp_path, CATEGORIES, edit)
    assert lost(result) == {"four_of_a_kind"}
    assert criterion(result, "four_of_a_kind").score is None
    [finding] = findings(result)
    assert "`wordings`" in finding.message and finding.given == '"Carré"'
    (tmp_path / "again").mkdir()
    worded = course(tmp_path / "again", CATEGORIES, edit, wordings={"four_of_a_kind": ["carré"]})
    assert not lost(worded)


DEALING = "hands = [[deck.deal_card() for _ in range(5)] for _ in range(2)]"
IN_TURN = "hands = list(zip(*[(deck.deal_card(), deck.deal_card()) for _ in range(5)]))"
SHOWING = 'print("Player", number, *hand)'
COLUMNS = (DEALING, DEALING + "\n    for pair in zip(*hands): print(*pair)")
SLICED = (DEALING, "hands = [deck.cards[:5], deck.cards[5:10]]")
ONE_NAME = ("print(describe(hand))", "print(describe(hands[0]))")
PROGRAMS = {
    "in turn": ([(DEALING, IN_TURN)], None),
    "burns a card": ([(DEALING, "deck.deal_card(); " + DEALING)], None),
    "columns": ([COLUMNS, (SHOWING, "print('Player', number)")], None),
    "never deals": ([SLICED], None),
    "one name": ([ONE_NAME], "names player 2's category"),
    "never deals, one name": ([SLICED, ONE_NAME], "names player 2's category"),
    "no cards": ([(SHOWING, "print('Player', number)")], "shows both players' cards"),
    "no shuffle": ([("    deck.shuffle()\n", "")], "shuffles one deck, and deals from it"),
    "two decks": (
        [
            (DEALING, "hands = [[d.deal_card() for _ in range(5)] for d in (deck, copy(deck))]"),
            ("def main", "from copy import deepcopy as copy\ndef main"),
        ],
        "shuffles one deck, and deals from it",
    ),
}


@pytest.mark.parametrize(("edits", "fails"), sampled(PROGRAMS, 2))
def test_a_program_is_followed_without_add(tmp_path, edits, fails):
    result = course(tmp_path, {"program"}, *edits)
    failed = [each.name for each in criterion(result, "program").groups if not each.passed]
    assert not result.provisional
    assert fails in failed if fails else not lost(result)


def test_a_program_whose_hands_cannot_be_told_waits_for_a_person(tmp_path):
    four = "hands = list(zip(*[[deck.deal_card() for _ in range(4)] for _ in range(5)]))"
    hidden = (SHOWING, "print('Player', number)")
    result = course(tmp_path, {"program"}, (DEALING, four), hidden)
    assert criterion(result, "program").score is None


def test_a_program_that_deals_one_hand_earns_nothing(tmp_path):
    result = course(tmp_path, {"program"}, ("for _ in range(2)]", "for _ in range(1)]"))
    assert criterion(result, "program").score == 0


def test_tests_must_try_the_classifier_on_each_category(tmp_path):
    untried = ("print(describe(hand([2, 2, 3, 4, 5])))", "")
    [finding] = findings(course(tmp_path, {"own_tests"}, untried))
    assert "never show `describe()` saying one pair." in finding.message


def test_misuse_is_tried_only_where_it_reaches_the_student(tmp_path):
    guard = ("self.value, self.colour =", "assert 0 < rank < 14\n        self.value, self.colour =")
    result = course(tmp_path, set(), guard, more=[{"id": "invalid_input", "points": 3}])
    assert not lost(result) and len(criterion(result, "invalid_input").groups) == 3


def test_an_unwritten_classifier_is_told_once(tmp_path):
    result = course(tmp_path, CATEGORIES, ("def describe", "def describe(cards): pass\ndef draft"))
    assert {each.message for each in findings(result)} == {"`describe()` is not written yet."}


def test_a_missing_classifier_is_told_once(tmp_path):
    result = course(tmp_path, CATEGORIES, ("def describe", "def other_name"))
    [message] = {each.message for each in findings(result)}
    assert "`describe" in message and result.score == 0


SELF_DEALT = """
class Hand(list):
    def __init__(self, deck):
        super().__init__(deck.deal_card() for _ in range(5))

def describe"""
FROM_DECK = BINDING.replace("(cards): return list(cards)", "(deck): return student.Hand(deck)")


@pytest.mark.parametrize("deals", [True, False])
def test_a_hand_that_fills_itself_from_a_deck(tmp_path, deals):
    edits = [("\ndef describe", SELF_DEALT), (DEALING, "hands = [Hand(deck), Hand(deck)]")]
    if not deals:
        edits[0] = ("\ndef describe", SELF_DEALT.replace("deal_card()", "cards.pop()"))
    result = course(tmp_path, {"flush", "one_pair", "program"}, *edits, binding=FROM_DECK)
    assert {each.status.value for each in result.criteria} == {"passed" if deals else "manual"}


PLAIN = """
import random

def new_deck():
    return [(rank, suit) for rank in range(1, 14) for suit in "CDHS"]
def mix(deck):
    random.shuffle(deck)
def draw(deck):
    return deck.pop()
def suited(cards):
    return len({suit for _, suit in cards}) == 1
"""
PLAIN_PROGRAM = """
from cards import *
deck = new_deck()
mix(deck)
for _ in range(2):
    cards = [draw(deck) for _ in range(5)]
    print(cards, "Flush" if suited(cards) else "Nothing")
"""
PLAIN_TESTS = """
from cards import *
assert suited([(n, "C") for n in (2, 3, 5, 7, 9)])
assert not suited([(2, "D")] + [(n, "C") for n in (3, 5, 7, 9)])
assert draw(new_deck()) == (13, "S")
"""
PLAIN_BINDING = """
import student
def card(rank, suit): return (rank, "CDHS"[suit])
def rank(card): return card[0]
def suit(card): return "CDHS".index(card[1])
def deck(): return student.new_deck()
def shuffle(deck): student.mix(deck)
def deal(deck): return student.draw(deck)
def hand(cards): return cards
def flush(hand): return student.suited(hand)
"""


def test_plain_values_and_free_functions_earn_everything(tmp_path):
    (tmp_path / "work").mkdir()
    files = {"cards.py": PLAIN, "poker.py": PLAIN_PROGRAM, "test_poker.py": PLAIN_TESTS}
    for name, text in files.items():
        (tmp_path / "work" / name).write_text(text)
    (tmp_path / "binding.py").write_text(PLAIN_BINDING)
    result = graded(
        tmp_path / "work",
        "five_card",
        {"deck", "shuffle", "flush", "program", "own_tests"},
        more=[{"id": "invalid_input", "points": 1}],
        binding="binding.py",
        omit=[op for op in OPTIONAL if op not in ("rank", "suit")],
        rules={},
    )
    assert not findings(result)
    assert not lost(result) and not result.attention


CPP = """
#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>
struct Card {
    enum { CLUBS, DIAMONDS, HEARTS, SPADES };
    int rank, suit;
    Card(int r = 1, int s = 0) : rank(r), suit(s) {}
    int getRank() const { return rank; }
    int getSuit() const { return suit; }
};
class Deck {
    std::vector<Card> cards;
public:
    Deck() { for (int n = 0; n < 52; n++) cards.push_back(Card(n % 13 + 1, n / 13)); }
    void shuffle() { for (int n = 51; n > 0; n--) std::swap(cards[n], cards[rand() % (n + 1)]); }
    Card dealCard() { Card top = cards.back(); cards.pop_back(); return top; }
};
struct Hand {
    std::array<Card, 5> cards;
    explicit Hand(Deck& deck) { for (Card& each : cards) each = deck.dealCard(); }
    std::string kind() const {
        int pairs = 0, suited = 0;
        for (int a = 0; a < 5; a++)
            for (int b = 0; b < a; b++) {
                pairs += cards[a].rank == cards[b].rank;
                suited += cards[a].suit == cards[b].suit;
            }
        return pairs == 4 ? "full house" : suited == 10 ? "flush" : pairs == 1 ? "pair" : "other";
    }
};
"""
CPP_PROGRAM = """
#include <iostream>
#include "cards.h"
int main() {
    Deck deck;
    deck.shuffle();
    for (int player = 0; player < 2; player++) {
        Hand hand(deck);
        for (Card each : hand.cards)
            std::cout << "A23456789TJQK"[each.rank - 1] << "CDHS"[each.suit] << " ";
        std::cout << hand.kind() << "\\n";
    }
}
"""


def test_a_cpp_hand_that_deals_itself_to_one_classifier(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "cards.h").write_text(CPP.replace("pairs == 4", "pairs >= 3"))
    (tmp_path / "work" / "poker.cpp").write_text(CPP_PROGRAM)
    (tmp_path / "binding.cpp").write_text(
        "Hand hand(Deck& deck) { return Hand(deck); }\n"
        "std::string category(Hand& hand) { return hand.kind(); }\n"
    )
    only = {"deck", "full_house", "flush", "one_pair", "program"}
    omit = ["text", "equal", "size", "is_empty"]
    keys = {"binding": "binding.cpp", "omit": omit, "rules": {}}
    result = graded(tmp_path / "work", "five_card", only, **keys)
    assert lost(result) == {"full_house"} and not result.provisional
    assert findings(result)[0].message.startswith("`kind()` answered Full House for four of a")
