"""A worker that dies, overruns or grows takes nothing else with it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from pokergrade import UsageError
from pokergrade.sandbox.workers import Worker, WorkerLost, WorkerNotStarted, run_all


def square_or_die(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_only_the_task_that_kills_its_worker_has_no_answer():
    answers = sorted(run_all(square_or_die, range(7), jobs=2))
    assert answers == [(n, None if n == 3 else n * n) for n in range(7)]


def test_a_task_whose_worker_dies_once_is_tried_again(tmp_path):
    def die_once(path):
        if not path.exists():
            path.touch()
            os._exit(1)
        return "done"

    assert [answer for _, answer in run_all(die_once, [tmp_path / "tried"], jobs=2)] == ["done"]


def test_an_error_reaches_the_caller_and_ends_every_worker():
    def refuse(seconds):
        time.sleep(seconds)
        raise UsageError("no room")

    before = psutil.Process().children()
    with pytest.raises(UsageError, match="no room"):
        list(run_all(refuse, [600, 0], jobs=2))
    assert psutil.Process().children() == before


@pytest.mark.parametrize(
    ("work", "seconds", "said"), [(os._exit, 300, "killed"), (time.sleep, 0, "out of time")]
)
def test_a_lost_worker_is_the_graders_fault(work, seconds, said):
    with closing(Worker(work)) as worker, pytest.raises(WorkerLost, match=said):
        worker.run(60, deadline=time.monotonic() + seconds)


def test_processes_that_are_too_big_together_lose_the_largest():
    hog = [sys.executable, "-c", "import time; held = b'x' * (300 << 20); time.sleep(60)"]
    most = (psutil.Process().memory_info().rss >> 20) + 100
    with closing(Worker(subprocess.call)) as worker:
        assert worker.run(hog, deadline=time.monotonic() + 300, memory_mb=most) == -9


def test_a_new_interpreter_is_replaced_when_it_dies():
    deadline = time.monotonic() + 300
    with closing(Worker(eval, new_interpreter=True)) as worker:
        with pytest.raises(WorkerLost):
            worker.run("__import__('os')._exit(1)", deadline=deadline)
        assert worker.run("print('noise') or 7", deadline=deadline) == 7


def test_an_interpreter_that_cannot_load_its_work_says_so():
    with pytest.raises(WorkerNotStarted):
        Worker(square_or_die, new_interpreter=True).send(1)
