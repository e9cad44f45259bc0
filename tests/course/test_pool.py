"""A worker that dies takes no other student with it."""

import os
import signal

from pokergrade.course.pool import run_all


def square_or_die(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_only_the_task_that_kills_its_worker_has_no_outcome():
    outcomes = sorted(run_all(square_or_die, range(7), jobs=2))
    assert outcomes == [(n, None if n == 3 else n * n) for n in range(7)]
