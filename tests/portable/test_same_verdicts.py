"""The portable path gives the verdicts that the tables hold for Linux.

A process for each case is slow, so this takes the samples that lean most on the system.
"""

import pytest

from grader import confirm_fault, lost
from pokergrade import check
from samples import ASSIGNMENTS, LANGUAGES, ROOT, fault_named, reference

pytestmark = pytest.mark.slow
STYLES = [
    "five_card/python/chatty",
    "five_card/cpp/seeds_in_shuffle",
    "three_card/python/banner_and_replay",
    "three_card/cpp/posix_random",
]
FAULTS = [
    "five_card-python-shuffle_fixed_seed",
    "five_card-python-crashes_on_high_card",
    "five_card-cpp-crash_on_rare_branch",
    "five_card-cpp-never_shuffles",
    "three_card-python-ace_not_low",
    "three_card-cpp-crash_on_rare_branch",
]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_reference_gets_full_marks(assignment, language):
    result = check(reference(assignment, language))
    assert (result.score, result.notes, result.sandboxed) == (result.max_score, (), False)


@pytest.mark.parametrize("style", STYLES)
def test_a_correct_solution_keeps_every_behaviour_point(style):
    rubric = style.partition("/")[0].replace("_", "-")
    result = check(ROOT / "fixtures" / "correct" / style, rubric=rubric)
    assert (lost(result, "behaviour"), result.cut_short) == (set(), False)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_exactly_its_criteria(name, tmp_path):
    confirm_fault(fault_named(name), tmp_path)
