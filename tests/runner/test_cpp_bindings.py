"""A C++ binding fits any house style, and a mistake goes to whoever made it."""

from contextlib import ExitStack

import numpy as np
import pytest

from grader import sampled
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.binding_file import parse_binding
from pokergrade.intake import Layout, Source
from pokergrade.runner import batches
from pokergrade.runner.calls import DEALT, building, call
from pokergrade.runner.cpp.project import CppProject
from pokergrade.runner.objects import BoundObjects, OutOfReach
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import Job
from pokergrade.runner.replies import UNDEALT, Answered, Blocked, Raised
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace
from pokergrade.sandbox import sandbox_available

FLUSH, MIXED = (1, 3, 5, 7, 10), (1, 16, 5, 7, 10)
CARD = """#pragma once
#include <array>
#include <cstdio>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
struct Card { const int rank, suit; Card(int r, int s) : rank(r), suit(s) {} };
template <class Five> bool same(const Five& c) {
    for (int i = 1; i < 5; i++) if (c[i].suit != c[0].suit) return false;
    return true;
}
"""
MAKE = """Card card(int rank, int suit) { return Card(rank, suit); }
int rank(Card& card) { return card.rank; }
int suit(Card& card) { return card.suit; }
"""


@pytest.fixture
def bound():
    with ExitStack() as stack:

        def start(files, binding, assignment="five-card", extras=(), **keys):
            sources = [Source(name, text, "cpp") for name, text in files.items()]
            rubric = load_rubric(assignment).model_copy(update=keys)
            own = parse_binding("b.cpp", binding, "cpp")
            own = type(own)(own.path, own.text, own.functions, extras)
            workspace = Workspace(stack.enter_context(scratch_folder()))
            layout = Layout("cpp", (), {}, sources, frozenset())
            job = Job(layout, {}, rubric, workspace, 0, sandbox_available(), own)
            student = Student(CppProject(job), job)
            stack.callback(student.restart)
            return student

        yield start


def answers(student, op="flush"):
    return [student.ask([*building(hand), call(op, 0)])[-1] for hand in (FLUSH, MIXED)]


HANDS = {
    "a vector and a free function": (
        "inline bool isFlush(const std::vector<Card>& h) { return same(h); }",
        """std::vector<Card> hand() { return {}; }
        void add(std::vector<Card>& hand, Card& card) { hand.push_back(card); }
        bool flush(std::vector<Card>& hand) { return isFlush(hand); }""",
        "isFlush()",
    ),
    "an array": (
        "struct Hand { Card* c; Hand(Card a[]) : c(a) {} bool hasFlush() { return same(c); } };",
        """Hand hand(Card cards[]) { return Hand(cards); }
        bool flush(Hand& hand) { return hand.hasFlush(); }""",
        "hasFlush()",
    ),
    "another class with our method": (
        "struct hand { std::vector<Card> c; bool isFlush() { return same(c); } };",
        "::hand hand(std::vector<Card>& cards) { return {cards}; }",
        "isFlush()",
    ),
    "a std::array and a function of our name": (
        "namespace poker { using Five = std::array<Card, 5>;\n"
        "inline bool flush(const Five& h) { return same(h); } }",
        """Five hand(const std::array<Card, 5>& cards) { return cards; }
        bool flush(Five& hand) { return flush(hand); }""",
        "flush()",
    ),
    "five arguments and a pointer": (
        "struct Hand { std::vector<Card> c;\n"
        "Hand(Card a, Card b, Card x, Card y, Card z) : c{a, b, x, y, z} {} };\n"
        "struct Judge { static bool oneSuit(Hand* h) { return same(h->c); } };",
        """auto hand(std::vector<Card> c) {
            return std::make_unique<Hand>(c[0], c[1], c[2], c[3], c[4]);
        }
        bool flush(std::unique_ptr<Hand>& hand) { return Judge::oneSuit(hand.get()); }""",
        "oneSuit()",
    ),
}


@pytest.mark.parametrize(("code", "binding", "name"), sampled(HANDS, 3))
def test_a_hand_may_be_of_any_type(code, binding, name, bound):
    student = bound({"cards.h": CARD + code}, MAKE + binding)
    assert answers(student) == [True, False]
    assert student.project.name("flush") == name
    assert student.project.definition("flush").function == name[:-2]
    assert student.project.notes == []


ONE_FILE = """#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;
enum class Kind { FLUSH, OTHER };
void print(int card) { cout << "rank " << card % 13; printf(" suit %d\\n", card / 13); }
Kind judge(const vector<int>& h) {
    if (h[0] == 51) throw "no";
    for (int card : h) if (card / 13 != h[0] / 13) return Kind::OTHER;
    return Kind::FLUSH;
}
void announce(const vector<int>& h) { puts(judge(h) == Kind::FLUSH ? "Flush" : "High card"); }
int main() { announce({0, 2, 4, 6, 9}); announce({0, 15, 4, 6, 9}); }
"""
INTEGERS = """int card(int rank, int suit) { return suit * 13 + rank - 1; }
void text(int card) { print(card); }
vector<int> hand(vector<int>& cards) { return cards; }
"""
CLASSIFIERS = {
    "an enum": """const char* named(Kind k) { return k == Kind::FLUSH ? "Flush" : "High card"; }
        std::string category(vector<int>& hand) { return named(judge(hand)); }""",
    "printed": "void category(vector<int>& hand) { announce(hand); }",
}


@pytest.mark.parametrize("classifier", sampled(CLASSIFIERS, 2))
def test_integers_and_one_classifier_beside_main(classifier, bound):
    student = bound({"poker.cpp": ONE_FILE}, INTEGERS + classifier)
    assert student.ask([call("card", 14), call("text", 14)])[1] == "rank 1 suit 1"
    hands = np.array([FLUSH, (51, 1, 2, 3, 4), MIXED], np.uint8)
    assert batches.categories(student, hands, 0.1) == (["Flush", None, "High card"], None)
    cases = [Case(fault=fault) for fault in (None, ("category", 5), ("category", 10))]
    plain, no_flush, _ = Program(student, "poker.cpp", tests=True).run(cases)
    assert (plain.screen(), plain.count("enter")) == ("Flush\nHigh card\n", 2)
    assert no_flush.screen() == "High card\nHigh card\n"


def dealing(deal, taken="deck.deal()", count=5):
    return f"""{CARD}
struct Deck {{ std::vector<Card> c = std::vector<Card>(52, Card(2, 2)); int at = 0; {deal} }};
struct Hand {{
    std::vector<Card> c;
    Hand(Deck& deck) {{ for (int i = 0; i < {count}; i++) c.push_back({taken}); }}
    bool isFlush() {{ return same(c); }}
}};"""


def dealer(taken="deck.deal()"):
    return f"""{MAKE}Card deal(Deck& deck) {{ return {taken}; }}
    Hand hand(Deck& deck) {{ return Hand(deck); }}
    bool flush(Hand& hand) {{ return hand.isFlush(); }}"""


DEALS = {
    "a deal that is broken": ("Card deal() { throw 1; }", "deck.deal()"),
    "a pointer": ("Card* deal() { return &c[at++]; }", "*deck.deal()"),
    "a reference": ("const Card& deal() { return c[at++]; }", "deck.deal()"),
    "an owner": (
        "std::unique_ptr<Card> deal() { return std::make_unique<Card>(c[0]); }",
        "*deck.deal()",
    ),
}


@pytest.mark.parametrize(("deal", "taken"), sampled(DEALS, 4))
def test_a_hand_that_deals_itself_gets_our_cards(deal, taken, bound):
    assert answers(bound({"cards.h": dealing(deal, taken)}, dealer(taken))) == [True, False]


@pytest.mark.parametrize(
    ("taken", "count"), sampled([("deck.c[i]", 5), ("deck.deal()", 4), ("deck.deal()", 6)], 3)
)
def test_a_hand_that_is_not_dealt_five_cards_is_unclear(taken, count, bound):
    student = bound({"cards.h": dealing("Card deal() { return c[at++]; }", taken, count)}, dealer())
    assert student.run(building(FLUSH)).failure == UNDEALT
    assert student.ask([call("deck", 0), call("deal", 0, DEALT), call("rank", DEALT)])[-1] == 2


def test_the_overlay_follows_free_functions_and_operators(bound):
    header = f"""{CARD}typedef std::vector<Card> Pile;
    Card* draw(Pile& deck);
    bool isFlush(const Pile& hand);"""
    code = """#include "cards.h"
    Card* draw(Pile& deck) { return &deck.back(); }
    bool isFlush(const Pile& hand) { return same(hand); }
    std::ostream& operator<<(std::ostream& out, const Card& c) { return out << c.rank << ' '; }"""
    program = """#include "cards.h"
    std::ostream& operator<<(std::ostream& out, const Card& c);
    int main() { Pile deck(5, Card(2, 2)); std::cout << *draw(deck) << isFlush(deck); }"""
    binding = f"""{MAKE}Pile deck() {{ return Pile(52, Card(2, 2)); }}
    Card deal(Pile& deck) {{ return *draw(deck); }}
    std::string text(Card& card) {{ std::ostringstream out; out << card; return out.str(); }}
    Pile hand(Pile& cards) {{ return cards; }}
    bool flush(Pile& hand) {{ return isFlush(hand); }}"""
    student = bound({"cards.h": header, "cards.cpp": code, "game.cpp": program}, binding)
    assert student.ask([call("card", 4), call("text", 4)])[1] == "5 "
    cases = [Case(), Case(deals=(6,)), Case(fault=("flush", 1)), Case(fault=("text", 1))]
    screens = [run.screen() for run in Program(student, "game.cpp").run(cases)]
    assert screens == ["2 1", "7 1", "2 0", "?1"]
    assert student.project.notes == []


def test_classify_goes_on_past_an_exception(bound):
    code = """#include <string>
    static std::string judge(int a, int b, int c) { return a < 0 ? throw 1 : a+b < c ? "<" : ">"; }
    int main() {}"""
    binding = "std::string classify(int a, int b, int c) { return judge(a, b, c); }"
    student = bound({"p.cpp": code}, binding, "three-card")
    calls = [call("classify", *each) for each in ((1, 2, 4), (-1, 0, 0), (1, 2, 3))]
    replies, _ = student.each(calls, lambda *_: True)
    assert replies == [Answered("<"), Raised("int"), Answered(">")]
    assert student.project.name("classify") == "judge()"


def test_a_missing_method_costs_only_itself_even_through_a_helper(bound):
    code = "struct Hand { std::vector<Card> c; bool hasFlush() { return same(c); } };"
    binding = f"""{MAKE}Hand hand(std::vector<Card>& cards) {{ return {{cards}}; }}
    static bool run(Hand& hand) {{ return hand.hasRun(); }}
    bool straight(Hand& hand) {{ return run(hand); }}
    bool flush(Hand& hand) {{ return hand.hasFlush(); }}"""
    student = bound({"cards.h": CARD + code}, binding)
    assert answers(student) == [True, False]
    failure = student.run([*building(FLUSH), call("straight", 0)]).failure
    assert isinstance(failure, Blocked)
    assert failure.cause.message.startswith("`Hand::hasRun()` was not found.")


WHOLE = "struct Deck { void shuffle(); Card dealCard(); int left(); bool isEmpty(); };"
AGAINST_THE_STARTER = {
    "a misspelt method": (WHOLE, "int size(Deck& deck) { return deck.lft(); }", True),
    "work for the student": ("struct Deck {};", "int size(Deck& d) { return d.left(); }", False),
    "a wrong argument": (WHOLE, "int size(Deck& deck) { return deck.left(1); }", True),
    "no such class": ("", "int size(Deck& deck) { return deck.left(); }", False),
}


@pytest.mark.parametrize(("code", "line", "refused"), sampled(AGAINST_THE_STARTER, 4))
def test_a_binding_is_confirmed_against_the_starter(code, line, refused, bound):
    project = bound({"cards.h": CARD + code}, MAKE + line, starter="starter").project
    with pytest.raises(UsageError, match=r"b.cpp`, line 4") if refused else ExitStack():
        project.confirm_binding()


def test_extras_take_and_give_objects_and_plain_values(bound):
    binding = f"""{MAKE}std::vector<Card> hand(std::vector<Card>& cards) {{ return cards; }}
    Card nth(const std::vector<Card>& hand, int place) {{ return hand[place]; }}
    std::string twice(std::string text, bool loud) {{ return text + text + (loud ? "!" : ""); }}
    double half(double number) {{ return number / 2; }}
    bool absent(Card& card) {{ return card.absent(); }}"""
    extras = ("nth", "twice", "half", "absent")
    objects = BoundObjects(bound({"cards.h": CARD}, binding, extras=extras))

    def ask(action, *operands):
        return objects.perform(action, operands)["value"]

    def called(function, *given):
        return ask("call", function, {"list": list(given)}, {"dict": []})

    hand = ask("make", "hand")
    for rank in range(3, 8):
        ask("make", "add", hand, ask("make", "card", rank, 1))
    assert ask("get", called(ask("get", hand, "nth"), 2), "rank") == 5
    assert called(ask("find", "twice"), "é\n", True) == "é\né\n!"
    assert [called(ask("find", "half"), each) for each in (-0.5, 3)] == [-0.25, 1.5]
    with pytest.raises(OutOfReach):
        called(ask("find", "half"), hand)
