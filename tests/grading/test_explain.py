"""One cause is told once, two causes twice, and a guess never."""

import pytest

from grader import FIVE, THREE, copy_of, criterion, graded
from pokergrade.assignments.messages import misconceptions
from pokergrade.report.html import render_report
from samples import edit, faults

FAULTS = {(each.assignment, each.name): each for each in faults()}
CATEGORIES = {"five_card": FIVE, "three_card": THREE}


def with_faults(tmp_path, assignment, *names, **keys):
    folder = copy_of(assignment, tmp_path / "work")
    for change in (change for name in names for change in FAULTS[assignment, name].edits):
        edit(folder, change.file, change.old, change.new)
    return graded(folder, assignment, CATEGORIES[assignment], **keys)


def test_every_misconception_has_a_faulty_solution():
    """Those that only other rules allow have theirs in `test_course_rules.py`."""
    sampled = {each.diagnosis for each in faults() + faults(kind="biased")} - {None}
    assert sampled == misconceptions().keys() - {
        "ace_taken_high",
        "ace_taken_low",
        "royal_left_out",
    }


def test_an_assignment_may_word_a_misconception_its_own_way():
    five, three = (misconceptions(each)["rank_suit_swapped"].message for each in CATEGORIES)
    assert ("remainder" in five, "remainder" in three) == (False, True)


@pytest.mark.parametrize(
    ("assignment", "names"),
    [
        ("five_card", ("ace_not_low", "flush_skips_last_card")),
        ("five_card", ("straight_wraps", "pair_inside_trips", "royal_ignores_suit")),
        ("five_card", ("ace_not_high", "one_kind_wrong")),
        ("three_card", ("ace_not_low", "duplicates_missed")),
        ("three_card", ("flush_skips_card", "pair_only_lowest")),
    ],
    ids=str,
)
def test_separate_faults_get_separate_diagnoses(assignment, names, tmp_path):
    result = with_faults(tmp_path, assignment, *names)
    expected = {FAULTS[assignment, name].diagnosis for name in names} - {None}
    assert sorted(each.id for each in result.diagnoses) == sorted(expected)


def test_two_faults_in_one_method(tmp_path):
    old = "return is_run(self.cards) or is_ten_to_ace(self.cards)"
    new = "r = sorted(c.rank if c.rank > 1 else 14 for c in self.cards); return r[4] - r[0] == 4"
    result = graded(
        copy_of("five_card", tmp_path / "w", ("poker_hand.py", old, new)), "five_card", FIVE
    )
    examples = {each.id: each.example for each in result.diagnoses}
    assert examples.keys() == {"ace_not_low", "straight_by_span"}
    assert examples["ace_not_low"].cards == ("AC", "2D", "3H", "4S", "5C")
    assert examples["straight_by_span"].frames[0].function == "is_straight"


def test_a_misconception_gains_nothing_from_mistakes_that_another_explains(tmp_path):
    """Counting suits would also miss every four of a kind, and claim some other hands."""
    edit = ("poker_hand.py", "count_groups(self.cards, 4) == 1", "count_groups(self.cards, 4) < 1")
    result = graded(copy_of("five_card", tmp_path / "work", edit), "five_card", FIVE)
    assert [each.id for each in result.diagnoses] == ["always_true", "never_true"]


def test_a_wider_fault_is_not_taken_for_a_misconception_inside_it(tmp_path):
    edit = (
        "poker_hand.py",
        "return is_run(self.cards) or",
        "return is_run(self.cards) and sorted_ranks(self.cards)[0] > 4 or",
    )
    result = graded(copy_of("five_card", tmp_path / "work", edit), "five_card", FIVE)
    assert result.diagnoses == ()
    assert criterion(result, "straight").findings[0].likeness


@pytest.mark.parametrize(
    ("name", "lost", "likeness"),
    [
        ("flush_never_in_spades", "flush", "the cards are all spades"),
        ("flush_three_and_two", "flush", "the suits are three and two"),
        ("royal_only_in_spades", "royal_flush", "the cards are not all spades"),
    ],
)
def test_what_failing_hands_have_in_common(name, lost, likeness, tmp_path):
    result = with_faults(tmp_path, "five_card", name)
    [finding] = criterion(result, lost).findings
    assert finding.likeness == f"It goes wrong only when {likeness}."
    assert len(finding.neighbour) == 5 and finding.neighbour != finding.cards
    assert likeness in render_report(result, [])


@pytest.mark.parametrize(
    ("feedback", "cause", "hand"),
    [("full", True, True), ("examples", False, True), ("scores", False, False)],
)
def test_a_rubric_chooses_how_much_is_revealed(feedback, cause, hand, tmp_path):
    result = with_faults(tmp_path, "three_card", "ace_not_low", feedback=feedback)
    for shown in (result.for_student().to_json(), render_report(result, [])):
        assert ("let the ace be low" in shown, "classify(0, 14, 28)" in shown) == (cause, hand)
        assert "A-2-3 and Q-K-A count" in shown
    assert "let the ace be low" in render_report(result, [], instructor=True)


def test_an_exception_is_explained(tmp_path):
    edit = (
        "poker_hand.py",
        "return count_groups(self.cards, 2) == 2",
        "return self.cards.sort()[0]",
    )
    result = graded(copy_of("five_card", tmp_path / "work", edit), "five_card", {"two_pair"})
    assert "Cards have no order of their own" in result.criteria[0].findings[0].message


@pytest.mark.parametrize(
    ("assignment", "edit", "expected"),
    [
        ("three_card", ("project2.py", "return card // 13", "return card % 4"), {}),
        (
            "three_card",
            (
                "project2.py",
                "run = middle == low + 1 and high == middle + 1",
                (
                    "x, y, z = map(rank_of, sorted([card1, card2, card3])); run = y == x + 1 and "
                    "z == y + 1"
                ),
            ),
            {"assumes_sorted": ("straight",)},
        ),
        (
            "five_card",
            (
                "poker_hand.py",
                "self.cards[0].suit for card in self.cards)",
                "self.cards[0].suit for card in self.cards[:2])",
            ),
            {"flush_skips_card": ("royal_flush", "straight_flush", "flush")},
        ),
    ],
)
def test_other_forms_of_a_fault(assignment, edit, expected, tmp_path):
    result = graded(
        copy_of(assignment, tmp_path / "work", edit), assignment, CATEGORIES[assignment]
    )
    assert result.score < result.max_score
    assert {each.id: each.criteria for each in result.diagnoses} == expected
