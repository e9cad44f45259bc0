"""Tests earn points by noticing planted faults, in whatever manner they are written."""

import re

import pytest

from grader import FIVE, append, copy_of, criterion, graded, lost, rubric_file
from pokergrade import check
from samples import faults

HANDS = {
    "royal_flush": "TS JS QS KS AS",
    "straight_flush": "AS 2S 3S 4S 5S",
    "four_of_a_kind": "7C 7D 7H 7S 2C",
    "full_house": "7C 7D 7H 2S 2C",
    "flush": "2H 5H 7H 9H QH",
    "straight": "AC 2D 3H 4S 5C",
    "three_of_a_kind": "7C 7D 7H 3S 2C",
    "two_pair": "7C 7D 3H 3S 2C",
    "one_pair": "7C 7D 4H 3S 2C",
}
OPENING = f"""
from card import Card
from deck import Deck
from poker_hand import PokerHand
HANDS = {HANDS}
NOTHING = "2C 5D 7H 9S QC"
def ask(name, text):
    hand = PokerHand()
    for rank, suit in text.split():
        hand.add_card(Card("A23456789TJQK".index(rank) + 1, "CDHS".index(suit)))
    return getattr(hand, "is_" + name)()
"""
ASSERTS = ["assert Card(2, 0).rank == 2", "assert len(Deck()) == 52"]
ASSERTS += [f"assert ask({n!r}, {h!r}) and not ask({n!r}, NOTHING)" for n, h in HANDS.items()]
PRINTS = (
    "print(Card(), Deck().is_empty())\nfor n, h in HANDS.items(): print(ask(n, h), ask(n, NOTHING))"
)
THOROUGH = {
    "bare asserts": "\n".join(ASSERTS),
    "prints": PRINTS,
    "prints a shuffled deck": "d = Deck(); d.shuffle(); print(*d.cards)\n" + "\n".join(ASSERTS),
    "menu": "while (choice := int(input('1) Card 2) Hands 3) Quit'))) != 3:\n"
    f" if choice == 1: {'; '.join(ASSERTS[:2])}\n if choice == 2: {'; '.join(ASSERTS[2:])}",
    "functions": "\n".join(f"def test_{n}(): {line}" for n, line in enumerate(ASSERTS)),
    "unittest": "import unittest\nclass T(unittest.TestCase):\n def test_all(self):\n  "
    + "\n  ".join(f"self.assertTrue({line[7:]})" for line in ASSERTS),
    "pytest": "import pytest\n@pytest.fixture\ndef deck(): return Deck()\n"
    "def test_deck(deck): assert "
    "len(deck) == 52 and Card() == Card()\n"
    "@pytest.mark.parametrize('n', HANDS)\ndef test_hand(n): assert ask(n, HANDS[n]) and not "
    "ask(n, NOTHING)",
    "hypothesis": "from hypothesis import given, settings, strategies as "
    "st\n@settings(max_examples=5)\n@given(st.integers(1, 13))\n"
    "def test_rank(rank): assert Card(rank, 0).rank == rank\ndef test_rest():\n "
    + "\n ".join(ASSERTS[1:]),
}


def own_tests(tmp_path, code, fault=None):
    folder = tmp_path / "work"
    chosen = [each for each in faults() if (each.assignment, each.name) == ("five_card", fault)]
    chosen[0].build(folder) if fault else copy_of("five_card", folder)
    (folder / "test_poker.py").write_text(OPENING + code + "\n")
    return criterion(graded(folder, "five_card", {"own_tests", *FIVE}), "own_tests")


@pytest.mark.parametrize("code", THOROUGH.values(), ids=THOROUGH)
def test_thorough_tests_get_full_marks(code, tmp_path):
    assert own_tests(tmp_path, code).score == 7


@pytest.mark.parametrize(
    "code",
    [
        "assert True",
        "import random, time\nprint('PASS', random.random(), time.time(), object())",
        "for n, h in HANDS.items(): ask(n, h); ask(n, NOTHING); print(n, 'passed')",
        "raise SystemExit",
        "deck, hand = Deck(), PokerHand()\nfor _ in range(5): hand.add_card(deck.deal_card())",
    ],
)
def test_tests_that_notice_nothing_earn_nothing(code, tmp_path):
    assert own_tests(tmp_path, code).score == 0


def test_tests_that_cannot_be_reached_wait_for_a_person(tmp_path):
    opening = "if input('Word? ') != 'sesame': exit()"
    assert own_tests(tmp_path, f"{opening}\n{PRINTS}").status == "manual"


def test_tests_that_report_to_a_file_wait_for_a_person(tmp_path):
    code = "log = open('results.txt', 'w')\nfor n, h in HANDS.items(): print(ask(n, h), file=log)"
    assert own_tests(tmp_path, code).status == "manual"


def test_a_question_that_takes_no_fault_waits_for_a_person(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(
        folder / "poker_hand.py",
        "new = PokerHand.__init__\ndef init(s):\n new(s)\n"
        " s.is_one_pair = lambda: count_groups(s.cards, 2) == 1\nPokerHand.__init__ = init",
    )
    assert graded(folder, "five_card", {"own_tests"}).criteria[0].status == "manual"


def test_what_is_untested_is_listed(tmp_path):
    result = own_tests(
        tmp_path, "\n".join(ASSERTS[1:-1]).replace(" and not ask('flush', NOTHING)", "")
    )
    assert result.score == 5.6
    assert (
        "any answer of `is_one_pair()`, or `is_flush()` saying no, or anything about `Card`."
        in result.findings[0].message
    )


@pytest.mark.parametrize("manner", ["bare asserts", "unittest"])
def test_an_honest_failure_hides_no_later_test(manner, tmp_path):
    assert own_tests(tmp_path, THOROUGH[manner], "ace_not_low").score == 7


def test_a_run_that_gives_up_at_the_students_own_bug_waits_for_a_person(tmp_path):
    code = (
        "print(Card())\nif not ask('straight', HANDS['straight']): "
        "exit(1)\nprint(PokerHand.is_flush)\n"
    ) + PRINTS
    assert own_tests(tmp_path, code, "ace_not_low").status == "manual"


def test_a_failed_assert_in_cpp_hides_no_later_test(tmp_path):
    edit = (
        "testPoker.cpp",
        "int main() {",
        "#include <cassert>\nint main() {\n    assert(1 == 2);",
    )
    assert (
        lost(
            graded(
                copy_of("five_card", tmp_path / "w", edit, language="cpp"),
                "five_card",
                {"own_tests"},
            )
        )
        == set()
    )


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_invalid_input_is_optional_and_asks_for_errors(language, tmp_path):
    rubric = rubric_file(tmp_path, "five_card", (), [{"id": "invalid_input", "points": 5}])
    folder = copy_of("five_card", tmp_path / "work", language=language)
    assert check(folder, rubric=rubric).score == 5
    [file] = folder.glob("[cC]ard.[pc][yp]*")
    file.write_text(file.read_text().replace("rank > KING", "rank > KING + 1"))
    result = check(folder, rubric=rubric)
    assert (result.score, "a rank of 14" in result.criteria[0].findings[0].message) == (4, True)


def test_a_slip_in_the_tests_is_a_note_and_hides_nothing(tmp_path):
    result = own_tests(tmp_path, "name = Card().get_name()\n" + THOROUGH["bare asserts"])
    assert (result.score, "`AttributeError`" in result.notes[0].message) == (7, True)


def test_a_deck_may_be_tested_through_its_list(tmp_path):
    deck = "d = Deck(); d.deal_card(); assert len(d.cards) == 51"
    assert own_tests(tmp_path, "\n".join([ASSERTS[0], deck, *ASSERTS[2:]])).score == 7


@pytest.mark.parametrize(("printed", "counts"), [("answer", True), ("'checking'", False)])
def test_what_a_method_prints_counts_only_if_it_tells_the_answer(printed, counts, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    text = (folder / "poker_hand.py").read_text()
    text = re.sub(
        r"(    def is_.*\n.*\n(?:.*require.*\n)?) +return (.*)",
        rf"\1        answer = \2; print({printed}); return answer",
        text,
    )
    (folder / "poker_hand.py").write_text(text)
    (folder / "test_poker.py").write_text(
        OPENING + "for n, h in HANDS.items(): ask(n, h); ask(n, NOTHING)"
    )
    assert (graded(folder, "five_card", {"own_tests"}).score > 3.5) == counts


def test_methods_attached_after_the_class_is_made_are_watched(tmp_path):
    edit = ("poker_hand.py", "def is_two_pair(", "def two_pairs(")
    folder = copy_of("five_card", tmp_path / "work", edit)
    append(folder / "poker_hand.py", "PokerHand.is_two_pair = PokerHand.two_pairs")
    assert lost(graded(folder, "five_card", {"own_tests"})) == set()


def test_a_method_made_by_partialmethod_is_watched(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(
        folder / "poker_hand.py",
        "import functools\n"
        "def has(hand, size, count): return count_groups(hand.cards, size) == count\n"
        "PokerHand.is_two_pair = functools.partialmethod(has, 2, 2)",
    )
    assert criterion(graded(folder, "five_card", ["own_tests"]), "own_tests").score == 7
