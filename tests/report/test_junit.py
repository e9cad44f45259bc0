"""A result as JUnit XML."""

from xml.etree import ElementTree

import pytest

from pokergrade.report.junit import render_junit
from pokergrade.result import Result, Status
from report import examples
from report.examples import criterion, result


def parsed(graded: Result) -> ElementTree.Element:
    return ElementTree.fromstring(render_junit(graded).encode())


@pytest.mark.parametrize("name", examples.EVERY)
def test_each_criterion_is_a_test_case(name: str) -> None:
    graded = examples.EVERY[name]
    root = parsed(graded)
    cases = root.findall("testsuite/testcase")
    names = ["slip"] * bool(graded.slips) + [each.id for each in graded.criteria]
    assert [case.get("name") for case in cases] == names
    assert root.get("tests") == str(len(cases))
    for count, tag in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        assert root.get(count) == str(len(root.findall(f".//{tag}")))


@pytest.mark.parametrize(
    ("status", "score", "tags", "mark"),
    [
        (Status.PASSED, 6, [], "6 / 6"),
        (Status.PARTIAL, 4.5, ["failure"], "4.5 / 6"),
        (Status.FAILED, 0, ["failure"], "0 / 6"),
        (Status.BLOCKED, 0, ["failure"], "0 / 6"),
        (Status.MANUAL, None, ["skipped"], "? / 6"),
        (Status.ERROR, None, ["error"], "? / 6"),
    ],
)
def test_outcomes(status: Status, score: float | None, tags: list[str], mark: str) -> None:
    [case] = parsed(result(criterion("card", score, status=status))).iter("testcase")
    assert [child.tag for child in case] == [*tags, "system-out"]
    assert all(mark in (child.text or "") for child in case)


def test_a_failure_explains_itself() -> None:
    root = parsed(examples.TYPICAL)
    text = root.findtext(".//testcase[@name='straight']/failure", "")
    for phrase in ("the ace be low", "Cards: A♣ 2♦", "Given: False", "line 15", "Hint:"):
        assert phrase in text
    assert "Score: 37 / 42" in root.findtext("testsuite/system-out", "")


def test_student_text_survives() -> None:
    text = parsed(examples.AWKWARD_RESULT).findtext(".//failure", "")
    assert "<script>" in text
    assert r"\x1b[2J\x00\xff" in text


def test_hidden_details_stay_hidden() -> None:
    assert examples.SECRET not in render_junit(examples.HIDDEN)
