"""`check`, `rubric` and `doctor`, through the real command."""

import json
import os
import re
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from course.classroom import in_process
from grader import COMMAND, copy_of, pokergrade, rubric_file
from pokergrade import UsageError, check
from pokergrade.sandbox import sandbox_available
from samples import faults, reference

WRAPS = ("project2.py", "low == ACE and middle == QUEEN and", "low == ACE and middle < 12 and")


def test_a_bare_check_finds_the_rubric_and_leaves_nothing(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (scratch := tmp_path / "tmp").mkdir()
    before = sorted(folder.iterdir())
    done = pokergrade("check", cwd=folder, env={"TMPDIR": str(scratch)})
    assert (done.returncode, done.stderr) == (0, "")
    assert "Five-card poker" in done.stdout
    assert (sorted(folder.iterdir()), list(scratch.iterdir())) == (before, [])


def test_every_output_gives_the_same_score(tmp_path):
    folder = copy_of("three_card", tmp_path / "work", WRAPS)
    outputs = ["--json", "out/r.json", "--html", "out/r.html", "--junit", "out/r.xml"]
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = pokergrade("check", folder, *outputs, cwd=tmp_path, env=ascii_only)
    result = json.loads((tmp_path / "out/r.json").read_text("utf-8"))
    total = f"{result['score']:g}"
    assert (done.returncode, result["schema"], result["language"]) == (1, 1, "python")
    assert result["score"] < result["max_score"]
    assert total in done.stdout and total in (tmp_path / "out/r.html").read_text("utf-8")
    assert ElementTree.parse(tmp_path / "out/r.xml").findall(".//failure")


def test_a_criterion_for_a_person_does_not_fail_the_check(tmp_path):
    viva = {"id": "viva", "check": "manual", "points": 5}
    rubric = rubric_file(tmp_path, "three_card", ["flush"], [viva])
    done = in_process("check", reference("three_card"), "--rubric", rubric)
    assert done.returncode == 0
    assert "provisional" in done.stdout.lower()


def test_only_gives_the_verdicts_of_a_whole_run(tmp_path):
    [fault] = [each for each in faults() if str(each) == "three_card-python-ace_not_low"]
    folder = fault.build(tmp_path / "work")
    (folder / "project2.py").rename(folder / "Project2.py")
    whole = check(folder)
    for only in (["straight", "program"], ["names"]):
        part = check(folder, only=only)
        assert part.criteria == tuple(each for each in whole.criteria if each.id in only)
        assert (part.score, part.graded_later) == (sum(each.score for each in part.criteria), 0)
        assert [each.criteria for each in part.diagnoses] == [("straight",)] * ("straight" in only)


def test_only_never_names_a_hidden_criterion(tmp_path):
    secret = {"id": "zebra", "check": "flush", "points": 1, "hidden": True}
    rubric = rubric_file(tmp_path, "three_card", ["flush"], [secret])
    for name, cure in (("flsh", "Did you mean `flush`?"), ("zebras", "Choose from `flush`.")):
        with pytest.raises(UsageError, match=f"{re.escape(cure)}$"):
            check(reference("three_card"), rubric=rubric, only=[name])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "nowhere"], "`nowhere` does not exist"),
        (["check", "--rubric", "five-cards"], "Did you mean `five-card`?"),
        (["check", "--rubric", "bad.yaml"], "`bad.yaml`, line 4"),
        (["check", "--json", "bad.yaml/result.json"], "cannot be written"),
        (["rubric", "new", "bad.yaml"], "already exists"),
        (["grade", "nowhere", "--rubric", "five-card", "--out", "o"], "does not exist"),
        (["grade", ".", "--rubric", "five-card", "--out", "."], "a folder of its own"),
    ],
)
def test_a_mistake_exits_with_2_and_says_why(arguments, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.yaml").write_text("assignment: five-card\ncriteria:\n- id: flush\n  point: 1")
    done = in_process(*arguments)
    assert done.returncode == 2
    assert said in done.stderr


def test_a_new_rubric_is_valid_and_has_a_schema(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert in_process("rubric", "new", "hw.yaml", "--from", "three-card").returncode == 0
    assert "is valid" in in_process("rubric", "validate", "hw.yaml").stdout
    assert "criteria" in json.loads(in_process("rubric", "schema").stdout)["properties"]


def test_doctor_says_whether_there_is_a_sandbox():
    done = in_process("doctor")
    assert (done.returncode == 0) == ("ALLOWED" not in done.stdout) == sandbox_available()


def test_the_files_are_written_though_nobody_reads_the_output(tmp_path):
    rubric, (closed, output) = rubric_file(tmp_path, "three_card", {"flush"}), os.pipe()
    os.close(closed)
    files = ["--json", "r.json", "--html", "r.html", "--junit", "r.xml"]
    command = [*COMMAND, "check", reference("three_card"), "--rubric", rubric, *files]
    done = subprocess.run(command, cwd=tmp_path, stdout=output, stderr=subprocess.PIPE)
    os.close(output)
    assert all((tmp_path / name).stat().st_size for name in files[1::2])
    assert b"Traceback" not in done.stderr and b"Error" not in done.stderr
