"""Dates and times in their usual spellings."""

from zoneinfo import ZoneInfo

import pytest

from pokergrade.rubric.dates import Unclear, read_moment, shown_order

NEW_YORK = ZoneInfo("America/New_York")


def deadline(text, **order):
    return f"{read_moment(text, **order).last_second(NEW_YORK).astimezone(NEW_YORK):%F %T}"


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04",
        "2026-03-04 23:59",
        "2026-03-04 23:59:00",
        "2026-03-04T23:59:59.999",
        "2026-03-04T23:59-05:00",
        "2026-03-04 23:59 -0500",
        "2026-03-05T04:59Z",
        "2026-03-05 07:59 UTC+3",
        "2026-03-04 16:59 AoE",
        "2026-03-05 05:59 Europe/Paris",
        "2026/3/4 11:59 p.m. EST",
        "2026-03-04 11:59pm (ET)",
        "20260304",
        "4.3.2026 23.59",
        "04.03.2026",
        "4-Mar-26",
        "04MAR2026",
        "March 4th, 2026 at 11:59\u202fPM",
        "11:59 PM, March 4, 2026",
        "23:59 EST on Wed 4 March 2026",
        "Wednesday, 4 March 2026 23:59:00 o'clock EST",
        "Wed Mar 4 23:59:00 2026",
        "Wed Mar 4 23:59:00 EST 2026",
        "mercredi 4 mars 2026, 23h59",
        "miércoles, 4 de marzo de 2026, 23:59",
    ],
)
def test_spellings_of_one_deadline(text):
    assert deadline(text) == "2026-03-04 23:59:59"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("25/03/2026 5pm", "2026-03-25 17:00:59"),
        ("3/25/26 noon", "2026-03-25 12:00:59"),
        ("3/3/2026 12:30 am", "2026-03-03 00:30:59"),
        ("2026-03-04 24:00", "2026-03-05 00:00:59"),
        ("2026-03-04 17:00:30", "2026-03-04 17:00:30"),
    ],
)
def test_other_times(text, meant):
    assert deadline(text) == meant


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("03/04/2026", "could be 4 March or 3 April"),
        ("March 4", "no year"),
        ("3/14 23:59", "no year"),
        ("2026-03-04 23:59 CST", "`CST`, but America/New_York is on EST"),
        ("2026-07-04 23:59 EST", "is on EDT"),
        ("2026-03-04 midnight", "either end"),
        ("Friday 4 March 2026", "falls on a Wednesday"),
        *(
            (text, "not a date")
            for text in ("2026-02-30", "2026-03-04 25:00", "March 2026", "46085", "soon", "")
        ),
        ("before 4 March 2026", "not a date"),
    ],
)
def test_what_is_unclear_is_refused(text, why):
    with pytest.raises(Unclear, match=why):
        deadline(text)


def test_other_dates_settle_the_order_unless_they_disagree():
    assert deadline("03/04/2026", day_first=shown_order(["25/04/2026"])).startswith("2026-04-03")
    assert deadline("03/04/2026", day_first=shown_order(["4/25/26"])).startswith("2026-03-04")
    assert shown_order(["25/04/2026", "04/25/2026"]) is None
    assert shown_order(["2026-04-25"]) is None
