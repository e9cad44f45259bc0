"""A finding that no edit confirms points to the likeliest line, and no pattern misleads."""

import pytest

from grader import copy_of, criterion, graded, source_line
from pokergrade.grading import lines
from pokergrade.report import plain
from samples import fault_named

PAIRS = {"three_of_a_kind", "one_pair"}
PROGRAM = """#include <iostream>
int main() {
    int a, b, c;
    std::cin >> a >> b >> c;
    int x = a % 13, y = b % 13, z = c % 13;
    if (x == 0) std::cout << "The first is an ace\\n";
    bool pair = x == y || y == z;
    if (a == b || b == c || a == c) std::cout << "Illegal Input\\n";
    else if (x == y && y == z) std::cout << "Three of a Kind\\n";
    else if (pair) std::cout << "One Pair\\n";
    else std::cout << "Nothing\\n";
}
"""
SCRIPT = """a, b, c = (int(input("Card? ")) for _ in range(3))
x, y, z = a % 13, b % 13, c % 13
pair = False
if x == y or y == z:
    pair = True
if len({a, b, c}) < 3:
    print("Illegal Input")
elif x == y == z:
    print("Three of a Kind")
elif pair:
    print("One Pair")
else:
    print("Nothing")
"""


def written(tmp_path, name, text):
    (folder := tmp_path / "work").mkdir()
    (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("name", "lost", "line"),
    [
        ("five_card-python-ace_not_low", "straight", "return ranks[0] != ACE"),
        ("five_card-python-straight_never", "straight", "return is_run(self.cards) and"),
        ("five_card-python-flush_not_returned", "flush", "same = all("),
        ("five_card-python-deck_of_48", "deck", "for rank in"),
        ("three_card-python-flush_skips_card", "flush", "flush = "),
        ("three_card-python-royal_ignores_suit", "royal_straight_flush", "if queen_to_ace:"),
        ("three_card-python-royal_jack_to_king", "royal_straight_flush", "if flush and low == 10"),
    ],
)
def test_the_line_is_the_edited_one(name, lost, line, tmp_path):
    fault = fault_named(name)
    result = graded(folder := fault.build(tmp_path / "work"), fault.assignment, {lost})
    assert [each.id for each in result.diagnoses] == [fault.diagnosis] * bool(fault.diagnosis)
    [problem, *_] = plain.problems(result)
    assert source_line(folder, problem.example).startswith(line)
    assert "(the likeliest line)" in problem.text


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [("project2.cpp", PROGRAM, 7), ("project2.py", SCRIPT, 4)],
    ids=["cpp", "python"],
)
def test_a_program_is_followed_to_the_test_that_should_have_held(name, text, line, tmp_path):
    [diagnosis] = graded(written(tmp_path, name, text), "three_card", PAIRS).diagnoses
    assert diagnosis.id == "pair_ends_missed"
    assert [(each.line, each.likely) for each in diagnosis.example.frames] == [(line, True)]


def test_a_royal_test_that_never_holds_is_no_wrong_order(tmp_path):
    edit = ("project2.py", "if flush and queen_to_ace:", "if flush and high == 13:")
    folder = copy_of("three_card", tmp_path / "work", edit)
    [diagnosis] = graded(folder, "three_card", {"royal_straight_flush"}).diagnoses
    assert (diagnosis.id, source_line(folder, diagnosis.example)) == ("never_true", edit[2])


@pytest.mark.parametrize(("feedback", "line"), [("full", "run = "), ("examples", "def classify")])
def test_only_full_feedback_shows_the_likely_line(feedback, line, tmp_path):
    folder = fault_named("three_card-python-ace_not_low").build(tmp_path / "work")
    result = graded(folder, "three_card", {"straight"}, feedback=feedback).for_student()
    assert source_line(folder, criterion(result, "straight").findings[0]).startswith(line)


def test_correct_work_is_not_run_again(tmp_path, monkeypatch):
    monkeypatch.delattr(lines, "marked_copy")
    result = graded(copy_of("three_card", tmp_path / "work"), "three_card", PAIRS)
    assert result.score == result.max_score


def test_unfinished_work_is_told_in_the_order_of_the_handout(tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("deck.py", "== 0", "< 0"))
    (folder / "poker_hand.py").unlink()
    result = graded(folder, "five_card", {"card", "deck", "flush", "straight", "two_pair"})
    assert result.steps == (("deck",), ("flush", "straight", "two_pair"))
    assert [each.criteria[0].id for each in plain.problems(result)] == ["deck", "flush"]
