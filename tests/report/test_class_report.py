"""The class page."""

import re

import pytest

from pokergrade.report.class_report import distribution, render_class_report
from pokergrade.result import Diagnosis, Status
from pokergrade.result.file_fate import FileFate
from report import examples
from report.examples import criterion, result


def links(page: str) -> list[str]:
    return re.findall(r'href="([^#"][^"]*)"', page)


def section(page: str, anchor: str) -> str:
    """The words of one section."""
    inside = page.partition(f'<section id="{anchor}">')[2].partition("</section>")[0]
    return " ".join(re.sub(r"<[^>]*>", " ", inside).split())


def holding(*ids: str) -> tuple[Diagnosis, ...]:
    return tuple(Diagnosis(id=each, message="You slipped.", criteria=("card",)) for each in ids)


def test_misconceptions_are_ranked_with_their_holders() -> None:
    results = [
        result(criterion("card", 3), student="al", diagnoses=holding("ace_not_low", "check_order")),
        result(criterion("card", 3), student="bo", diagnoses=holding("check_order")),
        result(criterion("card"), student="cy"),
    ]
    text = section(render_class_report(results, title=""), "misconceptions")
    assert re.search("before a stronger 2 of 3 al bo .* low in a straight 1 of 3 al ", text)
    assert "You slipped" not in text


def test_only_scored_work_is_in_the_statistics() -> None:
    results = [
        result(criterion("card", 2), criterion("deck", 5), student="al"),
        result(criterion("card", 3), criterion("deck", None), student="bo"),
        result(criterion("card", None, status=Status.ERROR), student="cy"),
        result(criterion("card", 0), student="di", problem="It is a PDF."),
        result(criterion("card", 0), student="ed", problem="Nothing came.", missing=True),
    ]
    page = render_class_report(results, title="")
    assert "median of 2 graded" in page
    assert section(page, "scores").endswith(
        "Mean 5, lowest 3, highest 7. Includes 1 provisional score. "
        "Leaves out 2 unscored submissions."
    )
    assert section(page, "costliest").endswith("Card 2 students 7 lost Deck 1 student 1 lost")
    assert section(page, "missing") == "No submission (1) ed"
    assert "Class mean 5 2.5 5 " in section(page, "students")


@pytest.mark.parametrize(
    ("score", "band"), [(0, 0), (0.59, 0), (0.6, 1), (4.2, 7), (5.99, 9), (6, 10)]
)
def test_a_score_falls_in_its_band(score: float, band: int) -> None:
    spread = distribution([result(criterion("card", score))])
    assert spread and spread.bands.index(1) == band


def test_a_rare_reason_for_attention_leads_and_namesakes_stay_apart() -> None:
    marking, stranger = "To be marked: Layout.", "Not on the roster."
    results = [
        result(student="1", name="Al Oak", attention=(marking,)),
        result(student="2", name="Al Oak", attention=(marking,)),
        result(student="3", name="Bo Ash", attention=(marking, stranger)),
        result(student="4", name="Cy Elm"),
    ]
    assert section(render_class_report(results, title=""), "needs") == (
        f"Needs a person (3) {stranger} Bo Ash {marking} Al Oak (1) Al Oak (2) Bo Ash"
    )


def test_a_row_tells_what_a_person_did() -> None:
    text = section(render_class_report([examples.REVIEWED], title=""), "students")
    assert "Zoë Marsh 0042 late adjusted fixed needs a person 16 6* 5* 6 1 2026-10-02 21:30" in text


def test_every_file_is_accounted_for() -> None:
    files = [
        FileFate(path="whose.py", fate="unplaced", why="No name."),
        FileFate(path="old.py", fate="superseded", student="al"),
        FileFate(path="new.py", fate="graded", student="al"),
        FileFate(path="index.htm", fate="ignored"),
    ]
    page = render_class_report([], title="", files=files)
    assert re.search("not graded whose.py .* No name.", section(page, "unplaced"))
    assert section(page, "files").endswith(
        "1 superseded old.py al 1 ignored index.htm 1 graded new.py al"
    )
    assert page == render_class_report([], title="", files=files[::-1])


def test_the_order_given_does_not_matter() -> None:
    results = [each.model_copy(update={"student": name}) for name, each in examples.EVERY.items()]
    assert render_class_report(results, title="") == render_class_report(results[::-1], title="")


@pytest.mark.parametrize(
    ("instructor", "link"),
    [
        (False, "students/Zo%C3%AB%20%231%3F%25/report.html"),
        (True, "instructor/Zo%C3%AB%20%231%3F%25.html"),
    ],
)
def test_links_are_quoted(instructor: bool, link: str) -> None:
    page = render_class_report(
        [result(student="Zoë #1?%")], title="", instructor_reports=instructor
    )
    assert links(page) == [link]


def test_a_class_of_nobody_still_lists_what_was_skipped() -> None:
    page = render_class_report([], title="A & B", skipped=["<notes>\udcff.txt"])
    assert "0 submissions" in page
    assert "A &amp; B" in page
    assert "&lt;notes&gt;\\xff.txt" in page
