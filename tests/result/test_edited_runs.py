"""What an edited copy does to a score."""

import pytest

from grader import rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.check import _part
from pokergrade.result import (
    Assessment,
    Diagnosis,
    Doubt,
    EditedRun,
    Group,
    Location,
    Slip,
    Verdict,
)
from pokergrade.result.scoring import score

SLIP = Slip(at=Location(file="a.py", line=2), change="A `:` was added.", before="if", after="if:")
CRITERIA = [{"id": name, "title": name, "check": "manual", "points": 5} for name in "abcd"]


def found(passed, **more):
    groups = {name: (Group(name="all", failed=name not in passed),) for name in "abcd"}
    verdicts = {name: Verdict(groups=each) for name, each in groups.items()}
    if "mended" in more:
        verdicts |= {name: Verdict(standing="blocked") for name in "abcd" if name not in passed}
    return Assessment(student="", verdicts=verdicts, **more)


def run(passed, *slips, **more):
    return EditedRun(edits=(), diff="the edit", found=found(passed, **more), slips=slips)


def rubric(folder, penalty):
    penalties = [{"id": "slip", "points": penalty}] if penalty else []
    return load_rubric(rubric_file(folder, "three_card", [], CRITERIA, penalties=penalties))


@pytest.mark.parametrize(
    ("before", "after", "penalty", "total", "mended"),
    [
        ("", "abcd", 2, 18, True),
        ("abc", "abcd", 7, 15, True),
        ("ab", "ab", 2, 10, True),
        ("ab", "a", 2, 10, False),
    ],
)
def test_mended_work_never_scores_less(tmp_path, before, after, penalty, total, mended):
    result = score(found(before, mended=run(after, SLIP)), rubric(tmp_path, penalty))
    assert (result.score, result.mended, result.slips) == (total, mended, (SLIP,))
    assert not result.attention and not result.offer


@pytest.mark.parametrize(
    ("before", "after", "taken", "total"),
    [("", "abcd", 7, 13), ("ab", "abcd", 5, 15)],
)
def test_a_hidden_criterion_changes_neither_the_mend_nor_its_cost(
    tmp_path, before, after, taken, total
):
    criteria = [{**each, "hidden": each["id"] == "d"} for each in CRITERIA]
    penalties = [{"id": "slip", "points": 7}]
    hiding = load_rubric(rubric_file(tmp_path, "three_card", [], criteria, penalties=penalties))
    whole = found(before, mended=run(after, SLIP))
    graded, checked = score(whole, hiding), score(_part(whole, "abc"), hiding)
    assert (graded.score, sum(each.points for each in graded.penalties)) == (total, taken)
    assert (checked.criteria, checked.penalties) == (graded.criteria[:3], graded.penalties)


def test_a_confirmed_cause_comes_before_a_costlier_pattern(tmp_path):
    pattern = Diagnosis(id="pattern", message="", criteria=("a", "b"))
    cause = Diagnosis(id="cause", message="", criteria=("c",), confirmed=True)
    result = score(found("d", diagnoses=(pattern, cause)), rubric(tmp_path, 2))
    assert result.diagnoses == (cause, pattern)


def test_without_the_penalty_a_person_is_offered_the_mend(tmp_path):
    result = score(found("a", mended=run("abc", SLIP)), rubric(tmp_path, None))
    assert (result.score, result.offer.score, result.mended) == (5, 15, False)
    assert "line 2" in result.attention[0] and "15 of 20" in result.attention[0]
    assert result.for_student().slips == (SLIP,)
    assert "the edit" not in result.for_student().to_json()


def test_a_cure_changes_no_score_and_is_offered_less_the_slip(tmp_path):
    cause = {"causes": {"x": Doubt(advice="", criteria=("b", "c", "d"))}, "cured": run("abcd")}
    result = score(found("", mended=run("a", SLIP, **cause)), rubric(tmp_path, 2))
    assert (result.score, result.offer.score) == (3, 18)
