"""The arithmetic of marks."""

import pytest

from pokergrade.result import Assessment, Group, Verdict
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric


def verdict(yes, no=(0, 0)):
    """Each side is (passed, all)."""
    sides = (("yes", yes), ("no", no))
    return Verdict(
        groups=[
            Group(name=str(n), side=side, failed=int(n >= passed))
            for side, (passed, count) in sides
            for n in range(count)
        ]
    )


def scored(points, *verdicts, broken=False):
    criteria = [{"id": f"c{n}", "check": "flush", "points": points} for n in range(len(verdicts))]
    penalties = [{"id": "file_name", "points": 2}]
    rubric = Rubric(assignment="three-card", criteria=criteria, penalties=penalties)
    found = {f"c{n}": each for n, each in enumerate(verdicts) if each}
    rules = {"file_name": "misnamed"} if broken else {}
    return score(Assessment(student="ab12", verdicts=found, broken_rules=rules), rubric)


@pytest.mark.parametrize(
    ("points", "found", "earned", "status"),
    [
        (6, verdict((4, 4), (3, 3)), 6, "passed"),
        (6, verdict((3, 4), (3, 3)), 4.5, "partial"),
        (6, verdict((3, 4), (2, 3)), 3, "partial"),
        (6, verdict((4, 4), (0, 3)), 0, "failed"),
        (2, verdict((2, 3)), 1.33, "partial"),
        (0.01, verdict((9, 10)), 0, "partial"),
        (6, Verdict(), 0, "failed"),
        (6, Verdict(standing="blocked"), 0, "blocked"),
        (6, Verdict(standing="manual"), None, "manual"),
        (6, Verdict(standing="error"), None, "error"),
    ],
)
def test_one_criterion(points, found, earned, status):
    result = scored(points, found)
    assert (result.criteria[0].score, result.criteria[0].status) == (earned, status)
    assert result.provisional == (earned is None)


def test_the_total_is_the_sum_of_what_is_shown():
    result = scored(0.1, *[verdict((1, 1))] * 3)
    assert (result.score, result.max_score) == (0.3, 0.3)


def test_a_penalty_never_takes_the_total_below_zero():
    assert scored(3, verdict((1, 1)), broken=True).score == 1
    assert scored(3, verdict((1, 3)), broken=True).score == 0


def test_a_criterion_that_was_not_run_is_graded_later():
    result = scored(3, verdict((1, 1)), None)
    assert (result.score, result.max_score, result.graded_later) == (3, 3, 3)


def spoilt(yes, no=(0,), **fields):
    """Each side lists the part of each group that is spoilt."""
    groups = [
        Group(name="hands", side=side, failed=int(part > 0), part=part or None)
        for side, parts in (("yes", yes), ("no", no))
        for part in parts
    ]
    return Verdict(groups=groups, **fields)


@pytest.mark.parametrize(
    ("found", "earned"),
    [
        pytest.param(spoilt([1, 0, 0, 0]), 4.5, id="a whole group"),
        pytest.param(spoilt([0.5, 0, 0, 0]), 5.25, id="half a group"),
        pytest.param(spoilt([0.125, 0, 0, 0]), 5.4, id="at least a tenth"),
        pytest.param(spoilt([0.5, 0.5], [0.5, 0.375]), 0, id="tossing a coin"),
        pytest.param(spoilt([0.875], [0.125]), 0, id="seldom saying yes, by chance"),
        pytest.param(spoilt([0.875], [0]), 0.75, id="seldom saying yes, but rightly"),
        pytest.param(spoilt([0], [1, 0, 0], promise_broken=True), 2, id="the central promise"),
    ],
)
def test_the_cost_follows_how_much_is_wrong(found, earned):
    assert scored(6, found).score == earned
