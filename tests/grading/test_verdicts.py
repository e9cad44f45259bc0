"""Correct solutions lose nothing, and each faulty one loses exactly what it should."""

import shutil

import pytest

from grader import FIVE, THREE, append, confirm_fault, copy_of, criterion, graded, lost, rubric_file
from pokergrade import check
from pokergrade.runner.cpp.project import CppProject
from samples import ASSIGNMENTS, LANGUAGES, correct, every_fault, fault_named, reference, starter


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


@pytest.mark.parametrize("folder", STYLES, ids=name_of)
def test_a_correct_solution_keeps_every_behaviour_point(folder, tmp_path):
    assignment, slow = folder.parts[-3], folder.name == "slow"
    # It would take many seconds over the second tier of hands, so it is stopped after the first.
    limits = {"hand_milliseconds": 0.1} if slow else {}
    result = check(folder, rubric=rubric_file(tmp_path, assignment, limits=limits))
    assert lost(result, "behaviour") == set()
    assert bool(lost(result, "tests")) == ((assignment, folder.name) in WITH_FEW_TESTS)
    assert (result.cut_short, result.diagnoses) == (slow, ())


RELIES_ON_SORT = fault_named("five_card-python-needs_earlier_sort")
ACE_NOT_LOW = fault_named("five_card-python-ace_not_low")
OTHER_FAULTS = [each for each in every_fault() if each not in (RELIES_ON_SORT, ACE_NOT_LOW)]


def spared(fault):
    """The costly criteria whose code a fault leaves alone. One fault in six is given them too."""
    edited = {change.file.partition(".")[0].lower().replace("_", "") for change in fault.edits}
    if edited == {"deck"}:
        return {"program", *FIVE} - fault.loses
    if edited == {"pokerhand"}:
        return {"program", "shuffle", "deck"} - fault.loses
    return {"program"} - fault.loses


@pytest.mark.parametrize("fault", OTHER_FAULTS, ids=str)
def test_a_fault_costs_exactly_its_criteria(fault, tmp_path, monkeypatch):
    # The sanitizer build doubles the cost, and only adds a line and a remark to a finding.
    monkeypatch.setattr(CppProject, "inspect", lambda *_: None)
    confirm_fault(fault, tmp_path, spared=set() if fault in OTHER_FAULTS[::6] else spared(fault))


def test_a_method_that_relies_on_an_earlier_one_gets_a_note(tmp_path):
    straight = criterion(confirm_fault(RELIES_ON_SORT, tmp_path), "straight")
    assert straight.score == straight.max_score
    assert "asked alone" in straight.notes[0].message


def test_a_rare_fault_costs_a_part_and_names_its_hands(tmp_path):
    straight = criterion(confirm_fault(ACE_NOT_LOW, tmp_path), "straight")
    [finding] = straight.findings
    assert (straight.score, straight.max_score) == (4.5, 6)
    assert finding.cards == ("AC", "2D", "3H", "4S", "5C")
    assert (finding.call, finding.expected, finding.given) == ("hand.is_straight()", "yes", "no")
    assert finding.failed == finding.tried > 100
    assert (finding.definition.function, finding.frames[0].function) == ("is_straight", "is_run")
    assert "all 7,462 kinds" in straight.tried


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_starter_scores_zero_even_with_a_name_on_it(assignment, language, tmp_path):
    folder = shutil.copytree(starter(assignment, language), tmp_path / "work")
    for path in folder.glob("*.*"):
        path.write_text(path.read_text().replace("YOUR NAME HERE", "Ada Quill") + "\n\n")
    result = check(folder)
    assert {each.score for each in result.criteria} == {0}
    assert "starter" in result.problem


@pytest.mark.parametrize("constant", ["None", "'no'"])
def test_a_constant_answer_earns_nothing_for_five_cards(constant, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    for name in FIVE:
        append(folder / "poker_hand.py", f"PokerHand.is_{name} = lambda self: {constant}")
    assert graded(folder, "five_card", FIVE).score == 0


@pytest.mark.parametrize("constant", ["flush", "High Card", "Bad Hand"])
def test_a_constant_answer_earns_nothing_for_three_cards(constant, tmp_path):
    folder = copy_of("three_card", tmp_path / "work")
    append(folder / "project2.py", f"def classify(a, b, c): return {constant!r}")
    assert {each.score for each in graded(folder, "three_card", THREE).criteria} == {0}


def test_a_result_in_unknown_words_waits_for_a_person(tmp_path):
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", '"Flush"', '"Couleur"'))
    result = graded(folder, "three_card", THREE)
    assert lost(result) == {"flush"}
    assert (criterion(result, "flush").status, result.provisional) == ("manual", True)


ONE_TRIPLE = "    if (card1, card2, card3) == (1, 18, 48):\n        return 'Flush'\n    # Sorting"


def test_exhaustive_finds_a_fault_on_one_triple(tmp_path):
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", "    # Sorting", ONE_TRIPLE))
    rubric = rubric_file(tmp_path, "three_card", {"flush"})
    flush = criterion(check(folder, rubric=rubric, exhaustive=True), "flush")
    assert flush.findings[0].cards == ("2C", "6D", "10S")
    assert flush.tried == "all 140,608 ordered triples"


ONE_PAIR = "return countGroups(cards, count, 2) == 1"
ONE_HAND = f"""int found = 0;
    for (const Card& card : cards)
        for (int code : {{20, 53, 73, 91, 120}})
            found += card.getRank() * 10 + card.getSuit() == code;
    {ONE_PAIR} || found == 5"""


@pytest.mark.slow
def test_exhaustive_finds_a_fault_on_one_hand(tmp_path):
    change = ("PokerHand.cpp", ONE_PAIR, ONE_HAND)
    folder = copy_of("five_card", tmp_path / "work", change, language="cpp")
    result = check(folder, rubric=rubric_file(tmp_path, "five_card", FIVE), exhaustive=True)
    assert lost(result, "behaviour") == {"one_pair"}
    assert criterion(result, "one_pair").tried == "all 2,598,960 hands"
