"""The model solutions run by themselves, and agree with the oracle."""

import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

from pokergrade.poker import five_card, three_card
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.rules import Rules
from pokergrade.poker.three_card import ThreeCard
from pokergrade.poker.tiers import sweep
from samples import edit, reference

FIVE, THREE = Oracle(five_card.GAME, Rules()), Oracle(three_card.GAME, Rules())

FIVE_CARD, THREE_CARD = reference("five_card"), reference("three_card")
RANKS = ["Ace", *map(str, range(2, 11)), "Jack", "Queen", "King"]
SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]
CARD_NAMES = [f"{rank} of {suit}" for suit in SUITS for rank in RANKS]


def run(path, typed=""):
    """Run a file with the standard library and its own folder, and nothing else, to import."""
    command = [sys.executable, "-B", "-E", "-S", path.name]
    return subprocess.run(command, cwd=path.parent, input=typed, capture_output=True, text=True)


def read_cards(text):
    return tuple(CARD_NAMES.index(name) for name in text.split(", "))


def three_card_name(category):
    return "High Card" if category == ThreeCard.NOTHING else ThreeCard(category).label


@pytest.fixture
def five_card(monkeypatch):
    """The names that poker.py defines and imports, and Card."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(FIVE_CARD)
    yield runpy.run_path(os.fspath(FIVE_CARD / "poker.py")) | {"Card": sys.modules["card"].Card}
    for name in ("card", "deck", "poker_hand"):
        del sys.modules[name]


def test_the_five_card_program_names_two_hands_from_one_deck():
    done = run(FIVE_CARD / "poker.py")
    assert (done.returncode, done.stderr) == (0, "")
    players = re.findall(r"Player (\d): (.+)\n  (.+)\n", done.stdout)
    assert [number for number, _, _ in players] == ["1", "2"]
    assert len({card for _, _, cards in players for card in read_cards(cards)}) == 10
    for _, name, cards in players:
        assert name == FIVE.category_of(read_cards(cards)).label


def test_the_five_card_tests_all_run_and_pass():
    path = FIVE_CARD / "test_poker.py"
    written = re.findall(r"^def (test_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    done = run(path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [f"PASS {name}" for name in written]


def test_the_five_card_tests_fail_on_a_faulty_hand(tmp_path):
    folder = shutil.copytree(FIVE_CARD, tmp_path / "faulty")
    edit(folder, "poker_hand.py", " or is_ten_to_ace(self.cards)", "")
    done = run(folder / "test_poker.py")
    assert done.returncode == 1
    assert re.findall("FAIL (.+)", done.stdout) == ["test_straight"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("11 12 0\n", "Queen of Clubs, King of Clubs, Ace of Clubs\nResult: Royal Straight Flush"),
        ("0\n14\n28\n", "Ace of Clubs, 2 of Diamonds, 3 of Hearts\nResult: Straight"),
        ("12 13\n27\n", "King of Clubs, Ace of Diamonds, 2 of Hearts\nResult: High Card"),
        ("7 20 7\n", "Result: Illegal Input"),
        ("0 1 52\n", "52 (not a card)\nResult: Illegal Input"),
        ("-1 1 2\n", "Result: Illegal Input"),
        ("one two three\n", "Illegal Input: please type exactly three whole numbers."),
        ("1 2\n", "Illegal Input: please type exactly three whole numbers."),
        ("1 2 3 4\n", "Illegal Input: please type exactly three whole numbers."),
    ],
)
def test_the_three_card_program_names_typed_cards(typed, shown):
    done = run(THREE_CARD / "project2.py", typed)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(shown + "\n")


@pytest.mark.parametrize("typed", ["\n", ""], ids=["enter", "end of input"])
def test_the_three_card_program_draws_cards_when_none_are_typed(typed):
    done = run(THREE_CARD / "project2.py", typed)
    assert (done.returncode, done.stderr) == (0, "")
    [(cards, name)] = re.findall(r"Your cards: (.+)\nResult: (.+)\n", done.stdout)
    assert name == three_card_name(THREE.category_of(read_cards(cards)))


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param(lambda: sweep(FIVE, 0).hands, id="sweep"),
        pytest.param(FIVE.game.every_hand, id="every hand", marks=pytest.mark.slow),
    ],
)
def test_the_five_card_reference_agrees_with_the_oracle(five_card, cases):
    make_card = five_card["Card"]
    deck = [make_card(rank, suit) for suit in make_card.SUITS for rank in range(1, 14)]
    questions = [getattr(five_card["PokerHand"], f"is_{question.id}") for question in QUESTIONS]
    labels = [category.label for category in FiveCard]
    hands = cases()
    for cards, category in zip(hands, FIVE.categorise(hands).tolist(), strict=True):
        hand = five_card["PokerHand"]()
        for card in cards.tolist():
            hand.add_card(deck[card])
        # The program's name is that of the first yes, so a right name means right answers.
        assert five_card["category_name"](hand) == labels[category], str(hand)
        assert category == FiveCard.HIGH_CARD or questions[category](hand) is True, str(hand)


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param(lambda: sweep(THREE, 0).hands, id="sweep"),
        pytest.param(THREE.game.every_hand, id="every hand", marks=pytest.mark.slow),
    ],
)
def test_the_three_card_reference_agrees_with_the_oracle(cases):
    classify = runpy.run_path(os.fspath(THREE_CARD / "project2.py"))["classify"]
    hands = cases()
    for cards, category in zip(hands.tolist(), THREE.categorise(hands).tolist(), strict=True):
        assert classify(*cards) == three_card_name(category), cards
