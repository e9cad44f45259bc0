"""A classic error in real code is confirmed by a trial, and told once at its line."""

import pytest

from grader import FIVE, THREE, copy_of, graded, lost, rubric_file, sampled, source_line
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading import experiments
from pokergrade.grading.assess import Settings, assess
from pokergrade.grading.exams import NO_EXPERIMENTS
from pokergrade.intake import read_submission
from pokergrade.result.scoring import score

PY, CPP, HAND = "project2.py", "project2.cpp", "poker_hand.py"
SHARED = (HAND, '    def __init__(self):\n        """Make an empty hand."""\n        self.', "    ")
SHADOWED = ("PokerHand.cpp", "PokerHand() : count(0) {", "PokerHand() {\n    int count = 0;")
OR_TWO = (PY, "low == middle or middle == high:", "low == middle or high:")

# Each row is the cause, the start of its line, and the edit that plants it.
IN_PYTHON = {
    "or": ("bare_alternative", "if low == middle or high", OR_TWO),
    "not called": (
        "method_not_called",
        "return self.is_flush and self",
        (HAND, "self.is_flush() and self.is_s", "self.is_flush and self.is_s"),
    ),
    "list of the class": ("shared_state", "cards = []", SHARED),
    "bound": ("loop_bound", "for rank in", ("deck.py", "KING + 1", "KING")),
    "division": ("rank_suit_swapped", "return card //", (PY, "card % 13\n", "card // 13\n")),
    "royal of J-Q-K": (
        "wrong_royal",
        "if flush and low == 10",
        (PY, "if flush and queen_to_ace", "if flush and low == 10"),
    ),
}
IN_CPP = {
    "chain": (
        "chained_comparison",
        "if (low == middle == high)",
        (CPP, "low == middle && middle == high", "low == middle == high"),
    ),
    "shadowed": ("shadowed_variable", "int count = 0;", SHADOWED),
    "semicolon": ("stray_semicolon", "if (flush);", (CPP, "if (flush) {", "if (flush); {")),
    "no return": (
        "missing_return",
        "}",
        ("PokerHand.cpp", "    return true;\n}\n\n// Return true for five c", "}\n\n// For five c"),
    ),
}


@pytest.fixture(autouse=True)
def with_experiments(monkeypatch):
    monkeypatch.delenv(NO_EXPERIMENTS)


def work_with(tmp_path, *edits):
    assignment = "three_card" if edits[0][0] in (PY, CPP) else "five_card"
    language = "python" if edits[0][0].endswith(".py") else "cpp"
    only = THREE if assignment == "three_card" else FIVE | {"deck"}
    return copy_of(assignment, tmp_path / "work", *edits, language=language), assignment, only


@pytest.mark.parametrize(("cause", "line", "edit"), [*sampled(IN_PYTHON, 2), *sampled(IN_CPP, 4)])
def test_a_cause_is_told_once_with_all_that_it_cost(cause, line, edit, tmp_path):
    result = graded(*work_with(tmp_path, edit))
    [diagnosis] = result.diagnoses
    assert (diagnosis.id, diagnosis.confirmed) == (cause, True)
    assert source_line(tmp_path / "work", diagnosis.example).startswith(line)
    assert set(diagnosis.criteria) == lost(result)


def test_a_cause_changes_no_score_and_obeys_feedback(tmp_path, monkeypatch):
    told = graded(*work_with(tmp_path, OR_TWO), feedback="examples")
    monkeypatch.setenv(NO_EXPERIMENTS, "1")
    plain = graded(*work_with(tmp_path, OR_TWO), feedback="examples")
    assert told.diagnoses[0].confirmed and not any(each.confirmed for each in plain.diagnoses)
    assert told.for_student().criteria == plain.for_student().criteria


def test_two_faults_are_each_told_at_their_own_line(tmp_path):
    work = work_with(tmp_path, IN_PYTHON["bound"][2], IN_PYTHON["not called"][2])
    places = {(each.id, each.at.file) for each in graded(*work).diagnoses if each.confirmed}
    assert places == {("loop_bound", "deck.py"), ("method_not_called", HAND)}


def test_correct_work_pays_for_no_trial(tmp_path, monkeypatch):
    monkeypatch.delattr(experiments, "candidates")
    assert not lost(graded(copy_of("three_card", tmp_path / "work"), "three_card", THREE))


def test_a_marker_is_offered_the_cure_of_a_costly_cause_and_the_student_is_not(tmp_path):
    work, assignment, only = work_with(tmp_path, SHARED)
    rubric = load_rubric(rubric_file(tmp_path, assignment, only))
    result = score(assess(read_submission(work), rubric, Settings(hidden=True)), rubric)
    assert result.attention and result.score < result.offer.score == result.max_score
    assert "self.cards = []" in result.offer.diff
    assert "self.cards = []" not in result.for_student().to_json()


def test_an_overrun_in_the_shuffle_of_a_new_deck_is_charged_to_the_shuffle(tmp_path):
    edits = [
        ("deck.py", "Card(rank, suit))\n", "Card(rank, suit))\n        self.shuffle()\n"),
        ("deck.py", "in range(last):", "in range(len(self.cards), 0, -1):"),
        ("deck.py", "random.randint(position, last)", "random.randint(0, position)"),
    ]
    result = graded(
        copy_of("five_card", tmp_path / "work", *edits), "five_card", {"deck", "shuffle"}
    )
    [diagnosis] = result.diagnoses
    assert lost(result) == {"shuffle"} and diagnosis.at.function == "shuffle"


def test_a_program_that_cannot_be_followed_waits_for_a_person_with_its_cause(tmp_path):
    (work := tmp_path / "work").mkdir()
    (work / PY).write_text(
        "a, b, c = (int(input('Card? ')) for _ in range(3))\n"
        "if a == b or c or b == c: print('Illegal Input')\n"
        "elif a // 13 == b // 13 == c // 13: print('Flush')\n"
        "else: print('Nothing')\n"
    )
    rubric = load_rubric(rubric_file(tmp_path, "three_card", {"illegal_input"}))
    result = score(assess(read_submission(work), rubric, Settings(hidden=True)), rubric)
    assert [(each.id, each.at.line) for each in result.diagnoses] == [("bare_alternative", 2)]
    assert result.provisional and result.offer.score == result.max_score


def test_a_right_line_is_not_blamed_for_a_sort_that_stops_short(tmp_path):
    sort = "[rank_of(card1), rank_of(card2), rank_of(card3)]"
    swaps = "low, middle = sorted([low, middle])\n    middle, high = sorted([middle, high])"
    result = graded(*work_with(tmp_path, (PY, f"sorted({sort})", f"{sort}\n    {swaps}")))
    assert "assumes_sorted" in {each.id for each in result.diagnoses}
    assert not any(each.confirmed for each in result.diagnoses)
