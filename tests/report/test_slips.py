"""How every form of the report tells of a slip, and of a confirmed cause."""

from xml.etree import ElementTree

import pytest

from pokergrade.platforms.hosted import actions, gradescope
from pokergrade.report.class_report import render_class_report
from pokergrade.report.junit import render_junit
from pokergrade.result import Diagnosis
from report.examples import SECRET, SLIP, SLIPPED, criterion, result
from report.test_class_report import section
from report.test_html import told
from report.test_reviewed import as_markdown, as_text, in_terminal


def on_gradescope(graded):
    return gradescope.results(graded, graded)["output"]


every_form = pytest.mark.parametrize(
    "form", [told, as_text, as_markdown, in_terminal, render_junit, on_gradescope]
)


@every_form
@pytest.mark.parametrize(
    ("mended", "marks"), [(True, "a copy with this slip mended"), (False, "the code as it is")]
)
def test_a_report_opens_with_the_slip(form, mended, marks):
    text = form(SLIPPED.model_copy(update={"mended": mended}))
    phrases = ["does not run as it was handed in", marks, "deck.py, line 2", "was added"]
    phrases += ["def deal_card(self)", "def deal_card(self):", "always 14"]
    places = [text.index(each) for each in phrases]
    assert places == sorted(places)
    assert SECRET not in text


@every_form
def test_only_a_confirmed_cause_is_called_so(form):
    text = form(SLIPPED)
    assert "by a trial" in text and "poker_hand.py, line 14" in text.replace("`", "")
    guessed = SLIPPED.diagnoses[0].model_copy(update={"confirmed": False})
    assert "by a trial" not in form(SLIPPED.model_copy(update={"diagnoses": (guessed,)}))


@every_form
def test_limited_feedback_keeps_the_slip_and_not_the_cause(form):
    text = form(SLIPPED.model_copy(update={"feedback": "scores"}).for_student())
    assert "deck.py, line 2" in text and "line 14" not in text


@every_form
def test_unfinished_work_is_told_its_next_step(form):
    marks = criterion("card", adjusted=True), criterion("deck", 0), criterion("flush", 0)
    text = form(result(*marks, steps=(("card",), ("deck",), ("flush",))))
    assert "The work is not finished. Go on with Deck." in text


def test_a_slip_fails_a_check_that_loses_no_point():
    free = result(criterion("card"), slips=(SLIP,), mended=True)
    assert not free.has_every_automatic_point and "Full marks" not in told(free)
    suite = ElementTree.fromstring(render_junit(free))[0]
    assert (suite.get("tests"), suite.get("failures"), suite[0].get("name")) == ("2", "1", "slip")


def test_github_marks_the_line_of_the_slip_first(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    (tmp_path / "deck.py").touch()
    actions.annotate(SLIPPED, tmp_path)
    assert capsys.readouterr().out.startswith("::error file=deck.py,line=2,title=Slip::Your code")


def test_the_class_report_counts_slips_and_causes():
    cause = Diagnosis(id="stray_semicolon", message="", criteria=("card",), confirmed=True)
    results = [
        result(criterion("card", 3), student="al", diagnoses=(cause, cause), slips=(SLIP,)),
        result(criterion("card"), student="bo", slips=(SLIP, SLIP)),
        result(criterion("card"), student="cy"),
    ]
    page = render_class_report(results, title="")
    assert "2 with a slip" in page
    counted = "A semicolon ends an if or a loop 1 confirmed by a trial 1 of 3 al"
    assert counted in section(page, "misconceptions")
