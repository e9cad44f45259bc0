"""What a check shows while it is at work."""

import os
import subprocess
import threading
from contextlib import suppress

import pytest

from grader import COMMAND, append, copy_of, rubric_file
from pokergrade.cli import progress


@pytest.fixture
def slow_check(tmp_path):
    """The code waits where the grader cannot hurry it, so the check outlasts the quiet seconds."""
    work = copy_of("three_card", tmp_path / "work")
    append(work / "project2.py", "import select\nselect.select([], [], [], 2.5)")
    return [*COMMAND, "check", work, "--rubric", rubric_file(tmp_path, "three_card", {"flush"})]


def test_a_log_gets_plain_lines_apart_from_the_result(slow_check):
    done = subprocess.run(slow_check, capture_output=True, text=True)
    assert done.returncode == 0 and "..." not in done.stdout
    assert done.stderr and all(line.endswith("...") for line in done.stderr.splitlines())
    assert "\x1b" not in done.stderr


def test_a_terminal_gets_one_line_that_goes_away(slow_check):
    ours, theirs = os.openpty()
    env = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(slow_check, stdout=subprocess.DEVNULL, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while part := terminal.read(1000):
                shown += part
    assert b"Checking Flush... " in shown and shown.endswith(b"\x1b[2K")


def test_a_quick_check_shows_nothing(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 600)
    threads = threading.active_count()
    with progress.showing_progress() as begin:
        begin("Checking Card")
    assert (capsys.readouterr().err, threading.active_count()) == ("", threads)
