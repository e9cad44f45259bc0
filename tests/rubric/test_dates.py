"""Dates and times in their usual spellings."""

from zoneinfo import ZoneInfo

import pytest

from pokergrade.rubric.dates import DateError, infer_day_first, read_date, read_timestamp

NEW_YORK = ZoneInfo("America/New_York")


def deadline(text, **order):
    return f"{read_date(text, **order).last_second(NEW_YORK).astimezone(NEW_YORK):%F %T}"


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
        ("28/03/26", "2026-03-28 23:59:59"),
        ("03-25-26", "2026-03-25 23:59:59"),
        ("26-03-26", "2026-03-26 23:59:59"),
        ("25.03.26", "2026-03-25 23:59:59"),
        ("27-Mar-26", "2026-03-27 23:59:59"),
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
        ("26-03-04", "could be 4 March 2026 or 26 March 2004. Write it like `2026-03-04 23:59`"),
        ("26-03-27 17:00", "could be 27 March 2026 or 26 March 2027"),
        *((text, "4 March 2026 or 26 March 2004") for text in ("26/3/04", "26.03.04", "26-Mar-04")),
        ("March 4", "no year"),
        ("3/14 23:59", "no year"),
        ("2026-03-04 23:59 CST", "`CST`, but America/New_York is on EST"),
        ("2026-07-04 23:59 EST", "is on EDT"),
        ("2026-03-04 midnight", "either end"),
        ("Friday 4 March 2026", "falls on a Wednesday"),
        *(
            (text, "not a date")
            for text in ("2026-02-30", "2026-03-04 25:00", "March 2026", "460850", "soon", "")
        ),
        ("before 4 March 2026", "not a date"),
    ],
)
def test_what_is_unclear_is_refused(text, why):
    with pytest.raises(DateError, match=why):
        deadline(text)


def test_other_dates_settle_the_order_unless_they_disagree():
    assert deadline("03/04/2026", day_first=infer_day_first(["25/04/2026"])).startswith(
        "2026-04-03"
    )
    assert deadline("03/04/2026", day_first=infer_day_first(["4/25/26"])).startswith("2026-03-04")
    assert infer_day_first(["25/04/2026", "04/25/2026"]) is None
    assert infer_day_first(["2026-04-25"]) is None
    assert infer_day_first(["26-03-04"]) is None
    assert deadline("3/4/26", day_first=False).startswith("2026-03-04")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2026-03-04 21:05:09.120000000 Z", "2026-03-04T21:05:09.120000+00:00"),
        ("2026-03-04 21:05:09.12 UTC\n", "2026-03-04T21:05:09.120000+00:00"),
        ("2026-03-04T21:05:09", "2026-03-04T21:05:09"),
        ("2026-03-04 21:05:09 +03", "2026-03-04T21:05:09+03:00"),
        ("2026-03-04 21:05:09 EST", "2026-03-04T21:05:09-05:00"),
        ("2026-03-04 21:05:09 Etc/GMT+5", "2026-03-04T21:05:09-05:00"),
        ("2026-03-04 21:05:09 PST", None),
        ("2026-03-04", None),
    ],
)
def test_a_programs_time_keeps_its_fraction_and_its_zone(text, meant):
    time = read_timestamp(text).definite
    assert (time and time.isoformat()) == meant
