"""The grades as CSV."""

import csv
import io

import pytest

from pokergrade.report.grades_csv import render_grades
from pokergrade.result import Penalty, Result, Status
from report import examples
from report.examples import criterion, result


def rows(*results: Result) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(render_grades(results))))


def test_the_columns() -> None:
    assert render_grades([examples.QUALIFIED]) == (
        "student,score,max_score,card,shuffle,layout,penalties,status,problem,"
        "full name,submitted at,late penalty,other states\n"
        'cy_oak,4,18,6,,,2,"provisional, cut short",,,,0,\n'
    )


def test_no_results_give_a_header() -> None:
    assert render_grades([]) == (
        "student,score,max_score,penalties,status,problem,full name,submitted at,late "
        "penalty,other states\n"
    )


def test_scores_go_under_their_own_criterion() -> None:
    first, second = rows(
        result(criterion("card", 10 / 3)), result(criterion("deck", 0), criterion("card"))
    )
    assert (first["card"], first["deck"], first["status"]) == ("3.33", "", "graded")
    assert (second["card"], second["deck"]) == ("6", "0")


def test_nothing_to_grade_is_a_zero_with_its_reason() -> None:
    [row] = rows(examples.EMPTY)
    assert (row["score"], row["status"]) == ("0", "nothing to grade")
    assert row["problem"] == "It is a PDF."


def test_a_total_with_nothing_decided_is_empty() -> None:
    [row] = rows(result(criterion("card", None, status=Status.ERROR)))
    assert (row["score"], row["card"], row["status"]) == ("", "", "provisional")


@pytest.mark.parametrize("delimiter", [",", ";"])
@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "a\n=1", "a,=1", "a;=1", 'a;"=1', "＝1"]
)
def test_no_cell_is_a_formula(text: str, delimiter: str) -> None:
    sheet = render_grades([result(criterion(text), student=text, name=text, problem=text)])
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_who_handed_in_when() -> None:
    [row] = rows(examples.REVIEWED)
    assert (row["student"], row["full name"]) == ("0042", "Zoë Marsh")
    assert row["submitted at"] == "2026-10-02 21:30:00-04:00"
    assert (row["score"], row["penalties"], row["late penalty"]) == ("16", "1", "1")
    assert (row["status"], row["other states"]) == (
        "graded",
        "late, adjusted, fixed, needs a person",
    )


def test_an_undecided_late_penalty_is_empty() -> None:
    waiting = Penalty(id="late", points=0, waiting=True)
    [row] = rows(result(criterion("card"), penalties=(waiting,), provisional=True, late=True))
    assert (row["penalties"], row["late penalty"], row["status"]) == ("", "", "provisional")


def test_no_submission_is_told_from_an_empty_one() -> None:
    [row] = rows(examples.EMPTY.model_copy(update={"missing": True}))
    assert row["status"] == "missing"


def test_ordinary_names_are_unchanged() -> None:
    name = 'O\'Neil-Díaz, "Jo" jo@example.edu'
    assert rows(result(student=name))[0]["student"] == name
