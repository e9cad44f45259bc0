"""A person's marks and fixes, through the real commands."""

import shutil

import pytest

from course.classroom import FLUSH, VIVA, Classroom
from grader import copy_of, pokergrade
from pokergrade import UsageError
from pokergrade.course.gradebook import open_gradebook
from pokergrade.course.marking import Change, record
from pokergrade.course.policy import outdated


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("graded"), more=[VIVA])
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    shutil.copytree(graded.out, tmp_path / "out")
    return Classroom(tmp_path, more=[VIVA])


def attention(room, student):
    with open_gradebook(room.out) as book:
        return " ".join(next(r for r in book.summaries() if r.student == student).attention)


def test_marks_show_at_once_survive_a_regrade_and_are_flagged_when_the_work_changes(room):
    assert "Viva" in attention(room, "ben") and room.result("ben")["provisional"]
    assert room.adjust("BEN", "viva", "4,5", "--comment", "Clear <b>answers</b>").returncode == 0
    record(room.out, "ben", [Change("flush", "1")])
    assert (room.scores()["ben"], room.result("ben")["provisional"]) == ("8.5", False)
    assert "Clear &lt;b&gt;answers" in room.report("ben") and not attention(room, "ben")

    room.hand_in("ben")
    room.grade()
    [flush] = [each for each in room.result("ben")["criteria"] if each["id"] == "flush"]
    assert (flush["score"], flush["automatic_score"], room.scores()["ben"]) == (1, 2, "8.5")
    assert "`flush` was made before the submission changed" in attention(room, "ben")
    assert "submission changed" not in room.report("ben") + str(room.result("ben"))

    record(room.out, "ben", [Change("flush"), Change("viva", "4.5")])
    assert (room.scores()["ben"], attention(room, "ben")) == ("9.5", "")
    history = room.adjust("ben").stdout.partition("History:")[2]
    assert [line.split("  ")[2][:9] for line in history.splitlines()[1:]] == [
        *("viva: 4.5", "flush: 1", "flush: au", "viva: 4.5")
    ]


def test_a_mark_keeps_its_points_and_is_flagged_when_the_rubric_changes(room):
    record(room.out, "ben", [Change("flush", "2"), Change("viva", "5")])
    room.ask(flush=1)
    room.grade()
    assert room.scores()["ben"] == "4"
    assert "made out of 2" in attention(room, "ben") and "no longer" in attention(room, "ben")
    room.ask(more=[VIVA])
    with open_gradebook(room.out) as book:
        assert "has changed since" in outdated(book)
    assert (room.grade(), room.scores()["ben"], attention(room, "ben")) == (0, "10", "")


def test_a_penalty_for_lateness_can_be_given_and_withdrawn(room):
    assert record(room.out, "ada", [Change("late", "1.5")]).score == 3.5
    assert record(room.out, "ada", [Change("late", "9")]).score == 0
    assert record(room.out, "ada", [Change("late")]).penalties == ()


@pytest.mark.parametrize(
    ("student", "change", "said"),
    [
        ("adda", Change("flush", "1"), "Did you mean `ada`"),
        ("ada", Change("flsh", "1"), "Did you mean `flush`"),
        ("ada", Change("flsh"), "Did you mean `flush`"),
        *(("ada", Change("flush", bad), "from 0 to 2") for bad in ("3", "-1", "nan", "1.005", "")),
    ],
)
def test_a_mistake_stores_nothing(room, student, change, said):
    with pytest.raises(UsageError, match=said):
        record(room.out, student, [Change("viva", "1"), change])
    with open_gradebook(room.out) as book:
        assert book.history("ada") == []


def test_the_command_names_its_mistakes(room):
    for arguments, said in ((["flush", "-1"], "from 0 to 2"), (["flush"], "Give the points")):
        done = room.adjust("ada", *arguments)
        assert (done.returncode, said in done.stderr) == (2, True)
    assert "holds no gradebook" in pokergrade("adjust", room.source, "ada").stderr


def test_a_fix_is_laid_over_shown_and_flagged_when_the_work_changes(tmp_path):
    room, typo = Classroom(tmp_path), ("project2.py", FLUSH, 'retrun "Flush"')
    room.hand_in("cy/src", typo)
    copy_of("three_card", room.out / "fixes" / "CY")
    (room.out / "fixes" / "nobody").mkdir()
    room.grade()
    assert room.scores()["cy"] == "5" and "fixes/nobody` was not used" in room.done.stderr
    assert '\n-        retrun "Flush"\n+        return "Flush"' in room.result("cy")["fix"]
    assert "retrun" in room.report("cy") and not attention(room, "cy")

    room.hand_in("cy/src", ("project2.py", FLUSH, "return 1 +"))
    room.grade("--student", "cy")
    assert "changed since its fix" in attention(room, "cy")
    shutil.rmtree(room.out / "fixes")
    room.grade("--student", "cy")
    assert (room.scores()["cy"], room.result("cy")["fix"]) == ("0", "")
