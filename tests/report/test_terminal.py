"""The summary in a terminal."""

import io
import re

import pytest
from rich.console import Console

from pokergrade.report.terminal import print_summary
from pokergrade.result import Diagnosis, Finding, Result
from report import examples
from report.examples import criterion, failing, result


def printed(graded: Result, *, encoding: str = "utf-8", width: int = 80, tty: bool = False) -> str:
    raw = io.BytesIO()
    file = io.TextIOWrapper(raw, encoding=encoding, write_through=True)
    print_summary(graded, Console(file=file, width=width, force_terminal=tty))
    return raw.getvalue().decode(encoding)


def test_the_score_then_the_diagnosis_lead() -> None:
    lines = printed(examples.TYPICAL).splitlines()
    assert lines[0] == "Five-card poker: 37 / 42"
    assert lines[2].startswith("1. Your straights don't let the ace be low.")


def test_the_default_console_is_standard_output(capsys: pytest.CaptureFixture[str]) -> None:
    print_summary(examples.PERFECT)
    assert "every criterion" in capsys.readouterr().out


def test_one_cause_is_told_once() -> None:
    assert printed(examples.BLOCKED).count("a colon is missing") == 1
    assert printed(examples.EMPTY).count("It is a PDF.") == 1


def test_small_diagnoses_do_not_bury_a_syntax_error() -> None:
    slips = tuple(Diagnosis(id=name, message="A slip.", criteria=("deck",)) for name in "abcd")
    text = printed(result(criterion("deck", 5), *examples.BLOCKED.criteria, diagnoses=slips))
    assert "3. Python cannot read" in text
    assert "2 more problems" in text


def test_whatever_qualifies_the_score_is_told() -> None:
    text = printed(examples.QUALIFIED)
    for phrase in ("Penalty of 2", "Provisional", "Cut short", "graded later", "No sandbox"):
        assert phrase in text


def test_twenty_failures_fit_about_one_screen() -> None:
    criteria = [
        criterion(f"part_{n}", 1, findings=(examples.CRASH.model_copy(update={"failed": n}),))
        for n in range(20)
    ]
    lines = printed(result(*criteria)).splitlines()
    assert len(lines) <= 30


def test_hidden_details_stay_hidden() -> None:
    text = printed(examples.HIDDEN)
    assert examples.SECRET not in text
    assert "1.5 / 6" in text


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "utf-8"])
@pytest.mark.parametrize("name", examples.EVERY)
def test_any_encoding_works_within_the_width(name: str, encoding: str) -> None:
    assert max(map(len, printed(examples.EVERY[name], encoding=encoding).splitlines())) <= 80


def test_suits_become_letters_where_they_cannot_be_printed() -> None:
    assert "AH 2H 3H 4H 5H" in printed(examples.TYPICAL, encoding="ascii")


def test_student_text_is_not_markup_or_an_escape() -> None:
    text = "[bold red]x[/oops] :smile: \x1b[2J"
    shown = printed(failing(Finding(message="No.", given=text)), tty=True)
    assert r"[bold red]x[/oops] :smile: \x1b[2J" in shown
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]*m", "", shown)


@pytest.mark.parametrize("width", range(20, 101, 4))
def test_student_text_is_not_a_workflow_command(width: int) -> None:
    text = "::error::a ##[error]b\n::warning::c " * 4 + ":" * 120
    graded = failing(Finding(message=text, given=text))
    for line in (printed(graded, width=width) + printed(examples.AWKWARD_RESULT)).splitlines():
        assert not line.lstrip().startswith("::")
        assert "##[" not in line
