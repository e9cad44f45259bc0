"""Findings are reused exactly when nothing that decides them has changed."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from course.classroom import FLUSH, NO_FLUSH, Classroom, in_process
from grader import rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.gradebook import open_gradebook
from pokergrade.grading import Settings
from pokergrade.grading.keys import asked_digest, assessment_key, harness_digest
from pokergrade.intake import Source, Submission
from samples import ROOT


def test_new_weights_run_nothing_and_a_late_submission_runs_one(tmp_path):
    room = Classroom(tmp_path)
    assert (room.grade(), room.scores()) == (2, {"ada": "5", "ben": "3"})
    room.ask(flush=4, title="Another title")
    assert (room.grade(), room.scores()) == (0, {"ada": "7", "ben": "3"})
    room.hand_in("cy")
    shutil.rmtree(room.source / "ada")
    assert (room.grade(), room.scores()) == (1, {"ben": "3", "cy": "7"})
    assert "left out: ada" in room.done.stderr
    reused = room.published()
    shutil.rmtree(room.out)
    assert (room.grade(), room.published()) == (2, reused)


def key(folder, *, work=None, settings=None, criterion=None, files=None, **keys):
    folder.mkdir()
    (folder / "starter").mkdir()
    texts = {
        "hands.yaml": "assignment: three-card\nhands: [AS 2H 9D]",
        "binding.py": "",
        "test_it.py": "def test_it(): pass",
        "starter/project2.py": "pass",
    }
    for name, text in (texts | (files or {})).items():
        (folder / name).write_text(text)
    own = {"id": "own", "check": "pytest", "points": 1, "options": {"file": "test_it.py"}}
    named = {"hand_files": ["hands.yaml"], "binding": "binding.py", "starter": "starter"}
    more = [own | (criterion or {})]
    rubric = load_rubric(rubric_file(folder, "three_card", more=more, **named, **keys))
    submission = Submission("ada", (Source("project2.py", "x = 1", "python"),))
    asked = asked_digest(rubric, Settings(**(settings or {})))
    return assessment_key(replace(submission, **(work or {})), rubric, asked)


@pytest.mark.parametrize(
    "change",
    [
        {"work": {"student": "ben"}},
        {"criterion": {"points": 9, "title": "New", "hint": "New", "group": "new"}},
        {"title": "New", "feedback": "scores", "penalties": []},
        {"late": {"deadline": "2026-03-04 12:00", "time_zone": "UTC", "per_day": 1}},
    ],
    ids=str,
)
def test_what_only_scores_is_no_part_of_the_key(change, tmp_path):
    assert key(tmp_path / "one") == key(tmp_path / "other", **change)


@pytest.mark.parametrize(
    "change",
    [
        {"work": {"sources": (Source("project2.py", "x = 2", "python"),)}},
        {"work": {"sources": (Source("Project2.py", "x = 1", "python"),)}},
        {"work": {"data": {"cards.txt": b""}}},
        {"settings": {"seed": 1}},
        {"settings": {"exhaustive": True}},
        {"settings": {"sandboxed": False}},
        {"criterion": {"hidden": True}},
        {"limits": {"call_seconds": 1}},
        {"packages": ["numpy"]},
        {"hands": ["AS 2S 4S"]},
        {"files": {"hands.yaml": "assignment: three-card\nhands: [AS 2H 8D]"}},
        {"files": {"binding.py": "import student"}},
        {"files": {"test_it.py": "def test_it(): assert 0"}},
        {"files": {"starter/project2.py": "x = 0"}},
    ],
    ids=str,
)
def test_what_decides_the_findings_is(change, tmp_path):
    assert key(tmp_path / "one") != key(tmp_path / "other", **change)


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs two compilers")
def test_the_compiler_matters_to_cpp_alone(tmp_path):
    cpp = {"sources": (Source("project2.cpp", "int main() {}", "cpp"),)}
    assert key(tmp_path / "a", compiler="g++") == key(tmp_path / "b", compiler="clang++")
    assert key(tmp_path / "c", work=cpp) != key(tmp_path / "d", work=cpp, compiler="clang++")


def test_every_kind_of_file_in_the_harness_counts(tmp_path, monkeypatch):
    monkeypatch.setattr("importlib.resources.files", lambda package: tmp_path)
    digests = []
    for name in ("check.py", "messages.yaml", "check.pyc", ".check.py.swp"):
        (tmp_path / name).write_text("changed")
        digests.append(harness_digest.__wrapped__())
    assert digests[0] != digests[1] == digests[2] == digests[3]


def test_a_grader_error_is_never_reused(tmp_path):
    room = Classroom(tmp_path, compiler="no-such-compiler", quick=True)
    shutil.copytree(ROOT / "reference" / "three_card" / "cpp", room.source / "cy")
    assert in_process(*room.command).returncode == 2
    assert "Code was run for 1." in in_process(*room.command).stdout
    assert room.scores()["cy"] == ""


@pytest.mark.slow
def test_a_wall_clock_timeout_is_never_reused_and_a_loop_is(tmp_path):
    room = Classroom(tmp_path, limits={"call_seconds": 0.5})
    waits = "import _thread; lock = _thread.allocate_lock(); lock.acquire(); lock.acquire()"
    room.hand_in("waits", ("project2.py", FLUSH, waits))
    room.hand_in("loops", ("project2.py", FLUSH, "while True: pass"))
    assert (room.grade(), room.grade()) == (4, 1)


def test_one_student_is_regraded_alone_unless_the_questions_changed(tmp_path):
    room = Classroom(tmp_path)
    room.grade()
    room.hand_in("ben")
    room.hand_in("ada", NO_FLUSH)
    assert (room.grade("--student", "BEN"), room.scores()) == (1, {"ada": "5", "ben": "5"})
    done = in_process(*room.command, "--student", "ben", "--seed", 1)
    assert (done.returncode, "Leave out `--student`" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ("PRAGMA user_version = 3", "format 3"),
        ("PRAGMA application_id = 1", "another"),
        ("", "dam"),
    ],
)
def test_a_gradebook_that_cannot_be_read_is_left_as_it_is(damage, said, tmp_path):
    room, path = Classroom(tmp_path), tmp_path / "out" / "gradebook.sqlite"
    with open_gradebook(room.out, new=True), closing(sqlite3.connect(path)) as database:
        database.execute(damage)
    if not damage:
        path.write_bytes(b"These are not the bytes of a database. " * 100)
    before, done = path.read_bytes(), in_process(*room.command)
    assert (done.returncode, said in done.stderr, path.read_bytes()) == (2, True, before)
