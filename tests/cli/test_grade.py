"""`grade`, through the real command."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from unittest import mock

import psutil
import pytest

from course.classroom import Classroom, in_process
from grader import COMMAND, THREE, copy_of, pokergrade, rubric_file
from pokergrade.course.run import Planner
from pokergrade.errors import MissingCompiler
from samples import ROOT, correct

FLUSH = 'return "Flush"'


def grades(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def contents(out):
    paths = [path for path in out.rglob("*") if path.suffix in (".html", ".json", ".csv")]
    return {path.relative_to(out).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.fixture
def unruly_class(tmp_path):
    """One folder, file or zip for each student, most of them trouble."""
    folder = tmp_path / "class"
    copy_of("three_card", folder / "007")
    copy_of("three_card", folder / "loops", ("project2.py", FLUSH, "while True: print(1)"))
    copy_of("three_card", folder / "grows", ("project2.py", FLUSH, "[0] * 10**10"))
    copy_of("three_card", folder / "=cmd", ("project2.py", FLUSH, "return object()"))
    shutil.make_archive(folder / "zipped", "zip", folder / "007")
    shutil.copy(folder / "007" / "project2.py", folder / "lone.py")
    (folder / "corrupt.zip").write_bytes(b"PK\x03\x04 and no more")
    (folder / "linked").mkdir()
    (folder / "linked" / "project2.py").symlink_to(folder / "007" / "project2.py")
    return folder


def test_a_class_finishes_whatever_it_holds(unruly_class, tmp_path):
    rubric = rubric_file(tmp_path, "three_card", THREE, limits={"call_seconds": 0.5})
    out = tmp_path / "out"
    (scratch := tmp_path / "tmp").mkdir()
    done = pokergrade(
        "grade", unruly_class, "--rubric", rubric, "--out", out, env={"TMPDIR": str(scratch)}
    )
    scores = {student: row["score"] for student, row in grades(out).items()}
    assert done.returncode == 0
    assert str(out / "index.html") in done.stdout
    assert scores == {
        **dict.fromkeys(["007", "zipped", "lone"], "18"),
        **dict.fromkeys(["loops", "grows", "'=cmd"], "16"),
        **dict.fromkeys(["corrupt", "linked"], "0"),
    }
    assert json.loads((out / "students/loops/result.json").read_text("utf-8"))["score"] == 16
    assert list(scratch.iterdir()) == []


def same_on_a_busy_machine(source, rubric, tmp_path):
    pokergrade("grade", source, "--rubric", rubric, "--out", tmp_path / "quiet", "--jobs", 1)
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3)]
    try:
        pokergrade("grade", source, "--rubric", rubric, "--out", tmp_path / "busy", "--jobs", 8)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    quiet = contents(tmp_path / "quiet")
    assert len(quiet) > 10
    assert quiet == contents(tmp_path / "busy")


@pytest.mark.slow
def test_two_runs_agree_byte_for_byte_under_load(unruly_class, tmp_path):
    rubric = rubric_file(tmp_path, "three_card", THREE, limits={"call_seconds": 0.5})
    same_on_a_busy_machine(unruly_class, rubric, tmp_path)


@pytest.mark.slow
def test_five_cpp_submissions_at_once_get_the_grades_of_one_at_a_time(tmp_path):
    sample = ROOT / "fixtures" / "class" / "five_card"
    folders = [each.parent for each in sample.glob("*/PokerHand.cpp")] + correct("five_card", "cpp")
    for folder in folders[:5]:
        shutil.copytree(folder, tmp_path / "class" / folder.name)
    same_on_a_busy_machine(tmp_path / "class", "five-card", tmp_path)


def test_a_hidden_criterion_shows_a_student_only_its_title_and_score(tmp_path):
    leak = "    if card1 == 44 and card2 == 3 and card3 == 21:\n"
    leak += "        print('MARK' + 'ER'); open('log', 'w'); return 'Flush'\n    # Sorting"
    folder = copy_of(
        "three_card", tmp_path / "class" / "ab12", ("project2.py", "    # Sorting", leak)
    )
    secret = {"id": "secret", "check": "flush", "points": 4, "hidden": True, "hint": "MARKER"}
    secret["options"] = {"hands": [{"cards": "6S 4C 9D", "name": "MARKER"}]}
    rubric, out = rubric_file(tmp_path, "three_card", THREE, [secret]), tmp_path / "out"
    in_process("grade", folder.parent, "--rubric", rubric, "--out", out)
    own = in_process("check", folder, "--rubric", rubric, "--html", out / "own.html")
    files = contents(out)
    assert [name for name, text in files.items() if "MARKER" in text] == ["instructor/ab12.html"]
    assert (grades(out)["ab12"]["flush"], grades(out)["ab12"]["secret"]) == ("2", "3.6")
    assert (own.returncode, "4 more points are graded later" in own.stdout) == (0, True)


@pytest.mark.parametrize(
    ("command", "number"),
    [("grade", signal.SIGINT), ("grade", signal.SIGTERM), ("check", signal.SIGINT)],
)
def test_an_interrupted_run_leaves_no_process_and_no_file(command, number, tmp_path):
    for name in "abc":
        stuck = ("project2.py", FLUSH, "open('stuck', 'w')\n        while True: pass")
        folder = copy_of("three_card", tmp_path / "class" / name, stuck)
    rubric = rubric_file(tmp_path, "three_card", THREE, limits={"call_seconds": 600})
    (scratch := tmp_path / "tmp").mkdir()
    what = [folder] if command == "check" else [folder.parent, "--out", tmp_path / "out"]
    run = subprocess.Popen(
        [*COMMAND, command, *what, "--rubric", rubric],
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not any("stuck" in files for _, _, files in os.walk(scratch)):
        assert run.poll() is None
        time.sleep(0.05)
    family = psutil.Process(run.pid).children(recursive=True)
    (os.killpg if number == signal.SIGINT else os.kill)(run.pid, number)
    assert b"Traceback" not in run.communicate()[1]
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert run.returncode == 128 + number
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert list(scratch.iterdir()) == []


def test_one_students_folder_is_not_taken_for_a_class(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    done = in_process("grade", folder, "--rubric", "five-card", "--out", tmp_path / "out")
    assert (done.returncode, "pokergrade check" in done.stderr) == (2, True)


def test_earlier_results_are_not_taken_for_a_student(tmp_path, tmp_path_factory):
    copy_of("three_card", tmp_path / "ab12")
    rubric = rubric_file(tmp_path_factory.mktemp("rubric"), "three_card", ["names"])
    for out in ("first", "second"):
        in_process("grade", tmp_path, "--rubric", rubric, "--out", tmp_path / out)
    assert list(grades(tmp_path / "second")) == ["ab12"]


@pytest.mark.parametrize("step", ["running", "reading", "dying"])
def test_a_fault_of_the_grader_exits_with_3_until_that_student_is_graded(step, tmp_path):
    def fail(*arguments):
        if step == "dying":
            os._exit(1)
        raise ValueError("a bug")

    def unreadable(planner, entry, plan=Planner.task, **how):
        return plan(planner, replace(entry, read=fail), **how)

    room = Classroom(tmp_path, quick=True)
    broken = mock.patch("pokergrade.course.job.assess", fail)
    with mock.patch.object(Planner, "task", unreadable) if step == "reading" else broken:
        done = in_process(*room.command)
    assert (done.returncode, "The grader failed (" in done.stderr) == (3, True)
    assert in_process(*room.command, "--student", "ada").returncode == 3
    assert (room.grade("--student", "ben"), room.scores()) == (1, {"ada": "5", "ben": "5"})


def test_the_exit_status_does_not_depend_on_the_words_of_a_problem(tmp_path):
    room = Classroom(tmp_path, quick=True)
    with mock.patch(
        "pokergrade.course.job.assess", side_effect=MissingCompiler("The grader failed")
    ):
        assert in_process(*room.command).returncode == 2
