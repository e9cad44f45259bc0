"""The class page."""

import re

import pytest

from pokergrade.report.index import render_index
from report.examples import criterion, result


def links(page: str) -> list[str]:
    return re.findall(r'href="([^#"][^"]*)"', page)


def test_those_who_need_a_person_come_first() -> None:
    results = [
        result(criterion("card"), student="Bea"),
        result(criterion("card", 0), student="al"),
        result(criterion("card"), student="zed", cut_short=True),
        result(criterion("card", None), student="yan"),
        result(criterion("card", 0), student="xi", problem="The folder is empty."),
    ]
    page = render_index(results, title="Class")
    assert [link.split("/")[1] for link in links(page)] == ["xi", "yan", "zed", "al", "Bea"]
    assert "The folder is empty." in page
    assert "median of 2 graded" in page
    assert page == render_index(results[::-1], title="Class")


@pytest.mark.parametrize(
    ("instructor", "link"),
    [
        (False, "students/Zo%C3%AB%20%231%3F%25/report.html"),
        (True, "instructor/Zo%C3%AB%20%231%3F%25.html"),
    ],
)
def test_links_are_quoted(instructor: bool, link: str) -> None:
    page = render_index([result(student="Zoë #1?%")], title="", instructor_reports=instructor)
    assert links(page) == [link]


def test_a_class_of_nobody_still_lists_what_was_skipped() -> None:
    page = render_index([], title="A & B", skipped=["<notes>\udcff.txt"])
    assert "0 submissions" in page
    assert "A &amp; B" in page
    assert "&lt;notes&gt;\\xff.txt" in page
