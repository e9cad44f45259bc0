"""Which file is graded as the expected one."""

import pytest

from pokergrade.intake import Source, Submission, match_file, plain_name
from pokergrade.intake.matching import is_test
from pokergrade.intake.starter import program_of


def handed_in(*paths: str) -> Submission:
    return Submission("ab12", tuple(Source(path, f"# {path}", "python") for path in paths))


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("PokerHand (1).py.txt", "pokerhand"),
        ("poker_hand.py", "pokerhand"),
        ("poker_hand", "pokerhand"),
        ("old/Poker Hand - Copy (2).CPP", "pokerhand"),
        ("Project2-1.py", "project2"),
    ],
)
def test_plain_name(name: str, plain: str) -> None:
    assert plain_name(name) == plain


@pytest.mark.parametrize(
    ("expected", "paths"),
    [
        ("card.py", ["Card (1).py"]),
        ("card.py", ["card - Copy.py"]),
        ("card.py", ["Copy of card.py"]),
        ("card.py", ["card copy 2.py"]),
        ("card.py", ["card-1.py"]),
        ("card.py", ["card.py.py"]),
        ("card.py", ["Card.py", "Card (1).py", "old/Card.py"]),
        ("poker_hand.py", ["pokerhand.py"]),
        ("poker_hand.py", ["PokerHand.py"]),
        ("project2.cpp", ["Project2.CPP"]),
        ("project2.cpp", ["project2.cc"]),
        ("project2.py", ["project2.py.txt"]),
        ("project2.py", ["Project 2 (1).py"]),
        ("project2.py", ["project_2.py"]),
        ("Card.h", ["card.hpp"]),
        ("card.py", ["card.py", "Card.py", "old/card.py"]),
        ("card.py", ["src/card.py", "Card.py"]),
        ("card.py", ["src/card.py", "old/card.py"]),
    ],
)
def test_the_first_is_chosen_in_any_order(expected: str, paths: list[str]) -> None:
    for order in (paths, paths[::-1]):
        match = match_file(handed_in(*order), expected)
        assert match and match.source.path == paths[0]
        assert match.exact == (paths[0].rpartition("/")[2] == expected)
        assert sorted(match.passed_over) == sorted(paths[1:])


@pytest.mark.parametrize(
    ("expected", "paths"),
    [
        ("card.py", []),
        ("card.py", ["Card (1).py", "Card (2).py"]),
        ("card.py", ["cards.py", "test_card.py", "Card.cpp"]),
        ("Card.cpp", ["Card.h"]),
        ("poker.py", ["poker_hand.py"]),
        ("project2.py", ["project1.py", "project-3.py", "project.py"]),
    ],
)
def test_no_clear_match(expected: str, paths: list[str]) -> None:
    assert match_file(handed_in(*paths), expected) is None


def test_identical_copies_are_a_clear_match() -> None:
    copies = tuple(Source(f"card ({n}).py", "", "python") for n in (1, 2))
    match = match_file(Submission("ab12", copies), "card.py")
    assert match and match.passed_over == ("card (2).py",)


TESTS = """
    test_poker.py testpoker.py pokertest.py PokerTests.cpp unittests.py tester.cpp TESTS.py
    mytests.py test2.py conftest.py codetest.py mytestfile.py latest_tests.py src/test.py
    test_straight teststraight testLatest TestCard Deck::selfTest
"""
NOT_TESTS = """
    project2_latest.py project2latest.py PokerLATEST.cpp Latest.py contest.py pokercontest.py
    greatest.py fastest.py protest.py complete_straight.py tests/poker.py getGreatest
    evaluatestraight createState project2_Battestini.py project2_untested.py writestats.py
"""


@pytest.mark.parametrize("name", [*TESTS.split(), *NOT_TESTS.split()])
def test_what_is_named_as_a_test(name: str) -> None:
    assert is_test(name) == (name in TESTS.split())


@pytest.mark.parametrize("program", ["def main(): ...", "if __name__ == '__main__':", "int main()"])
def test_main_is_not_found_inside_another_word(program: str) -> None:
    texts = {"poker.py": program, "deck.py": "def remaining(): ...", "test_deck.py": program}
    starter = [Source(path, text, "python") for path, text in texts.items()]
    assert program_of(starter).path == "poker.py"
