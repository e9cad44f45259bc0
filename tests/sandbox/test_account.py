"""Root's children run as the user in POKERGRADE_USER, with any part of the sandbox or none."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from grader import copy_of, graded, lost
from pokergrade.errors import UsageError
from pokergrade.grading.probe import probe
from pokergrade.runner.scratch import scratch_folder
from pokergrade.sandbox import Confinement, Process, protection, sandbox_available
from pokergrade.sandbox.account import account

as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
pytestmark = pytest.mark.skipif(not sandbox_available(), reason="no sandbox on this machine")


@pytest.fixture
def nobody(monkeypatch):
    monkeypatch.setenv("POKERGRADE_USER", "nobody")
    return account()


def switch_off(monkeypatch, *names):
    parts = [replace(p, lack="Off.") if p.name in names else p for p in protection.protections()]
    monkeypatch.setattr(protection, "protections", lambda: parts)


@contextmanager
def shell(script, program="/bin/sh"):
    with scratch_folder() as root:
        (work := root / "work").mkdir()
        confinement = Confinement((), (work,), 100, processes=True, sandboxed=False)
        process = Process([program, "-c", script], work, {"PATH": os.defpath}, confinement)
        try:
            said, deadline = b"", time.monotonic() + 20
            while not said.endswith(b"end\n") and time.monotonic() < deadline:
                said += process.receive(1)[0]
            yield said.decode().splitlines(), work
        finally:
            process.close()


@pytest.mark.parametrize(("off", "still_stopped"), [("Landlock", "socket"), ("seccomp", "reading")])
def test_half_of_the_sandbox_is_applied_when_it_is_all_there_is(monkeypatch, off, still_stopped):
    switch_off(monkeypatch, off)
    stopped = probe(sandboxed=False)
    found = {word for word in ("socket", "reading") for a in stopped if word in a and stopped[a]}
    assert found == {still_stopped}


@as_root
def test_a_child_has_the_user_no_groups_and_a_folder_of_its_own(nobody):
    with shell("id -u; id -G; echo a > mine; echo a > ../other; echo end") as (lines, work):
        assert lines[:2] == [str(nobody.uid), str(nobody.gid)]
        assert (work / "mine").exists() and not (work.parent / "other").exists()


@as_root
def test_a_program_out_of_the_users_reach_is_named(nobody, tmp_path):
    (program := tmp_path / "python").touch()
    tmp_path.chmod(0o700)
    with pytest.raises(UsageError, match=f"`nobody`.*{program}"), shell("", str(program)):
        pass


@as_root
@pytest.mark.parametrize("name", ["root", "no such user"])
def test_the_user_must_exist_and_be_unprivileged(monkeypatch, name):
    monkeypatch.setenv("POKERGRADE_USER", name)
    with pytest.raises(UsageError, match="not an unprivileged user"):
        account()


@as_root
def test_cpp_is_graded_and_the_cache_stays_roots(nobody, monkeypatch, tmp_path):
    with tempfile.TemporaryDirectory() as cache:
        os.chmod(cache, 0o755)
        monkeypatch.setenv("XDG_CACHE_HOME", cache)
        folder = copy_of("three_card", tmp_path / "work", language="cpp")
        assert not lost(graded(folder, "three_card", {"flush"}))
        kept = [path.stat() for path in Path(cache).rglob("*")]
        assert len(kept) > 2
        assert all(each.st_uid == 0 and not each.st_mode & 0o022 for each in kept)
