"""A submission's budget, and the faults that are the grader's or the machine's."""

import shutil
from types import SimpleNamespace

import pytest

from course.classroom import in_process
from grader import FIVE, THREE, copy_of, graded, lost, rubric_file
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.checks.failures import describe
from pokergrade.errors import GraderError
from pokergrade.grading import Settings, assess, machine
from pokergrade.intake import Layout, Source, read_submission
from pokergrade.result import Kind
from pokergrade.rubric.model import Limits
from pokergrade.runner.budget import BudgetSpent
from pokergrade.runner.calls import call
from pokergrade.runner.python import interpreter
from pokergrade.runner.replies import FORBIDDEN, Crashed, Overran, Raised
from pokergrade.runner.scratch import scratch_folder
from pokergrade.sandbox import sandbox_available

TWO_PAIR = "return count_groups(self.cards, 2) == 2"


def test_the_budget_is_two_minutes_and_follows_the_limits():
    assert Limits().total_seconds == 120
    assert Limits(call_seconds=1).total_seconds < 120 < Limits(hand_milliseconds=20).total_seconds


def test_what_the_budget_leaves_untried_is_for_a_person(monkeypatch, tmp_path):
    monkeypatch.setattr(Limits, "total_seconds", 0.3)
    folder = copy_of("three_card", tmp_path / "w", ("project2.py", 'return "Flush"', "while 1: 0"))
    rubric = load_rubric(rubric_file(tmp_path, "three_card", {"flush", "straight", "names"}))
    found = assess(read_submission(folder), rubric, Settings(sandboxed=sandbox_available()))
    standings = {name: each.standing for name, each in found.verdicts.items()}
    assert standings == {"flush": "manual", "straight": "manual", "names": "scored"}
    assert not found.repeatable


@pytest.mark.parametrize("code", ["sum(range(300_000))", "os.read(os.pipe()[0], 1)"])
def test_short_calls_and_waits_use_the_budget(code, student_of, tmp_path):
    (tmp_path / "project2.py").write_text(f"import os\ndef classify(a, b, c): {code}")
    student = student_of(tmp_path, "three-card")
    student.job.workspace.budget.left = 0.3
    with pytest.raises(BudgetSpent):
        for _ in range(1000):
            student.ask([call("classify", 0, 1, 2)])


def test_slow_code_loses_a_tier_and_not_its_marks(monkeypatch, tmp_path):
    monkeypatch.setattr(Limits, "total_seconds", 1)
    slow = ("poker_hand.py", TWO_PAIR, f"sum(range(100_000)); {TWO_PAIR}")
    result = graded(copy_of("five_card", tmp_path / "work", slow), "five_card", FIVE)
    assert (lost(result), result.cut_short) == (set(), True)


def test_a_log_that_many_calls_fill_costs_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr("pokergrade.sandbox.watching.FOLDER_MB", 1)
    logs = "with open('log', 'a') as log: log.write('x' * 1000)\n        "
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", TWO_PAIR, logs + TWO_PAIR))
    assert not lost(graded(folder, "five_card", FIVE))


def raised(error):
    return Raised(*error.split(": ", 1))


OURS = [
    raised("PermissionError: [Errno 13] Permission denied: '/home/ada/log.txt'"),
    raised("OSError: [Errno 38] Function not implemented"),
    raised("OSError: [Errno 27] File too large"),
    raised("OSError: [Errno 25] Inappropriate ioctl for device"),
    raised("RuntimeError: can't start new thread"),
    raised("FileNotFoundError: [Errno 2] No such file or directory: 'cards.txt'"),
    raised("ModuleNotFoundError: No module named 'winsound'"),
    raised("ModuleNotFoundError: No module named 'colorama'"),
    raised("ModuleNotFoundError: No module named '_tkinter'"),
    raised("ImportError: cannot import name 'batched' from 'itertools' (unknown location)"),
    raised("ImportError: libtk8.6.so: cannot open shared object file"),
    raised("AttributeError: module 'os' has no attribute 'startfile'"),
    raised("AttributeError: module 'ctypes' has no attribute 'windll'"),
    raised("AttributeError: module 'time' has no attribute 'clock'"),
    raised("TclError: no display name and no $DISPLAY environment variable"),
    raised("error: setupterm: could not find terminal"),
    raised("std::system_error: Resource temporarily unavailable"),
    Crashed("aborted the program", uncaught=Raised("std::system_error")),
    FORBIDDEN,
    Overran(space="files"),
    Overran(space="output"),
]
THEIRS = [
    raised("ModuleNotFoundError: No module named 'randon'"),
    raised("ModuleNotFoundError: No module named 'Cards'"),
    raised("ImportError: cannot import name 'Crad' from 'card' (card.py)"),
    raised("ImportError: cannot import name 'Card' from partially initialized module 'card'"),
    raised("ImportError: cannot import name 'randInt' from 'random' (random.py)"),
    raised("AttributeError: module 'random' has no attribute 'suffle'"),
    raised("AttributeError: module 'datetime' has no attribute 'now'"),
    raised("AttributeError: module 'card' has no attribute 'ACE'"),
    raised("AttributeError: 'Deck' object has no attribute 'cards'"),
    raised("ValueError: PermissionError"),
    Crashed("aborted the program", uncaught=Raised("std::out_of_range")),
    Overran(),
]


@pytest.mark.parametrize("failure", OURS + THEIRS, ids=str)
def test_only_what_the_grader_stopped_is_put_down_to_it(failure):
    layout = Layout("python", (), {}, [Source("card.py", "", "python")], frozenset())
    student = SimpleNamespace(job=SimpleNamespace(layout=layout), limits=Limits())
    finding = describe(student, failure, "`deal()`", "", (), lambda: None)
    assert (finding.kind is Kind.ENVIRONMENT) == (failure in OURS)


@pytest.fixture
def work(tmp_path):
    machine.confirm_language.cache_clear()
    yield copy_of("three_card", tmp_path / "work")
    machine.confirm_language.cache_clear()


def test_a_full_disk_stops_a_check_and_the_doctor_finds_it(work, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1 << 20))
    with pytest.raises(UsageError, match="TMPDIR"):
        graded(work, "three_card", THREE)
    done = in_process("doctor")
    assert (done.returncode, "64 MB free" in done.stdout) == (1, True)


def test_a_folder_that_cannot_be_made_names_the_cure(tmp_path):
    with pytest.raises(UsageError, match="TMPDIR"), scratch_folder(tmp_path / "absent"):
        pass


def test_a_driver_that_cannot_start_stops_a_check(work, monkeypatch):
    command = interpreter.command()
    monkeypatch.setattr(interpreter, "command", lambda: [*command, "-c", "raise OSError('broken')"])
    with pytest.raises(UsageError, match=r"(?s)tiny Python program.*broken"):
        graded(work, "three_card", THREE)


def test_one_submission_cannot_stop_a_class_on_a_sound_machine(work, monkeypatch):
    def fail(*_):
        raise GraderError("Only this one.")

    monkeypatch.setattr("pokergrade.checks.exam.Exam.once", fail)
    with pytest.raises(GraderError):
        graded(work, "three_card", THREE)
