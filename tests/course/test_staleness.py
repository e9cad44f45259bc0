"""`export` refuses grades that no longer follow from the rubric and all that it names."""

import shutil

import pytest

from course.classroom import in_process
from grader import append
from samples import ROOT

NAMED = ["test_it.py", "binding.py", "starter/project2.py", "hands.yaml", "extensions.csv"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Graded from inside the results. An empty submission has no code to run."""
    course = shutil.copytree(ROOT / "fixtures/released/rubric", tmp_path / "course")
    for folder in ("class/ada", "out"):
        (course / folder).mkdir(parents=True)
    (course / "class/ada/project2.py").touch()
    with monkeypatch.context() as patch:
        patch.chdir(course / "out")
        done = in_process("grade", "../class", "--rubric", "../rubric.yaml", "--out", ".")
    assert done.returncode == 0, done.stderr
    return course


def refusal(out):
    done = in_process("export", out, "--to", "folders")
    assert done.returncode == (2 if "has changed since" in done.stderr else 0), done.stderr
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("moved", ["nothing", "results", "both"])
def test_a_change_to_any_file_is_noticed(moved, course, tmp_path):
    out = course / "out"
    if moved == "results":
        out = out.rename(tmp_path / "elsewhere")
    if moved == "both":
        course = course.rename(tmp_path / "archive")
        out = course / "out"
    for name in ["rubric.yaml", *NAMED]:
        assert refusal(out) == ""
        before = (course / name).read_bytes()
        append(course / name, "# Changed.")
        assert f"`{course / name.removesuffix('/project2.py')}` has changed" in refusal(out)
        (course / name).write_bytes(before)


def test_results_export_on_a_machine_that_lacks_the_files(course, tmp_path):
    out = (course / "out").rename(tmp_path / "elsewhere")
    shutil.rmtree(course)
    assert refusal(out) == ""


def test_grading_again_ends_the_refusal(course):
    append(course / "test_it.py", "# Changed.")
    assert refusal(course / "out")
    in_process(
        "grade", course / "class", "--rubric", course / "rubric.yaml", "--out", course / "out"
    )
    assert refusal(course / "out") == ""


def test_another_courses_rubric_beside_moved_results_is_not_theirs(course, tmp_path):
    out = (course / "out").rename(tmp_path / "hw3-out")
    (tmp_path / "rubric.yaml").write_text("title: Homework 4")
    assert refusal(out) == ""
