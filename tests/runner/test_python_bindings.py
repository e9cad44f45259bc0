"""Python bindings for courses whose cards, decks and hands are not like ours."""

from textwrap import dedent

import numpy as np
import pytest

from pokergrade.errors import UsageError
from pokergrade.poker.cards import parse_card
from pokergrade.runner import batches
from pokergrade.runner.calls import DEALT, building, call
from pokergrade.runner.program import Case, Program
from pokergrade.runner.replies import UNDEALT, Missing

FLUSH, MIXED = (
    tuple(map(parse_card, text.split())) for text in ("2C 4C 6C 8C JC", "2C 4D 6C 8C JC")
)
TUPLES = "def card(rank, suit): return (rank, suit)\n"
NAMING = "'Flush' if len({card[1] for card in cards}) == 1 else 'High card'"
DECK = """
class Deck:
    def __init__(self): self.cards = [(r, s) for r in range(1, 14) for s in range(4)]
    def shuffle(self): raise ValueError
    def draw(self): return self.cards.pop()
    def take(self, n): return [self.cards.pop() for _ in range(n)]
"""
DRAW = "def deal(deck): return deck.draw()\n"
BY_NAME = "def category(hand): return student.name(hand)\n"
NAME = f"def name(cards): return {NAMING}\n"
LISTS = TUPLES + "def hand(cards): return cards\n"

# The student's code, its binding, and how a student is to ask for a hand's category.
STYLES = {
    "lists": (NAME, LISTS + BY_NAME, "name(hand)"),
    "lambdas": (NAME, LISTS + "category = lambda hand: student.name(hand)", "name(hand)"),
    "ints, sorted in place": (
        "def judge(cards):\n cards.sort()\n"
        " return ('Flush' if cards[0] // 13 == cards[4] // 13 else 'High card', cards[4])",
        "def card(rank, suit): return suit * 13 + rank - 1\ndef hand(cards): return cards\n"
        "def category(hand): return student.judge(hand)[0]",
        "judge(hand)",
    ),
    "enums, in the constructor": (
        """
        from collections import namedtuple
        from enum import Enum
        Card = namedtuple("Card", "rank suit")
        Suit, Kind = Enum("Suit", "C D H S"), Enum("Kind", "Flush High_card")
        class Hand:
            def __init__(self, a, b, c, d, e):
                self.kind = Kind(1 if len({x.suit for x in (a, b, c, d, e)}) == 1 else 2)
        """,
        "SUITS = list(student.Suit)\ndef card(rank, suit): return student.Card(rank, SUITS[suit])\n"
        "def hand(cards): return student.Hand(*cards)\ndef category(hand): return hand.kind",
        "hand.kind",
    ),
    "set_card, printed": (
        f"""
        class Hand:
            def __init__(self): self.cards = [None] * 5
            def set_card(self, at, card): self.cards[at] = card
            def tell(self):
                cards = self.cards
                print({NAMING})
        """,
        TUPLES + "def hand(cards):\n made = student.Hand()\n"
        " for at, each in enumerate(cards): made.set_card(at, each)\n return made\n"
        "def category(hand): hand.tell()",
        "hand.tell()",
    ),
    "numbers, static": (
        "NONE, FLUSH = range(2)\nclass Judge:\n @staticmethod\n"
        " def score(cards): return int(len({card[1] for card in cards}) == 1)",
        "from student import FLUSH, Judge\n" + LISTS + "def category(hand):\n"
        " return 'Flush' if Judge.score(hand) == FLUSH else 'High card'",
        "hand.score()",
    ),
    "deals itself": (
        DECK + "class Hand:\n def __init__(self, deck):\n  deck.shuffle()\n"
        "  self.cards = [deck.draw() for _ in range(5)]\n @property\n"
        f" def kind(self):\n  cards = self.cards\n  return {NAMING}",
        TUPLES + DRAW + "def hand(deck): return student.Hand(deck)\n"
        "def category(hand): return hand.kind",
        "hand.kind",
    ),
    "deals five at once": (
        DECK + NAME + "def five(deck): return deck.take(5)",
        TUPLES + BY_NAME + "def deal(deck): return deck.take(1)[0]\n"
        "def hand(deck): return student.five(deck)",
        "name(hand)",
    ),
    "pops a list": (
        NAME + "def fresh(): return [(r, s) for r in range(1, 14) for s in range(4)]\n"
        "def five(deck): return [deck.pop() for _ in range(5)]",
        TUPLES + BY_NAME + "def deck(): return student.fresh()\ndef deal(deck): return deck.pop()\n"
        "def hand(deck): return student.five(deck)",
        "name(hand)",
    ),
    "deals by a function": (
        NAME + "def fresh(): return [(r, s) for r in range(1, 14) for s in range(4)]\n"
        "def top(deck): return deck.pop(0)\ndef five(deck): return [top(deck) for _ in range(5)]",
        TUPLES + BY_NAME + "def deck(): return student.fresh()\n"
        "def deal(deck): return student.top(deck)\ndef hand(deck): return student.five(deck)",
        "name(hand)",
    ),
}


@pytest.fixture
def bound(tmp_path, student_of):
    def start(code, binding, **files):
        for name, text in {"poker": dedent(code), **files}.items():
            (tmp_path / f"{name}.py").write_text(text)
        return student_of(tmp_path, binding=f"import student\n{binding}\n")

    return start


@pytest.mark.parametrize(("code", "binding", "spelt"), STYLES.values(), ids=STYLES)
def test_a_hand_is_built_and_named_in_any_style(bound, code, binding, spelt):
    student = bound(code, binding)
    assert student.ask([*building(FLUSH), call("category", 0)])[-1] == "Flush"
    names, halt = batches.categories(student, np.array([MIXED, FLUSH]), 1)
    assert ([name.replace("_", " ") for name in names], halt) == (["High card", "Flush"], None)
    assert student.project.spell(call("category", 0), ["hand"]) == spelt


@pytest.mark.parametrize(("code", "binding", "spelt"), STYLES.values(), ids=STYLES)
def test_a_planted_fault_changes_one_kind_of_hand(bound, code, binding, spelt):
    """The tests use the student's code just as the binding does."""
    uses = binding.replace("from student", "from poker")
    if "def hand(deck)" in binding:
        uses += "\nmade = lambda cards: hand(rigged(cards))\n"
        uses += "def rigged(cards):\n new = student.Deck() if hasattr(student, 'Deck') else []\n"
        uses += " getattr(new, 'cards', new)[:] = cards\n new.__class__ is list or setattr("
        uses += "new, 'shuffle', int)\n return new\n"
    else:
        uses += "\nmade = hand\n"
    tests = (
        f"import poker as student\n{uses}for cards in ({FLUSH}, {MIXED}):\n"
        " print(category(made([card(n % 13 + 1, n // 13) for n in cards])) or '')"
    )
    program = Program(bound(code, binding, checks=tests), "checks.py", tests=True)
    runs = program.run([Case(fault=("category", kind)) for kind in (3, 5, 10)])
    flushes = [run.screen().count("Flush") for run in runs]
    assert flushes == [1, 0, 1]
    assert any(piece[:2] == ("enter", "category") for piece in runs[0].pieces)


@pytest.mark.parametrize(
    ("style", "dealing"),
    [
        ("deals five at once", "five(Deck())"),
        ("pops a list", "five(fresh())"),
        ("deals by a function", "five(fresh())"),
    ],
)
def test_a_programs_deal_is_rigged(bound, style, dealing):
    code, binding, _ = STYLES[style]
    student = bound(f"{code}\nprint(name({dealing}))", binding)
    runs = Program(student, "poker.py").run([Case(deals=FLUSH), Case(deals=MIXED)])
    assert [run.screen() for run in runs] == ["Flush\n", "High card\n"]
    assert sum(piece[:2] == ("enter", "deal") for piece in runs[0].pieces) == 5


def test_tests_of_a_list_see_a_faulty_deal(bound):
    code, binding, _ = STYLES["pops a list"]
    student = bound(code, binding, checks="from poker import *\nprint(len(set(five(fresh()))))")
    faults = [Case(fault=("card", 0)), Case(fault=("deal", 3))]
    runs = Program(student, "checks.py", tests=True).run(faults)
    assert [run.screen() for run in runs] == ["5\n", "1\n"]


@pytest.mark.parametrize(("fault", "printed"), [(1, "False"), (2, "True")])
def test_a_fault_is_planted_in_a_function(bound, fault, printed):
    student = bound(
        "def suited(cards): return bool(cards)",
        LISTS + "def flush(hand): return student.suited(hand)",
        checks="from poker import suited\nprint(suited([]), suited([1]))",
    )
    [run] = Program(student, "checks.py", tests=True).run([Case(fault=("flush", fault))])
    assert run.screen().split() == [printed] * 2


@pytest.mark.parametrize("taking", ["deck.cards[:5]", "[deck.draw() for _ in range(6)]"])
def test_a_hand_that_cannot_be_rigged_is_unclear(bound, taking):
    binding = TUPLES + DRAW + "def hand(deck): return student.five(deck)"
    student = bound(f"{DECK}def five(deck): return {taking}", binding)
    assert student.run(building(FLUSH)).failure == UNDEALT


def test_a_broken_deck_costs_a_hand_that_deals_itself_nothing(bound):
    code, binding, _ = STYLES["deals itself"]
    student = bound(code.replace("range(4)", "SUITS"), binding)
    assert student.ask([*building(FLUSH), call("category", 0)])[-1] == "Flush"
    assert student.run([call("deck", 0)]).failure.kind == "NameError"


def test_rigging_a_hand_leaves_the_deck_as_it_was(bound):
    code, binding, _ = STYLES["deals itself"]
    student = bound(code, binding + "\ndef rank(card): return card[0]")
    calls = [*building(FLUSH), call("deck", 0), call("deal", 0, DEALT), call("rank", DEALT)]
    assert student.ask(calls)[-1] == 13


def test_what_a_card_prints_is_its_text(bound):
    student = bound(
        "def show(card): print(card[0], 'of', card[1])",
        TUPLES + "def text(card): student.show(card)",
    )
    assert student.ask([call("card", 14), call("text", 14)])[-1] == "2 of 1"


def test_a_binding_sees_names_in_a_program_that_has_no_guard(bound):
    student = bound(
        "LOW: int = 2\nprint(input())\nwhile input() != 'q': pass\nSHIFT, _ = 10, 0\n"
        "if __name__ == '__main__':\n class Box:\n  size = 100",
        "def card(rank, suit): return rank + student.LOW + student.SHIFT + student.Box.size\n"
        "def rank(card): return card + getattr(student, 'MORE')",
        other="MORE = 1000",
    )
    assert student.ask([call("card", 0), call("rank", 0)])[-1] == 1113


@pytest.mark.parametrize(
    ("lacking", "name"),
    [
        ("def flush(hand): return hand.has_flush()", "Hand.has_flush()"),
        ("def flush(hand): return hand.suited", "Hand.suited"),
        ("def flush(hand): return student.is_flush(hand)", "is_flush"),
        ("KIND = student.Kind.FLUSH\ndef flush(hand): return KIND", "Kind.FLUSH"),
        ("from student import suited\ndef flush(hand): return suited(hand)", "suited"),
    ],
)
def test_one_missing_name_is_told_and_costs_nothing_else(bound, lacking, name):
    student = bound(
        "import enum\nKind = enum.Enum('Kind', 'PAIR')\nclass Hand:\n def run(self): return True",
        f"{TUPLES}{lacking}\ndef hand(cards): return student.Hand()\n"
        "def straight(hand): return hand.run()",
    )
    run = student.run([*building(FLUSH), call("straight", 0), call("flush", 0)])
    assert (run.values[-1], run.failure) == (True, Missing(name))


def test_an_attribute_error_in_the_students_own_code_stays_one(bound):
    student = bound("def name(cards): return cards.size", LISTS + BY_NAME)
    assert student.run([*building(FLUSH), call("category", 0)]).failure.kind == "AttributeError"


@pytest.mark.parametrize(
    ("binding", "told"),
    [
        ("def flush(hand):\n return is_flush(hand)", "line 3: .*write `student.is_flush`"),
        ("def flush(hand):\n return re.match('', '')", "line 3: .*Add `import re`"),
        ("from poker import Hand", "line 2: .*`student.Hand`"),
        ("\nSUITS = dict('CDHS')", "line 3: .*ValueError"),
        ("return 1", "line 2: 'return' outside function"),
    ],
)
def test_a_bindings_own_mistake_stops_the_run_with_its_line(bound, binding, told):
    with pytest.raises(UsageError, match=told):
        bound("class Hand: pass", binding).project.confirm_binding()
