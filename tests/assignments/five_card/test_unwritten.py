"""Work that is not done earns nothing, costs only what needs it, and asks for no person."""

import re
import shutil

import pytest

from grader import FIVE, copy_of, criterion, graded, sampled
from samples import starter

RUN = {"card", "deck", "shuffle", "program", "own_tests", *FIVE}
BEGUN = {
    "Card": ("python", ["deck.py", "poker_hand.py"], 6.35),
    "Card in C++": ("cpp", ["Deck.cpp", "PokerHand.cpp"], 6.35),
    "Card and Deck": ("python", ["poker_hand.py"], 18.7),
    "Card and Deck in C++": ("cpp", ["PokerHand.cpp"], 18.7),
}


@pytest.mark.parametrize(("language", "untouched", "score"), sampled(BEGUN, 2))
def test_classes_left_as_in_the_starter(language, untouched, score, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", language=language)
    for name in untouched:
        shutil.copy(starter("five_card", language) / name, folder)
    if language == "python":
        (folder / "poker_hand.py").write_text(
            "HAND_SIZE = 5\n" + (folder / "poker_hand.py").read_text()
        )
    result = graded(folder, "five_card", RUN)
    assert (result.score, result.attention, result.provisional) == (score, (), False)


def test_an_empty_body_is_not_written(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    for name, body in (("deck.py", "print('to do')"), ("poker_hand.py", "return False")):
        text = (starter("five_card") / name).read_text().replace("raise NotImplementedError", body)
        (folder / name).write_text(
            "HAND_SIZE = 5\n" + re.sub("return False", "pass", text, count=3)
        )
    result = graded(folder, "five_card", RUN)
    assert (criterion(result, "own_tests").score, result.attention) == (0.35, ())


ROYAL = "return self.is_flush() and is_ten_to_ace(self.cards)"
ROYAL_IN_CPP = (
    "bool PokerHand::isRoyalFlush() const {\n    return isFlush() && isTenToAce(cards, count);\n}"
)
ONE_BROKEN = {
    "unwritten": ("python", [("poker_hand.py", ROYAL, "raise NotImplementedError")], 6.3),
    "raises": ("python", [("poker_hand.py", ROYAL, ROYAL + " or [0][self.cards[0].rank % 2]")], 7),
    "no body in C++": ("cpp", [("PokerHand.cpp", ROYAL_IN_CPP, "")], 6.3),
    "hangs": ("python", [("poker_hand.py", ROYAL, "while True: pass")], 7),
    "absent": ("python", [("poker_hand.py", "def is_royal_flush", "def spare")], 6.3),
    "shuffle raises": ("python", [("deck.py", "last = len(", "last = length(")], 7),
}


@pytest.mark.parametrize(("language", "edits", "own_tests"), sampled(ONE_BROKEN, 3))
def test_one_broken_method_does_not_cost_the_program(language, edits, own_tests, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", *edits, language=language)
    only = {"royal_flush", "program", "own_tests"}
    result = graded(folder, "five_card", only, limits={"call_seconds": 0.5})
    assert [each.score for each in result.criteria[1:]] == [7, own_tests]
