"""pytest in a kit."""

import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from grader import copy_of, rubric_file
from pokergrade.authoring.kit.release import release

WRAPS = ("project2.py", "low == ACE and middle == QUEEN and", "low == ACE and middle < 12 and")
VIVA = {"id": "viva", "check": "manual", "points": 5}


def run_pytest(*arguments, cwd):
    command = [Path(sys.executable).with_name("pytest"), "-rA", *arguments]
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")


@pytest.fixture
def kit(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", ["flush", "straight", "names"], [VIVA])
    release(str(rubric), "python", tmp_path / "kit")
    return copy_of("three_card", tmp_path / "kit", WRAPS)


def test_each_criterion_is_a_test_with_our_feedback(kit):
    (kit / "project2.py").rename(kit / "Project2.py")
    (kit / "yaml.py").write_text("SHADOWS_A_LIBRARY = True\n")
    (kit / "notes").mkdir()
    done = run_pytest(cwd=kit / "notes")
    assert done.returncode == 1
    for said in (
        "PASSED ../ASSIGNMENT.md::flush",
        "FAILED ../ASSIGNMENT.md::straight",
        "Hint: Three consecutive ranks",
        "A person marks this.",
        "Penalty of 2 points: `Project2.py` should be named",
        "2 failed, 3 passed, 1 skipped",
    ):
        assert said in done.stdout


@pytest.mark.parametrize("selection", [["ASSIGNMENT.md::names"], ["-k", "style"]])
def test_a_criterion_can_be_picked(selection, kit):
    done = run_pytest(*selection, cwd=kit)
    assert done.returncode == 0
    assert "1 passed" in done.stdout and "what was checked: 1 / 1" in done.stdout


def test_collecting_runs_no_student_code(kit):
    for name in ("project2.py", "test_poker.py", "conftest.py", "tests/conftest.py"):
        (kit / name).parent.mkdir(exist_ok=True)
        (kit / name).write_text(f"open({str(kit / 'ran')!r}, 'w')\ninput()\n")
    (kit / "test_broken.py").write_text("def (")
    done = run_pytest("--collect-only", "-q", ".", cwd=kit)
    names = ["penalty.slip", "flush", "straight", "names", "viva", "penalty.file_name"]
    assert done.stdout.split("\n\n")[0].split() == [f"ASSIGNMENT.md::{name}" for name in names]
    assert done.returncode == 0 and not (kit / "ran").exists()


def test_the_students_own_tests_run_when_named(kit):
    (kit / "conftest.py").write_text("import pytest\n@pytest.fixture\ndef ace():\n    return 0\n")
    (kit / "test_mine.py").write_text("import project2\ndef test_it(ace):\n    assert ace == 0\n")
    done = run_pytest("test_mine.py", cwd=kit)
    assert "1 passed" in done.stdout and "ASSIGNMENT" not in done.stdout


def test_a_broken_kit_is_explained(kit):
    (kit / ".pokergrade/rubric.yaml").unlink()
    done = run_pytest(cwd=kit)
    assert done.returncode == 2 and "is neither a rubric file" in done.stdout


def test_other_projects_never_load_it():
    assert not [each for each in entry_points(group="pytest11") if "pokergrade" in each.value]
