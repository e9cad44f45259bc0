"""Each way for a wait on a child to end."""

import os
import sys
from contextlib import closing

import pytest

from pokergrade.sandbox import Confinement, Ending, Process, Watcher, watching

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are shell scripts")
SPIN = "while :; do :; done"


@pytest.fixture(params=["0", "1"], ids=["linux", "portable"])
def watch(request, monkeypatch, tmp_path):
    monkeypatch.setenv("POKERGRADE_PORTABLE", request.param)
    (work := tmp_path / "work").mkdir()

    def watch(script, seconds=0.1, memory_mb=100, timed_out=lambda: None, **options):
        confinement = Confinement((), (work,), 100, processes=True, sandboxed=False)
        child = Process(["/bin/sh", "-c", script], work, {"PATH": os.defpath}, confinement)
        with closing(child):
            return Watcher(memory_mb, 8, timed_out, work).wait(child, seconds, **options)

    return watch


def test_an_exit_gives_the_status_and_the_start_of_the_output(watch):
    watched = watch("echo 0123456789; exit 3")
    assert (watched.ending, watched.status, watched.output) == (Ending.EXITED, 3, b"01234567")


def test_a_signal_comes_with_what_was_printed_before_it(watch):
    watched = watch("echo said >&2; echo; read next", for_signal=True)
    assert (watched.ending, watched.status, watched.output) == (Ending.SIGNALLED, None, b"said\n")


def test_time_counts_from_the_last_progress(watch):
    steps = iter(range(5))
    watched = watch(SPIN, progress=lambda: next(steps, 5))
    assert (watched.ending, next(steps, None)) == (Ending.OVER_LIMIT, None)


def test_a_child_that_only_sleeps_is_timed_out(watch, monkeypatch):
    monkeypatch.setattr(watching, "IDLE_SECONDS", 0.1)
    told = []
    assert watch("read never", timed_out=lambda: told.append(True)).ending is Ending.OVER_LIMIT
    assert told == [True]


def test_memory_and_the_folder_are_limited(watch, monkeypatch):
    assert watch(SPIN, 60, memory_mb=0).ending is Ending.OVER_LIMIT
    monkeypatch.setattr(watching, "FOLDER_ENTRIES", 1)
    assert watch(f": > a; : > b; {SPIN}", 60).ending is Ending.FOLDER_FULL


def test_the_caller_may_stop_it(watch):
    assert watch(SPIN, 60, goes_on=lambda seconds: False).ending is Ending.STOPPED


def test_short_waits_add_up(watch, monkeypatch):
    monkeypatch.setattr(watching, "IDLE_SECONDS", 0.3)
    told = []
    watched = watch("while :; do sleep 0.2; done", timed_out=lambda: told.append(True))
    assert (watched.ending, told) == (Ending.OVER_LIMIT, [True])
