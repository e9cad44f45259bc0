"""What version 0.1.0 wrote or read still works. Its fixtures are never made again."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from course.classroom import in_process
from grader import append, copy_of
from samples import ROOT

RELEASED = ROOT / "fixtures" / "released"


def gradebook(folder, policy_files=None, name="1.sql"):
    with closing(sqlite3.connect(folder / "gradebook.sqlite")) as database, database:
        database.executescript((ROOT / "fixtures" / "gradebooks" / name).read_text("utf-8"))
        update = "UPDATE course SET record = json_set(record, '$.policy_files', json(?))"
        database.execute(update, [json.dumps(policy_files or {})])


def test_a_gradebook_opens_whole(tmp_path):
    gradebook(tmp_path)
    assert 'straight: 2.5, "Only the ace."' in in_process("adjust", tmp_path, "ada").stdout
    assert "Ada Quill (ada): 24 / 25" in in_process("adjust", tmp_path, "ada", "late", 0.5).stdout
    assert "Only the ace." in (tmp_path / "students" / "ada" / "report.html").read_text("utf-8")
    assert in_process("export", tmp_path, "--to", "folders").returncode == 0
    assert [path.name for path in (tmp_path / "export").rglob("*.py")] == ["project2.py"]


def test_a_gradebook_of_format_2_opens_whole(tmp_path):
    gradebook(tmp_path, name="2.sql")
    assert "Seen in the lab." in in_process("adjust", tmp_path, "ben").stdout
    assert "ben: 6.5 / 10" in in_process("adjust", tmp_path, "ben", "--comment", "Good.").stdout
    report = (tmp_path / "students" / "ben" / "report.html").read_text("utf-8")
    assert all(each in report for each in ("Too long.", "Name the 13.", "Fair", "A regrade."))
    assert "ben,5.5,6.5," in (tmp_path / "changes.csv").read_text("utf-8")


def test_two_copies_of_a_gradebook_are_merged_and_compared(tmp_path):
    for name in ("ours", "theirs"):
        (tmp_path / name).mkdir()
        gradebook(tmp_path / name)
    in_process("adjust", tmp_path / "theirs", "ada", "--add", "-1")
    done = in_process("adjust", tmp_path / "ours", "--from", tmp_path / "theirs")
    assert "1 change " in done.stdout and "ada,23.5," in (tmp_path / "ours/grades.csv").read_text()
    assert in_process("similar", tmp_path / "ours").returncode == 0


def test_a_gradebook_still_notices_that_its_rubric_has_changed(tmp_path):
    (rubric := tmp_path / "hw.yaml").write_bytes(b"title: One\n")
    gradebook(tmp_path, {str(rubric): "b429dfc2744af9729b7bb131dc2abb25"})
    assert in_process("export", tmp_path, "--to", "folders").returncode == 0
    append(rubric, "feedback: scores")
    assert "has changed since" in in_process("export", tmp_path, "--to", "folders").stderr


def test_a_rubric_with_every_key_gives_the_same_marks(tmp_path):
    copy_of("three_card", tmp_path / "class" / "ada")
    rubric, out = RELEASED / "rubric" / "rubric.yaml", tmp_path / "out"
    assert in_process("grade", tmp_path / "class", "--rubric", rubric, "--out", out).returncode == 0
    marks = (out / "grades.csv").read_text("utf-8").splitlines()
    assert marks == (RELEASED / "grades.csv").read_text("utf-8").splitlines()


@pytest.fixture
def kit(tmp_path, monkeypatch):
    """The kit of that rubric, less its wheel, with a solution in it."""
    monkeypatch.chdir(copy_of("three_card", shutil.copytree(RELEASED / "kit", tmp_path / "kit")))
    return tmp_path / "kit"


def test_a_kit_is_checked_and_packed(kit):
    done = in_process("check")
    assert (done.returncode, "Every key: 15 / 17" in done.stdout) == (0, True), done.stdout
    assert "made with another version" in done.stderr
    assert in_process("pack").returncode == 0
    with zipfile.ZipFile(kit / "submission.zip") as archive:
        assert archive.namelist() == ["project2.py"]


def test_a_kit_loads_the_plugin(kit):
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, "-m", "pytest"], env=env, capture_output=True, text=True)
    assert (done.returncode, "11 passed, 1 skipped" in done.stdout) == (0, True), done.stdout


def test_an_untouched_kit_is_replaced_by_a_new_release(tmp_path):
    kit = shutil.copytree(RELEASED / "kit", tmp_path / "kit")
    done = in_process("release", "--rubric", "three-card", "--language", "cpp", "--out", kit)
    assert done.returncode == 0 and not list(kit.rglob("*.py"))
