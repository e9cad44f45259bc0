"""Real code with a slip, through every command that grades it."""

import json

import pytest

from course.classroom import in_process
from grader import copy_of, rubric_file
from platforms.test_plugin import run_pytest
from pokergrade import check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.kit.release import release
from pokergrade.platforms.hosted.autograding import PlatformLimits, autograde
from pokergrade.platforms.hosted.gradescope import results

NO_COLON = ("project2.py", "def suit_of(card):", "def suit_of(card)")
CRITERIA = [{"id": "flush", "points": 2}, {"id": "straight", "points": 9, "hidden": True}]


@pytest.fixture
def rubric(tmp_path):
    """The penalty of 2.5 is more than the visible behaviour is worth."""
    return rubric_file(tmp_path, "three_card", ["names"], CRITERIA)


@pytest.fixture
def kit(tmp_path, rubric, monkeypatch):
    release(str(rubric), "python", tmp_path / "kit")
    monkeypatch.chdir(tmp_path / "kit")
    return copy_of("three_card", tmp_path / "kit", NO_COLON)


def marks(result):
    scores = {each["id"]: each["score"] for each in result["criteria"] if not each["hidden"]}
    return scores, result["penalties"], result["slips"]


def test_a_kit_an_autograder_and_the_grade_agree(kit, rubric, tmp_path):
    done = in_process("check", "--json", tmp_path / "checked.json")
    checked = json.loads((tmp_path / "checked.json").read_bytes())
    assert done.returncode == 1 and "does not run" in done.stdout.splitlines()[2]
    assert marks(checked)[0] == {"names": 1, "flush": 2} and checked["penalties"][0]["id"] == "slip"

    work = copy_of("three_card", tmp_path / "class/ada", NO_COLON)
    done = in_process("grade", work.parent, "--rubric", rubric, "--out", tmp_path / "out")
    graded = json.loads((tmp_path / "out/students/ada/result.json").read_bytes())
    assert marks(graded) == marks(checked) and graded["score"] == checked["score"] + 9
    assert "needs a person" not in (tmp_path / "out/grades.csv").read_text()

    hosted = results(*autograde(work, load_rubric(rubric), PlatformLimits("any", 300)))
    assert hosted["score"] == graded["score"] == sum(each["score"] for each in hosted["tests"])


@pytest.mark.parametrize("name", ["flush", "names"])
def test_one_criterion_is_judged_on_the_mended_copy(kit, name):
    result = check(kit, only=[name])
    assert result.mended and result.score == result.max_score and not result.penalties
    assert not result.has_every_automatic_point


def test_pack_warns_and_packs(kit):
    done = in_process("pack")
    assert done.returncode == 0 and (kit / "submission.zip").exists()
    assert done.stdout.startswith("Warning: Your code does not run")
    assert "Mended: def suit_of(card):" in done.stdout and "Hand it in." not in done.stdout


def test_pytest_fails_the_slip_first(kit):
    done = run_pytest(cwd=kit)
    assert "FAILED ASSIGNMENT.md::penalty.slip" in done.stdout and "1 failed" in done.stdout
    assert "Mended: def suit_of(card):" in done.stdout


def test_an_instructors_slip_is_not_full_marks(tmp_path):
    work = copy_of("three_card", tmp_path / "solution", NO_COLON)
    rubric = rubric_file(tmp_path, "three_card", ["flush"])
    done = in_process("rubric", "validate", rubric, "--solution", work)
    assert done.returncode == 1 and "def suit_of(card):" in done.stdout
