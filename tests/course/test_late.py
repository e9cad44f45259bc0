"""Deadlines, extensions and what lateness costs."""

import json
from datetime import datetime

import pytest

from grader import copy_of, pokergrade, rubric_file
from pokergrade import check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.class_list import Receipt
from pokergrade.course.late import load_deadlines
from pokergrade.errors import UsageError

POLICY = {
    "deadline": "2026-03-04 23:59",
    "time_zone": "America/New_York",
    "grace_minutes": 15,
    "per_day": "10%",
    "cap": "30%",
}
CLASS = [
    Receipt(student="007", name="José Núñez", aliases=("jn@x.edu",), group="Red"),
    Receipt(student="ab12", name="Ada Quill", group="Red"),
    Receipt(student="cd34", name="Ada Quill"),
]


def handed_in(when, student="007", **more):
    return Receipt(student=student, submitted=when and datetime.fromisoformat(when), **more)


@pytest.fixture
def written(tmp_path):
    def written(extensions=None, **changes):
        """A rubric worth 25 points."""
        if extensions is not None:
            raw = extensions.encode() if isinstance(extensions, str) else extensions
            (tmp_path / "extensions.csv").write_bytes(raw)
            changes["extensions"] = "extensions.csv"
        criteria = [{"id": "flush", "points": 25}]
        return rubric_file(tmp_path, "three_card", (), criteria, late=POLICY | changes)

    return written


@pytest.fixture
def deadlines(tmp_path, written):
    def deadlines(extensions=None, receipts=CLASS, **changes):
        return load_deadlines(
            load_rubric(written(extensions, **changes)), receipts, tmp_path / "times.csv"
        )

    return deadlines


def cost(deadlines, *receipt, **more):
    penalty = deadlines.lateness(handed_in(*receipt, **more)).penalty
    return penalty and penalty.points


@pytest.mark.parametrize(
    ("changes", "when", "points"),
    [
        ({"grace_minutes": 0}, "2026-03-04 23:59:59.900", None),
        ({"grace_minutes": 0}, "2026-03-05 00:00:00", 2.5),
        ({}, "2026-03-05 00:14:59", None),
        ({}, "2026-03-05 00:15:00", 2.5),
        ({}, "2026-03-05 04:59:00+00:00", None),
        ({}, "2026-03-05 23:59:59", 2.5),
        ({}, "2026-03-06 00:00:00", 5),
        ({}, "2026-09-01 00:00:00", 7.5),
        ({"cap": None}, "2026-09-01 00:00:00", 25),
        ({"per_day": "1,5 points", "cap": 4}, "2026-03-07 12:00", 4),
        ({"per_day": "3.33%"}, "2026-03-07 12:00", 2.5),
        ({"per_day": 0}, "2026-03-07 12:00", None),
        # The clocks go back on 1 November, which has 25 hours, and 01:30 twice.
        ({"deadline": "2026-10-31"}, "2026-11-01 23:59", 2.5),
        ({"deadline": "2026-11-01 01:30"}, "2026-11-01 01:29-05:00", None),
        ({"deadline": "2026-03-07"}, "2026-03-08 23:59", 2.5),
        ({"deadline": "2026-03-04 23:59 +09:00", "time_zone": None}, "2026-03-05 01:00", 2.5),
    ],
)
def test_each_started_day_counts(deadlines, changes, when, points):
    assert cost(deadlines(**changes), when) == points


def test_the_message_says_when_and_how_long(deadlines):
    lateness = deadlines().lateness(handed_in("2026-03-06 15:00+00:00"))
    assert lateness.late and lateness.penalty.message.startswith(
        "Handed in 2 days late. It was due on Wednesday 4 March 2026 at 23:59 EST, and came on "
        "Friday 6 March 2026 at 10:00 EST."
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"time_zone": None}, r"line \d+: `late` .* no time zone. Add .*`time_zone: "),
        ({"time_zone": "EST"}, "Name a region and city"),
        ({"time_zone": "New York"}, "Did you mean `America/New_York`"),
        ({"deadline": "03/04/2026"}, "`03/04/2026`, which could be 4 March or 3 April"),
        ({"per_day": "-10%"}, "`-10%` for an amount"),
        ({"cap": "130%"}, "`130%` for an amount"),
        ({"per_day": None}, "no `per_day`"),
    ],
)
def test_a_mistake_in_the_policy(written, changes, message):
    with pytest.raises(UsageError, match=message):
        load_rubric(written(**changes))


def test_a_criterion_is_called_late_only_without_a_policy(tmp_path):
    more = [{"id": "late", "check": "manual", "points": 1}]
    assert load_rubric(rubric_file(tmp_path, "three_card", (), more)).late is None
    with pytest.raises(UsageError, match="criterion `late` has the id of the penalty"):
        load_rubric(rubric_file(tmp_path, "three_card", (), more, late=POLICY))


def test_a_rubric_as_people_type_it(written, tmp_path):
    typed = (
        "Title: Three-card poker\r\nAssignment: Three-Card\r\nSchema: 1\r\nCriteria:\r\n"
        "  - {ID: flush, Points: '25,0', Check: Flush}\r\n\r\nLate:\r\n"
        "  Deadline: March 4, 2026 11:59 PM\r\n  Time zone: america/new_york\r\n"
        "  Grace-minutes: 15\r\n  Per day: 10 %\r\n  Cap: 30,0%\r\n"
    )
    (tmp_path / "typed.yaml").write_bytes(typed.encode("utf-16"))
    one, other = load_rubric(tmp_path / "typed.yaml"), load_rubric(written())
    assert (one.criteria, one.assignment) == (other.criteria, other.assignment)
    assert (one.late.due(), one.late.rule()) == (other.late.due(), other.late.rule())


@pytest.mark.parametrize(
    "sheet",
    [
        "student,deadline\n007,2026-03-06\n",
        "Extensions for HW3\n\nNAME;New Due Date;Reason\n;;\nNúñez, José;06.03.2026;ill\n".encode(
            "cp1252"
        ),
        "Email\tDays\nJN@x.edu\t2\n".encode("utf-16"),
        "First name,Last name,Extension\nJose,Nunez,48 hours\n",
        "ID,Due date,Extended deadline\n7,2026-03-04,6 Mar 2026\n",
        "ID,Deadline,Time\njn,3/6/26,11:59 PM\nab12,3/16/26,\n",
        "ID,days,deadline\n007,2,2026-03-06\n007,2,\ncd34,,\n",
        "Group,days\nred,+2\n",
        "007,2\n",
    ],
)
def test_an_extension_however_it_is_written(deadlines, sheet):
    found = deadlines(sheet)
    assert (cost(found, "2026-03-07 00:10"), cost(found, "2026-03-07 01:00")) == (None, 2.5)
    assert cost(found, "2026-03-07 00:10", "cd34") == 7.5


def test_an_extension_for_one_member_is_theirs_alone(deadlines):
    assert cost(deadlines("student,days\n007,2\n"), "2026-03-06 12:00", "ab12") == 5


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("student,deadline\n\n007,03/06/2026\n", "line 3: `03/06/2026` could be 6 March or 3 June"),
        ("student,deadline\n007,26-03-06\n", "line 2: `26-03-06` could be 6 March 2026 or 26 "),
        ("student,days\nAda Quill,2\n", "line 2: `Ada Quill` could be any of `ab12`, `cd34`"),
        ("id,name,days\nab12,José Núñez,2\n", "could be any of `007`, `ab12`"),
        ("student,days\n007,2\njn@x.edu,3\n", "line 3: `007` has another time on line 2"),
        ("student,days,deadline\n007,1,2026-03-09\n", "give different deadlines"),
        ("student,days\n007,46087\n", "`46087` is not a number of days"),
        ("student,days\n007,-2\n", "`-2` is not a number of days"),
        ("student,deadline\n007,6\n", "`6` is not a date"),
        ("student,days\n,2\n", "names no student"),
        ("student,submitted\n007,2026-03-05\n", "no time of day"),
        ("student,reason\n007,ill\n", "no column of deadlines"),
    ],
)
def test_an_unclear_extension_is_an_error(deadlines, sheet, message):
    with pytest.raises(UsageError, match=message):
        deadlines(sheet)


def test_an_unknown_student_and_an_odd_deadline_are_warnings(deadlines):
    found = deadlines("student,deadline\nab13,2026-03-09\n007,2025-03-09\ncd34,2026-03-09 00:00\n")
    assert "NOT applied" in found.warnings[0] and "Did you mean `ab12`?" in found.warnings[0]
    assert "line 3: the deadline is before" in found.warnings[1]
    assert "line 4: the deadline is at 00:00" in found.warnings[2]
    assert cost(found, "2026-03-04 12:00") is None


def test_a_forgotten_cell_is_a_warning_and_a_total_is_nobody(deadlines):
    warning, _ = deadlines("student,days\n007,2\nab12,\nTotal,2\n").warnings
    assert "line 3: no deadline is given" in warning


def test_a_late_mark_waits_for_a_person_or_a_time(deadlines):
    marked = handed_in(None, marked_late=True)
    penalty = deadlines().lateness(marked).penalty
    assert (penalty.id, penalty.points, penalty.waiting) == ("late", 0, True)
    timed = deadlines("student,submitted\n007,2026-03-05 09:00\n", [marked])
    assert (timed.lateness(marked).penalty.points, timed.warnings) == (2.5, [])
    assert not deadlines().lateness(handed_in("2026-03-05 00:05", marked_late=True)).late


def test_nobody_is_charged_without_a_time(deadlines):
    [warning] = deadlines().warnings
    assert "nothing says when any work came" in warning
    assert cost(deadlines(), None) is None
    assert cost(deadlines(), "2026-04-01 00:00", missing=True) is None


def test_validate_reads_the_extensions(written):
    done = pokergrade("rubric", "validate", written("student,days\nab12,2\n"))
    assert "ab12 is due on Friday 6 March 2026 at 23:59 EST" in done.stdout
    done = pokergrade("rubric", "validate", written("student,days\nab12,soon\n"))
    assert done.returncode == 2 and "line 2: `soon`" in done.stderr


def test_a_penalty_does_not_outlive_an_extension(written, tmp_path):
    work = copy_of("three_card", tmp_path / "class/ab12")
    (tmp_path / "roster.csv").write_text("Login,Submitted\nAB12,2026-03-06 10:00\ncd34,\n")

    def result(rubric):
        more = ["--out", tmp_path / "out", "--roster", tmp_path / "roster.csv"]
        assert pokergrade("grade", work.parent, "--rubric", rubric, *more).returncode == 0
        return json.loads((tmp_path / "out/students/ab12/result.json").read_bytes())

    assert result(written())["score"] == 20
    assert result(written("student,days\nab12,2\n"))["score"] == 25
    assert json.loads((tmp_path / "out/students/cd34/result.json").read_bytes())["missing"]
    assert check(work, rubric=written()).score == 25
