"""The benchmarks' accounting and class. No speed is judged here."""

import importlib
import subprocess
import sys

import pytest

from samples import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The benchmarks need Linux.")

# The parent exits at once, and its orphan goes on until it has used this much CPU time.
ORPHANING = "import os, time\nif not os.fork():\n    while time.process_time() < 0.3: pass"


def test_the_cpu_time_of_an_orphan_is_counted():
    # In a process of its own, as `measure` adopts orphans and waits for every child.
    script = "import sys, measuring; print(measuring.measure(sys.argv[1:], '.').cpu_seconds)"
    command = [sys.executable, "-c", script, sys.executable, "-c", ORPHANING]
    assert float(subprocess.check_output(command, cwd=ROOT / "benchmarks")) >= 0.3


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_no_two_students_hand_in_the_same_files(language, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    enrolling = importlib.import_module("enrolling")
    handed_in = enrolling.mix("five_card", language, 30)
    students = enrolling.enrol(handed_in, tmp_path)
    contents = {frozenset(path.read_bytes() for path in each.iterdir()) for each in students}
    assert len({each.name for each in handed_in}) < len(contents) == 30
    assert sum(each.faulty for each in handed_in) == 15


@pytest.mark.slow
@pytest.mark.parametrize(
    "course", sorted((ROOT / "fixtures" / "courses").iterdir()), ids=lambda it: it.name
)
def test_a_course_is_set_up_with_no_edit_and_its_fault_is_caught(course, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    trial = importlib.import_module("own_solutions").try_course(course, tmp_path)
    assert trial.ready and trial.caught, trial.said


@pytest.mark.slow
def test_a_whole_term_ends_with_the_right_marks_in_the_lms(browser, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    actions = importlib.import_module("whole_term").run_term(browser, tmp_path, 40)
    assert actions["the criterion marked by hand"] == 3 * 40 + 2
