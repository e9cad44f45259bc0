"""A rubric's `rules` follow from its criteria, and its hints and named hands follow the rules."""

import pytest

from grader import FIVE, THREE, rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.errors import UsageError
from pokergrade.poker.rules import Rules
from pokergrade.rubric import Rubric

SMALL = "assignment: five-card\ncriteria:\n  - {id: flush, points: 6}\n"
ROYAL = "  - {id: royal_flush, points: 1}\n"


def loaded(folder, text):
    (path := folder / "hw3.yaml").write_text(text)
    return load_rubric(path)


@pytest.mark.parametrize(
    ("more", "rules"),
    [
        ("", Rules(royal=False)),
        (ROYAL, Rules()),
        ("  - {id: best, check: royal_flush, points: 1, hidden: true}", Rules()),
        (ROYAL + "rules: {ace: High}", Rules(ace="high")),
        ("rules: {ace: low}", Rules(ace="low", royal=False)),
        ("rules: {royal: yes}", Rules()),
        ("rules: {without: two_pair}", Rules(royal=False)),
        ("rules:", Rules(royal=False)),
        ("graded_later: 5", Rules()),
        ("graded_later: 5\nrules: {royal: false}", Rules(royal=False)),
    ],
)
def test_the_rules_that_a_rubric_has(tmp_path, more, rules):
    assert loaded(tmp_path, SMALL + more).rules == rules


@pytest.mark.parametrize(
    ("text", "without"),
    [
        (SMALL, FIVE - {"flush"}),
        (SMALL + "  - {id: straight, points: 1, hidden: true}", FIVE - {"flush", "straight"}),
        (SMALL + "rules: {without: [two_pair]}", {"two_pair"}),
        (SMALL + "graded_later: 5", set()),
        (SMALL.replace("flush", "program"), set()),
    ],
)
def test_a_course_lacks_the_categories_that_have_no_criterion(tmp_path, text, without):
    assert {each.id for each in loaded(tmp_path, text).oracle.without} == without


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        (ROYAL + "rules: {royal: false}", 4, "with `royal: false` there are none"),
        (ROYAL + "rules: {ace: low}", 4, "with `ace: low` there are none"),
        ("rules:\n  ace: low\n  royal: true", 6, "both `ace: low` and `royal: true`"),
        ("rules:\n  ace: hihg", 5, "`high`"),
        ("rules:\n  aces: high", 5, "Did you mean `ace`?"),
        ("rules:\n  royal: maybe", 5, "Write `true` or `false`"),
        ("rules:\n  without:\n    - straight\n    - flush", 7, "which has a criterion"),
        ("rules: {without: two_pairs}", 4, "Did you mean `two_pair`?"),
        ("rules: {ace: high}\nhands: [{cards: AS 2H 3D 4C 5S, is: straight}]", 5, "high_card"),
        ("omit: [size, shufle]", 4, "`shufle`"),
        ("hand_in: [src/Card.cpp]", 4, "without a folder"),
        ("hand_in: Card.cpp Deck.cpp", 4, "Put several in brackets"),
        ("program: [one.py, two.py]", 4, "one program for each language"),
    ],
)
def test_a_contradiction_is_refused_with_its_line(tmp_path, more, line, words):
    with pytest.raises(UsageError) as caught:
        loaded(tmp_path, SMALL + more)
    assert f"line {line}:" in str(caught.value) and words in str(caught.value)


@pytest.mark.parametrize(
    ("assignment", "ace", "words"),
    [
        ("five_card", "high", "A-2-3-4-5 does not"),
        ("five_card", "low", "10-J-Q-K-A does not"),
        ("three_card", "high", "Q-K-A counts, and A-2-3 and K-A-2 do not"),
        ("three_card", "low", "A-2-3 counts, and Q-K-A and K-A-2 do not"),
    ],
)
def test_hints_and_named_hands_follow_the_rules(tmp_path, assignment, ace, words):
    only = {name for name in FIVE | THREE if "royal" not in name}
    rubric = load_rubric(rubric_file(tmp_path, assignment, only, rules={"ace": ace}))
    assert words in next(each.hint for each in rubric.criteria if each.id == "straight")
    for hand in rubric.hands:
        assert hand.claimed in (None, rubric.oracle.category_of(hand.cards).id)
        assert "royal" not in (hand.name or "")


def test_a_copy_with_fewer_criteria_keeps_the_rules(tmp_path):
    whole = loaded(tmp_path, SMALL + ROYAL + "  - {id: straight, points: 1}")
    rules = whole.stated_rules.model_dump(mode="json")
    kept = {"assignment": "five-card", "criteria": [{"id": "flush", "points": 6}], "rules": rules}
    assert Rubric.model_validate(kept).oracle == whole.oracle
