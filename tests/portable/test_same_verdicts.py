"""The portable path gives the verdicts that the tables hold for Linux.

A process for each case is slow, so this takes an even sample of the tables.
"""

import pytest

from grader import lost
from pokergrade import check
from samples import ASSIGNMENTS, LANGUAGES, correct, faults, reference

pytestmark = pytest.mark.slow
STYLES = [each for a in ASSIGNMENTS for language in LANGUAGES for each in correct(a, language)]
KINDS = ("faults", "biased", "programs")
FAULTS = [each for kind in KINDS for language in LANGUAGES for each in faults(language, kind)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_reference_gets_full_marks(assignment, language):
    result = check(reference(assignment, language))
    assert (result.score, result.notes, result.sandboxed) == (result.max_score, (), False)


@pytest.mark.parametrize("folder", STYLES[::4], ids=lambda folder: "-".join(folder.parts[-3:]))
def test_a_correct_solution_keeps_every_behaviour_point(folder):
    result = check(folder, rubric=folder.parts[-3].replace("_", "-"))
    assert (lost(result, "behaviour"), result.cut_short) == (set(), False)


@pytest.mark.parametrize("fault", FAULTS[::6], ids=str)
def test_a_fault_costs_exactly_its_criteria(fault, tmp_path):
    result = check(fault.build(tmp_path), rubric=fault.assignment.replace("_", "-"))
    assert lost(result, "behaviour") == fault.loses
    assert [each.id for each in result.diagnoses] == [fault.diagnosis] * bool(fault.diagnosis)
