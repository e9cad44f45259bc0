"""A killed run, a second run and a full disk cost nothing that was stored."""

import os
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from course.classroom import NO_FLUSH, VIVA, Classroom, in_process, save_marks
from grader import COMMAND, pokergrade
from pokergrade.course.changes import Change
from pokergrade.course.gradebook import open_gradebook


def start(room, *more):
    (scratch := room.folder / "tmp").mkdir(exist_ok=True)
    return subprocess.Popen(
        [*COMMAND, *map(str, (*room.command, *more))],
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )


def sound(out):
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def stored(room):
    with closing(sqlite3.connect(room.out / "gradebook.sqlite", timeout=60)) as database:
        return database.execute("SELECT count(*) FROM assessments").fetchone()[0]


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_grades(tmp_path):
    kills = 15
    room, chance = Classroom(tmp_path, more=[VIVA]), random.Random(kills)
    for number in range(4):
        room.hand_in(f"s{number}", *[NO_FLUSH] * (number % 2))
    began = time.monotonic()
    with start(room) as run:
        assert run.wait() == 0
    whole = time.monotonic() - began
    killed = seed = 0
    while killed < kills:
        # A new seed gives the run work to do. Otherwise it takes up the last one.
        seed += chance.random() < 0.7
        save_marks(room.out, f"s{killed % 4}", [Change("viva", str(killed % 6), f"Round {killed}")])
        with start(room, "--seed", seed) as run:
            try:
                assert run.wait(chance.uniform(0.15, 1) * whole) == 0
                whole *= 0.9
            except subprocess.TimeoutExpired:
                run.kill()
                killed += 1
        assert sound(room.out)
    room.grade("--seed", seed)
    resumed = room.published()
    with closing(sqlite3.connect(room.out / "gradebook.sqlite")) as database, database:
        database.execute("DELETE FROM assessments")
    assert (room.grade("--seed", seed), room.published()) == (6, resumed)
    with open_gradebook(room.out) as book:
        comments = {each.comment for n in range(4) for each in book.history(f"s{n}")}
    assert comments == {f"Round {number}" for number in range(kills)}


def test_what_a_killed_run_found_is_not_run_again_nor_exported(tmp_path):
    room = Classroom(tmp_path)
    room.grade()
    for number in range(5):
        room.hand_in(f"s{number}")
    with start(room, "--jobs", 1) as run:
        while stored(room) < 4:
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    done = in_process("export", room.out, "--to", "folders")
    assert (done.returncode, "has not finished" in done.stderr) == (2, True)
    kept = stored(room)
    assert (room.grade(), len(room.scores())) == (7 - kept, 7)


def test_runs_at_once_take_turns_or_say_why_not(tmp_path):
    room = Classroom(tmp_path, quick=True)
    for run in [start(room), start(room)]:
        said = run.communicate()[1]
        assert run.returncode == 0 or b"Another pokergrade is writing" in said
    assert sound(room.out) and room.scores() == {"ada": "5", "ben": "5"}


def test_a_run_that_cannot_get_its_turn_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("pokergrade.course.gradebook._LOCK_WAIT_SECONDS", 0.1)
    room = Classroom(tmp_path)
    with open_gradebook(room.out, write=True, new=True):
        done = in_process(*room.command)
    assert (done.returncode, "Another pokergrade is writing" in done.stderr) == (2, True)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "out").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("free", [0, 60])
def test_a_full_disk_is_named_and_loses_nothing(free, small_disk, tmp_path):
    room = Classroom(tmp_path, more=[VIVA], quick=True)
    room.grade()
    save_marks(room.out, "ada", [Change("viva", "4")])
    before = room.scores()
    for number in range(4):
        room.hand_in(f"s{number}")
    (filler := small_disk / "filler").write_bytes(
        bytes(shutil.disk_usage(small_disk).free - free * 1024)
    )
    done = in_process(*room.command)
    assert (done.returncode, "some space" in done.stderr) == (2, True)
    assert str(small_disk) in done.stderr and room.scores() == before
    filler.unlink()
    room.grade()
    assert sound(room.out) and (room.scores()["ada"], len(room.scores())) == ("9", 6)


def test_a_full_scratch_disk_becomes_no_grade(small_disk, tmp_path):
    room = Classroom(tmp_path / "room", quick=True)
    done = pokergrade(*room.command, env={"TMPDIR": str(small_disk)})
    assert (done.returncode, "TMPDIR" in done.stderr, stored(room)) == (2, True, 0)
