"""Correct solutions lose nothing, and each faulty one loses exactly what it should."""

import shutil

import pytest

from grader import FIVE, THREE, append, copy_of, criterion, graded, lost, sampled
from pokergrade import check
from samples import ASSIGNMENTS, LANGUAGES, correct, faults, reference, starter


def rubric_of(assignment):
    return assignment.replace("_", "-")


def name_of(folder):
    return "-".join(folder.parts[-3:])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_reference_gets_full_marks(assignment, language):
    result = check(reference(assignment, language))
    assert (result.score, result.penalties, result.notes) == (result.max_score, (), ())
    assert result.max_score == {"five_card": 100, "three_card": 25}[assignment]
    assert (result.language, result.diagnoses) == (language, ())
    assert not any(each.notes for each in result.criteria)


WITH_FEW_TESTS = {("five_card", "one_file"), ("five_card", "includes_cpp")}
STYLES = [each for a in ASSIGNMENTS for language in LANGUAGES for each in correct(a, language)]


@pytest.mark.parametrize(
    "folder",
    [
        *sampled([each for each in STYLES if each.name != "slow"], 3),
        *(pytest.param(each, marks=pytest.mark.slow) for each in STYLES if each.name == "slow"),
    ],
    ids=name_of,
)
def test_a_correct_solution_keeps_every_behaviour_point(folder):
    result = check(folder, rubric=rubric_of(folder.parts[-3]))
    assert lost(result, "behaviour") == set()
    assert bool(lost(result, "tests")) == (folder.parts[-3::2] in WITH_FEW_TESTS)
    assert (result.cut_short, result.diagnoses) == (False, ())


@pytest.mark.parametrize(
    "fault",
    [
        *sampled(faults("python"), 4),
        *sampled(faults("cpp"), 12),
        *sampled(faults("python", "biased") + faults("cpp", "biased"), 3),
        *sampled(faults("python", "programs") + faults("cpp", "programs"), 5),
    ],
    ids=str,
)
def test_a_fault_costs_exactly_its_criteria(fault, tmp_path):
    result = check(fault.build(tmp_path), rubric=rubric_of(fault.assignment))
    assert lost(result, "behaviour") == fault.loses
    assert [each.id for each in result.diagnoses] == [fault.diagnosis] * bool(fault.diagnosis)
    assert all(
        set(each.criteria) | {"program"} == fault.loses | {"program"} for each in result.diagnoses
    )
    assert not any(criterion(result, name).score is None for name in fault.loses)
    assert all(criterion(result, name).findings for name in fault.loses)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_starter_scores_zero_even_with_a_name_on_it(assignment, language, tmp_path):
    folder = shutil.copytree(starter(assignment, language), tmp_path / "work")
    for path in folder.glob("*.*"):
        path.write_text(path.read_text().replace("YOUR NAME HERE", "Ada Quill") + "\n\n")
    result = check(folder)
    assert {each.score for each in result.criteria} == {0}
    assert "starter" in result.problem


@pytest.mark.parametrize("constant", ["True", "False", "None", "'no'"])
def test_a_constant_answer_earns_nothing_for_five_cards(constant, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    for name in FIVE:
        append(folder / "poker_hand.py", f"PokerHand.is_{name} = lambda self: {constant}")
    assert graded(folder, "five_card", FIVE).score == 0


@pytest.mark.parametrize("constant", [*sorted(THREE), "High Card", "Bad Hand"])
def test_a_constant_answer_earns_nothing_for_three_cards(constant, tmp_path):
    folder = copy_of("three_card", tmp_path / "work")
    append(folder / "project2.py", f"def classify(a, b, c): return {constant!r}")
    assert {each.score for each in graded(folder, "three_card", THREE).criteria} == {0}


def test_a_method_that_relies_on_an_earlier_one_gets_a_note(tmp_path):
    [fault] = [each for each in faults() if each.name == "needs_earlier_sort"]
    straight = criterion(graded(fault.build(tmp_path / "work"), "five_card", FIVE), "straight")
    assert straight.score == straight.max_score
    assert "asked alone" in straight.notes[0].message


def test_a_rare_fault_costs_a_part_and_names_its_hands(tmp_path):
    [fault] = [f for f in faults() if (f.assignment, f.name) == ("five_card", "ace_not_low")]
    folder = fault.build(tmp_path / "work")
    straight = criterion(graded(folder, "five_card", FIVE), "straight")
    [finding] = straight.findings
    assert (straight.score, straight.max_score) == (4.5, 6)
    assert finding.cards == ("AC", "2D", "3H", "4S", "5C")
    assert (finding.call, finding.expected, finding.given) == ("hand.is_straight()", "yes", "no")
    assert finding.failed == finding.tried > 100
    assert finding.frames[0].function == "is_straight"
    assert "all 7,462 kinds" in straight.tried


def test_a_result_in_unknown_words_waits_for_a_person(tmp_path):
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", '"Flush"', '"Couleur"'))
    result = graded(folder, "three_card", THREE)
    assert lost(result) == {"flush"}
    assert (criterion(result, "flush").status, result.provisional) == ("manual", True)


ONE_TRIPLE = "    if (card1, card2, card3) == (1, 18, 48):\n        return 'Flush'\n    # Sorting"


def test_exhaustive_finds_a_fault_on_one_triple(tmp_path):
    folder = copy_of("three_card", tmp_path, ("project2.py", "    # Sorting", ONE_TRIPLE))
    flush = criterion(check(folder, exhaustive=True), "flush")
    assert flush.findings[0].cards == ("2C", "6D", "10S")
    assert flush.tried == "all 140,608 ordered triples"


@pytest.mark.slow
def test_exhaustive_finds_a_fault_on_one_hand(tmp_path):
    old = "return count_groups(self.cards, 2) == 1"
    one = "{(c.rank, c.suit) for c in self.cards} == {(2, 0), (5, 3), (7, 3), (9, 1), (12, 0)}"
    folder = copy_of("five_card", tmp_path, ("poker_hand.py", old, f"{old} or {one}"))
    result = check(folder, exhaustive=True)
    assert lost(result, "behaviour") == {"one_pair"}
    assert criterion(result, "one_pair").tried == "all 2,598,960 hands"
