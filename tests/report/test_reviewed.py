"""What a student is told of lateness, and of what a person did to their result."""

from collections.abc import Callable

import pytest

from pokergrade.intake.edits import unified_diff
from pokergrade.report import plain
from pokergrade.report.diff import changed_files
from pokergrade.report.junit import render_junit
from pokergrade.report.markdown import render_markdown
from pokergrade.result import Diagnosis, Finding, Penalty, Result
from report.examples import FIX, REVIEWED, SECRET, criterion, result
from report.test_html import told
from report.test_terminal import printed

Form = Callable[[Result], str]


def as_text(graded: Result) -> str:
    accounts = [line for each in graded.criteria for line in plain.criterion_feedback(each, graded)]
    return " ".join([*plain.remarks(graded), *accounts])


def as_markdown(graded: Result) -> str:
    return " ".join(render_markdown(graded, 60_000).split())


def in_terminal(graded: Result) -> str:
    return " ".join(printed(graded).split())


every_form = pytest.mark.parametrize(
    "form", [told, as_text, as_markdown, in_terminal, render_junit]
)


@every_form
def test_all_that_is_new_is_told(form: Form) -> None:
    text = form(REVIEWED)
    for phrase in (
        "Handed in late on 2026-10-02 21:30 UTC-04:00. Attempt 2 of 3",
        "Late penalty of 1 point",
        "Ask next time.",
        "The automatic mark was 4 / 6.",
        "Fair enough.",
        "Marked by your instructor.",
        "Neat.",
        "Come and see me.",
        "Your instructor changed your code before grading it.",
    ):
        assert phrase in text
    assert SECRET not in text
    assert "A person marks this" not in text


@every_form
@pytest.mark.parametrize(("score", "way"), [(6, "may fall."), (None, "may rise or fall.")])
def test_an_undecided_penalty_is_not_a_zero(form: Form, score: float | None, way: str) -> None:
    waiting = Penalty(id="late", points=0, waiting=True, message="It was late.")
    text = form(result(criterion("card", score), penalties=(waiting,), provisional=True))
    assert "Late penalty to be decided" in text
    assert way in text
    assert "0 points" not in text
    assert "Full marks" not in text


def test_a_waived_penalty_leaves_full_marks() -> None:
    waived = Penalty(id="late", points=0, adjusted=True, message="It has yet to be set.")
    text = told(result(criterion("card"), penalties=(waived,)))
    assert "Late penalty waived by your instructor." in text
    assert "Full marks." in text
    assert "yet to be set" not in text


def test_a_forgiven_failure_becomes_a_note() -> None:
    text = told(REVIEWED)
    assert "Zoë Marsh · 0042" in text
    assert "Start here" not in text
    assert text.index("Notes that cost nothing") < text.index("IndexError")
    assert plain.problems(REVIEWED) == []


def test_a_diagnosis_costs_only_what_is_still_lost() -> None:
    slip = (Finding(message="Wrong.", diagnosis="slip"),)
    forgiven = criterion("flush", adjusted=True, automatic_score=3, findings=slip)
    diagnoses = (Diagnosis(id="slip", message="A slip.", criteria=("flush", "straight")),)
    partly = result(forgiven, criterion("straight", 3, findings=slip), diagnoses=diagnoses)
    [problem] = plain.problems(partly)
    assert [each.id for each in problem.criteria] == ["straight"]
    assert "cost nothing" not in told(partly)
    wholly = result(forgiven, forgiven.model_copy(update={"id": "straight"}), diagnoses=diagnoses)
    assert "A slip." not in told(wholly)


def test_work_marked_by_hand_is_not_nothing_to_grade() -> None:
    text = told(result(criterion("card", 4, adjusted=True, automatic_score=0), problem="A PDF."))
    assert "Not graded automatically A PDF." in text


def test_the_fix_is_shown_line_by_line() -> None:
    assert "2 − def deal_card(self) 2 + def deal_card(self):" in told(REVIEWED)
    assert "+    def deal_card(self):" in render_markdown(REVIEWED, 60_000)


def test_code_that_looks_like_a_diff_stays_code() -> None:
    diff = unified_diff("a.cpp", "-- i;", "++ i;") + FIX
    (first, second), left_out = changed_files(diff)
    assert (first.path, second.path, left_out) == ("a.cpp", "deck.py", 0)
    assert [(e.kind, e.text) for e in first.lines] == [("removed", "-- i;"), ("added", "++ i;")]


def test_a_fix_is_stored_as_it_was_released() -> None:
    before, after = (f"class Deck:\n    def deal_card(self){end}" for end in ("", ":"))
    assert unified_diff("deck.py", before, after) == FIX
    assert unified_diff("a.py", None, "x").startswith("--- (no such file)\n+++ a.py (graded)\n")


@pytest.mark.parametrize("label", ["(graded)", "(as it was marked)"])
@pytest.mark.parametrize("path", ["deck.py", "deck (1).py", "old (2)/deck (copy)"])
def test_a_fix_names_its_file_whatever_the_label(path: str, label: str) -> None:
    [file], _ = changed_files(unified_diff(path, "a", "b").replace("(graded)", label))
    assert file.path == path


def test_a_huge_fix_is_cut() -> None:
    diff = unified_diff("a.py", None, "\n".join("x" * 5000))
    assert "4,603 more lines not shown" in told(result(fix=diff))
