"""Two markers, the totals that change after an upload, and copied work, by the real commands."""

import csv
import importlib
import shutil
import threading

import pytest

from course.classroom import NO_FLUSH, VIVA, Classroom, in_process
from grader import append, copy_of
from pokergrade.course.changes import Change, deduction_for
from pokergrade.course.gradebook import open_gradebook
from pokergrade.course.history import DEDUCTION
from pokergrade.course.marking import save_marks
from pokergrade.errors import UsageError
from pokergrade.report.similar import MEASURED
from pokergrade.review.routes import review_app
from samples import ROOT, correct, starter


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, more=[VIVA])
    room.grade()
    return room


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def attention(room):
    with open_gradebook(room.out) as book:
        return {each.student: " ".join(each.attention) for each in book.summaries()}


def test_points_add_up_and_a_total_overrides_them(room):
    room.adjust("ben", "--add", "1.5", "--comment", "A regrade.")
    room.adjust("ben", "--add", "-0.5", "--note", "Asked twice.")
    assert room.scores()["ben"] == "4" and "A regrade." in room.report("ben")
    room.adjust("ben", "--total", "9")
    assert (room.scores()["ben"], room.result("ben")["provisional"]) == ("9", False)
    assert sum(each["points"] for each in room.result("ben")["penalties"]) == 3 - 9
    room.adjust("ben", "--total", "auto")
    room.adjust("ben", "--add", "auto")
    assert room.scores()["ben"] == "3" and "Asked twice." in room.adjust("ben").stdout
    assert not any(b"Asked twice" in each for each in room.published().values())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["ben", "--add", "1_0"], "cannot be added"),
        (["ben", "--total", "11"], "from 0 to 10"),
        (["ben", "--total", "1", "--add", "1"], "one change at a time"),
        (["ben", "viva", "1e0"], "cannot be the points"),
        (["--from", "nowhere"], "holds no gradebook"),
        ([], "Name a student"),
    ],
)
def test_a_bad_adjustment_is_refused(room, arguments, said):
    done = room.adjust(*arguments)
    assert (done.returncode, said in done.stderr, room.scores()["ben"]) == (2, True, "3")


def test_two_copies_are_merged_and_a_clash_goes_to_a_person(room, tmp_path):
    room.adjust("ada", "flush", "0")
    other = shutil.copytree(room.out, tmp_path / "other")
    room.adjust("ben", "viva", "2", "--as", "tess")
    room.adjust("ben", "straight", "1")
    for change in (("ben", "viva", "4"), ("ben", "straight", "1"), ("ada", "flush", "auto")):
        in_process("adjust", other, *change, "--as", "omar")
    assert "Both copies changed one mark of ben" in room.adjust("--from", other).stdout
    assert room.scores() == {"ada": "5", "ben": "3"}
    assert "tess stands (viva: 2), and not that of omar (viva: 4)" in attention(room)["ben"]
    assert "straight" not in attention(room)["ben"] and "omar" in room.adjust("ada").stdout
    room.adjust("ben", "--comment", "Looked at.")
    assert "0 changes" in room.adjust("--from", other).stdout and attention(room)["ben"]
    room.adjust("ben", "viva", "3")
    assert attention(room)["ben"] == ""
    in_process("adjust", other, "--from", room.out)
    assert rows(other / "grades.csv") == rows(room.out / "grades.csv")


def test_merging_both_ways_loses_nothing_in_either_copy(room, tmp_path):
    other = shutil.copytree(room.out, tmp_path / "other")
    for change in (
        ("ben", "viva", "2"),
        ("ada", "--comment", ""),
        ("ada", "viva", "1"),
        ("ada", "viva", "auto"),
    ):
        room.adjust(*change)
    for change in (("ben", "viva", "5"), ("ada", "--comment", "Neat."), ("ada", "viva", "4")):
        in_process("adjust", other, *change)
    room.adjust("--from", other)
    assert "one mark of ben." in in_process("adjust", other, "--from", room.out).stdout
    assert (room.scores(), attention(room)["ada"]) == ({"ada": "9", "ben": "5"}, "")
    assert [each[1] for each in rows(other / "grades.csv")] == ["9", "8"]
    assert all(
        "Neat." in (each / "students/ada/result.json").read_text() for each in (room.out, other)
    )


def test_a_deduction_edited_in_one_copy_reaches_those_given_it_in_the_other(room, tmp_path):
    def store(out, student, taken=None):
        versions = [deduction_for("abc123abc123", "Too long.", taken, 10, "")] if taken else []
        with open_gradebook(out, write=True) as book:
            save_marks(book, {student: [Change(DEDUCTION + "abc123abc123", "0")]}, "", versions)

    store(room.out, "ada", "1")
    other = shutil.copytree(room.out, tmp_path / "other")
    store(other, "ada", "2")
    store(room.out, "ben")
    room.adjust("--from", other)
    assert room.scores() == {"ada": "3", "ben": "1"}


def test_another_assignments_marks_are_not_merged(room, tmp_path):
    other = Classroom(tmp_path / "hw4", quick=True)
    for student in ("ada", "ben"):
        append(other.source / student / "project2.py", "NEXT = 4")
    other.grade()
    assert "another assignment's" in room.adjust("--from", other.out).stderr


def test_a_marker_sees_one_section(room, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(
        "Username;Section\nada;Lab A and Lab B\nben;lab b\n"
    )
    room.grade("--roster", roster)

    def listed(section):
        page = review_app(room.out, threading.Lock(), section, "").test_client().get("/").text
        return [each for each in ("ada", "ben") if f"<b>{each}</b>" in page]

    assert (listed("lab a"), listed("LAB B")) == (["ada"], ["ada", "ben"])
    with pytest.raises(UsageError, match="The roster has `Lab A`"):
        listed("C")


def test_changed_totals_are_told_listed_and_exported_alone(tmp_path):
    room, sheet = Classroom(tmp_path), tmp_path / "out/export/canvas.csv"

    def export(*more):
        return in_process("export", room.out, "--to", "canvas", *more).stdout

    room.grade()
    assert rows(room.out / "changes.csv") == [] and "changed since" not in room.done.stdout
    room.ask(flush=4)
    room.grade()
    assert "ada: 5 to 7. Flush went from 2 to 4 (now out of 4)." in room.done.stdout
    export()
    assert rows(room.out / "changes.csv") == [] and "No total has changed" in export("--changed")
    room.adjust("ben", "--add", "1")
    room.grade()
    room.grade()
    assert rows(room.out / "changes.csv") == [
        ["ben", "3", "4", "Points added by hand went from 0 to 1"]
    ]
    export("--changed")
    assert [(each[0], each[-1]) for each in rows(sheet)] == [("ben", "4")]
    assert rows(room.out / "changes.csv") == []


def test_a_total_out_of_other_points_and_a_new_zero_are_changes(tmp_path):
    room = Classroom(tmp_path)
    (roster := tmp_path / "roster.csv").write_text("Username\nada\nben\ncy\n")
    room.grade("--roster", roster)
    in_process("export", room.out, "--to", "canvas")
    room.ask(flush=4)
    room.grade()
    assert rows(room.out / "changes.csv")[1] == ["ben", "3", "3", "The total is now out of 7"]
    for said in ("3 grades", "No total has changed"):
        assert (
            said
            in in_process(
                "export", room.out, "--to", "canvas", "--changed", "--zero-missing"
            ).stdout
        )


def test_whoever_an_export_left_out_is_among_the_changed(room):
    room.adjust("ada", "viva", "5")
    in_process("export", room.out, "--to", "canvas", "--skip-waiting")
    assert rows(room.out / "changes.csv") == [["ben", "", "3", "Not exported yet"]]


def test_the_same_work_is_queued_but_not_a_team_or_a_starter(tmp_path):
    room = Classroom(tmp_path, quick=True)
    text = (room.source / "ben/project2.py").read_text()
    for name in ("cy", "di", "ed", "flo", "gus"):
        (room.source / name).mkdir()
    (room.source / "cy/mine.py").write_text("# By Cy\n" + text.replace(" == ", "=="))
    for name in ("di", "ed"):
        shutil.copytree(starter("three_card"), room.source / name, dirs_exist_ok=True)
    for name in ("flo", "gus"):
        copy_of("three_card", room.source / name, NO_FLUSH)
    (roster := tmp_path / "roster.csv").write_text(
        "id,team\nada,\nben,\ncy,\ndi,\ned,\nflo,1\ngus,1\n"
    )
    room.grade("--roster", roster)
    assert [name for name, why in attention(room).items() if "same work" in why] == ["ben", "cy"]
    assert (
        "`cy`" in attention(room)["ben"]
        and b"same work" not in room.published()["students/ben/report.html"]
    )
    room.adjust("ben", "--comment", "")
    assert attention(room)["ben"] == ""


def test_similar_finds_a_renamed_copy_and_changes_nothing(tmp_path):
    room = Classroom(tmp_path, quick=True)
    shutil.rmtree(room.source / "ben")
    text = (room.source / "ada/project2.py").read_text()
    (room.source / "<b>cy.py").write_text(text.replace("card1", "first").replace("low", "small"))
    shutil.copytree(correct("three_card")[4], room.source / "di")
    shutil.copytree(starter("three_card"), room.source / "ed")
    room.grade()
    before = room.published()
    assert "Compared 3 submissions" in in_process("similar", room.out).stdout
    first, *rest = rows(room.out / "similar.csv")
    assert "ada" in first and float(first[2]) > 0.95 > 0.5 > max(float(it[2]) for it in rest)
    after = room.published()
    assert b"False alarms" in after.pop("similar.html") and after.pop("similar.csv")
    assert after == before


def test_the_stated_rate_of_false_alarms_is_the_measured_one(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    assert importlib.import_module("false_alarms").false_alarms() == MEASURED
