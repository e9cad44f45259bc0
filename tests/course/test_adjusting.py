"""A person's marks and fixes, through the real commands."""

import shutil

import pytest

from course.classroom import FLUSH, VIVA, Classroom, in_process, save_marks
from grader import copy_of
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.changes import Change
from pokergrade.course.class_list import Receipt
from pokergrade.course.gradebook import open_gradebook
from pokergrade.course.late import load_deadlines
from pokergrade.course.staleness import outdated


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
    save_marks(room.out, "ben", [Change("flush", "1")])
    assert (room.scores()["ben"], room.result("ben")["provisional"]) == ("8.5", False)
    assert "Clear &lt;b&gt;answers" in room.report("ben") and not attention(room, "ben")

    room.hand_in("ben")
    room.grade()
    [flush] = [each for each in room.result("ben")["criteria"] if each["id"] == "flush"]
    assert (flush["score"], flush["automatic_score"], room.scores()["ben"]) == (1, 2, "8.5")
    assert "`flush` was made before the submission changed" in attention(room, "ben")
    assert "submission changed" not in room.report("ben") + str(room.result("ben"))

    save_marks(room.out, "ben", [Change("flush"), Change("viva", "4.5")])
    assert (room.scores()["ben"], attention(room, "ben")) == ("9.5", "")
    history = room.adjust("ben").stdout.partition("History:")[2]
    assert [line.split("  ")[2][:9] for line in history.splitlines()[1:]] == [
        *("viva: 4.5", "flush: 1", "flush: au", "viva: 4.5")
    ]


def test_a_mark_keeps_its_points_and_is_flagged_when_the_rubric_changes(room):
    save_marks(room.out, "ben", [Change("flush", "2"), Change("viva", "5")])
    room.ask(flush=1)
    room.grade()
    assert room.scores()["ben"] == "4"
    assert "made out of 2" in attention(room, "ben") and "no longer" in attention(room, "ben")
    room.ask(more=[VIVA])
    with open_gradebook(room.out) as book:
        assert "has changed since" in outdated(book)
    assert (room.grade(), room.scores()["ben"], attention(room, "ben")) == (0, "10", "")


def test_a_penalty_for_lateness_can_be_given_and_withdrawn(room):
    assert save_marks(room.out, "ada", [Change("late", "1.5")]).score == 3.5
    assert save_marks(room.out, "ada", [Change("late", "9")]).score == 0
    assert save_marks(room.out, "ada", [Change("late")]).penalties == ()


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
        save_marks(room.out, student, [Change("viva", "1"), change])
    with open_gradebook(room.out) as book:
        assert book.history("ada") == []


def test_the_command_names_its_mistakes(room):
    for arguments, said in ((["flush", "-1"], "from 0 to 2"), (["flush"], "Give the points")):
        done = room.adjust("ada", *arguments)
        assert (done.returncode, said in done.stderr) == (2, True)
    assert "holds no gradebook" in in_process("adjust", room.source, "ada").stderr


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


def test_a_mark_made_again_keeps_its_comment_until_it_is_withdrawn(room):
    save_marks(room.out, "ada", [Change("flush", "1", "Keep this.")])
    assert save_marks(room.out, "ada", [Change("flush", "2")]).criteria[0].comment == "Keep this."
    assert save_marks(room.out, "ada", [Change("flush")]).criteria[0].comment == ""


def test_a_late_penalty_by_hand_is_flagged_when_an_extension_follows(tmp_path):
    policy = {"deadline": "2026-03-04 12:00 UTC", "per_day": 1, "extensions": "more.csv"}
    (tmp_path / "more.csv").write_text("student,days,submitted\nada,,2026-03-06 11:00\n")
    room = Classroom(tmp_path, late=policy, quick=True)
    room.grade()
    assert room.scores()["ada"] == "3"
    assert save_marks(room.out, "ada", [Change("late", "1")]).attention == ()
    (tmp_path / "more.csv").write_text("student,days,submitted\nada,2,2026-03-06 11:00\n")
    assert room.grade() == 0 and "before the deadline" in attention(room, "ada")


def test_regrading_one_student_follows_a_new_roster_and_download(tmp_path):
    room, roster = Classroom(tmp_path, quick=True), tmp_path / "roster.csv"
    roster.write_text("Username,Name\nada,Ada Q\nben,Ben R\ncy,Cy S\ndee,Dee T\n")
    room.grade("--roster", roster)
    save_marks(room.out, "cy", [Change("late", "1")])
    roster.write_text("Username,Name\nnew,New P\nada,Ada Q\nben,Ben R\ncy,Cy S\ndee,Dee T\n")
    room.hand_in("Cy S")
    copy_of("three_card", room.out / "fixes" / "dee")
    room.grade("--roster", roster, "--student", "dee")
    with open_gradebook(room.out) as book:
        found = {each.student: (each.receipt.row, each.receipt.missing) for each in book.records()}
    assert found == {
        "new": (0, True),
        **{name: (row, False) for row, name in enumerate(["ada", "ben", "Cy S", "dee"], start=1)},
    }
    assert room.scores()["Cy S"] == "4" and "submission changed" in attention(room, "Cy S")


def test_an_extension_under_another_kind_of_id_is_not_guessed(tmp_path):
    (tmp_path / "more.csv").write_text("SIS User ID,days\n103,2\n")
    policy = {"deadline": "2026-03-04 12:00 UTC", "per_day": 1, "extensions": "more.csv"}
    rubric = load_rubric(Classroom(tmp_path, late=policy).rubric)
    with pytest.raises(UsageError, match="could be any of `102`, `103`"):
        load_deadlines(
            rubric,
            [Receipt(student="102", aliases=("103",)), Receipt(student="103")],
            tmp_path / "times.csv",
        )
