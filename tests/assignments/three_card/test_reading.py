"""An answer is read by how the whole run uses its words."""

import pytest

from pokergrade.assignments.three_card.reading import UNCLEAR, Meaning, WordUse, said_in
from pokergrade.checks.wording import Vocabulary
from pokergrade.poker.three_card import ThreeCard

ILLEGAL, THREE, PAIR, ROYAL, BOTH, FLUSH, STRAIGHT, NOTHING = ThreeCard
WORDS = Vocabulary({})
PLAIN = [(each, each.label) for each in ThreeCard if each is not NOTHING] + [(NOTHING, "High card")]


def read(right, text, *, rarely=False):
    """The meaning of a text that is given for all, or a few, of the hands of one result."""
    usual = [each for each in PLAIN if rarely or each[0] != right]
    answers = [(right, text), *usual]
    said = [said_in(each.splitlines(), WORDS) for _, each in answers]
    counts = {(at, result): 50 if at else 5 for at, (result, _) in enumerate(answers)}
    return WordUse(said, counts).meaning(said[0])


@pytest.mark.parametrize(
    ("right", "text"),
    [
        (STRAIGHT, "Straight. Suited, that would make a straight flush."),
        (STRAIGHT, "Straight\nNot a flush.\nSuited, that would make a straight flush."),
        (FLUSH, "Flush - beats a pair"),
        (FLUSH, "Flush - beats a straight"),
        (FLUSH, "Flush > Pair"),
        (FLUSH, "You beat any pair with this flush"),
        (FLUSH, "That beats a pair.\nFlush"),
        (FLUSH, "Flush\nOdds of a straight flush: 0.2%"),
        (FLUSH, "Flush\nHigh card: A"),
        (FLUSH, "High card: King\nFlush"),
        (PAIR, "One Pair\nNo win"),
        (PAIR, "One pair pays 1 to 1, and three of a kind 30 to 1"),
        (THREE, "Three of a kind (a pair and one more)"),
        (NOTHING, "So close to a straight!"),
        (NOTHING, "High card. One more heart for a flush."),
        (NOTHING, "High card: King\nOne more heart for a flush."),
        (ILLEGAL, "Illegal input\nHigh card"),
        (ROYAL, "Straight Flush\n...and it is royal!"),
        (ROYAL, "Straight Flush\nRoyal!"),
        (ROYAL, "Straight Flush\nIn fact, a royal flush"),
        (ROYAL, "Royal flush\nThe best straight flush there is"),
        (BOTH, "Straight flush\nbut not a royal one"),
        (BOTH, "Flush\nand a straight too"),
        (BOTH, "A flush, and also a straight"),
        (BOTH, "Pair: no\nStraight flush: yes\nFlush: yes\nStraight: yes"),
    ],
)
def test_a_remark_or_a_second_line_changes_nothing(right, text):
    assert read(right, text) == Meaning(right)


@pytest.mark.parametrize(
    ("right", "text"),
    [
        (THREE, "Three of a Kind\nOne Pair"),
        (THREE, "Three of a Kind, One Pair"),
        (THREE, "One Pair\nThree of a Kind"),
        (ILLEGAL, "Illegal Input\nOne Pair"),
        (ROYAL, "Royal Straight Flush\nStraight Flush"),
        (ROYAL, "Straight Flush\nRoyal Straight Flush"),
        (BOTH, "Wow, a straight flush!\nFlush\nStraight"),
        (PAIR, "One Pair\nHigh card"),
    ],
)
def test_several_results_are_noticed(right, text):
    assert read(right, text) == Meaning(right, among_others=True)


@pytest.mark.parametrize(
    ("right", "text"),
    [
        (NOTHING, "One more heart for a flush"),
        (BOTH, "Straight\nFlush"),
        (BOTH, "Flush\nSo that makes a straight flush"),
        (FLUSH, "Flush\nStraight Flush"),
    ],
)
def test_what_may_be_read_two_ways_is_unclear(right, text):
    assert read(right, text, rarely=True).result == UNCLEAR


def test_a_wrong_answer_is_not_saved_by_its_remark():
    text = "Straight. Suited, that would make a straight flush."
    answers = [*PLAIN[:4], PLAIN[5], PLAIN[7], (STRAIGHT, text), (BOTH, text)]
    said = [said_in([each], WORDS) for _, each in answers]
    counts = {(said.index(said[at]), right): 9 for at, (right, _) in enumerate(answers)}
    assert WordUse(said, counts).meaning(said[-1]) == Meaning(STRAIGHT)


def test_a_flush_and_a_straight_announced_apart_are_no_straight_flush():
    assert read(BOTH, "Flush\nStraight").result == FLUSH
