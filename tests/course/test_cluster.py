"""`grade --scheduler`, with a real scheduler and two workers on loopback."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import replace

import psutil
import pytest

from course.classroom import FLUSH, NO_FLUSH, Classroom
from grader import COMMAND, pokergrade
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.job import ClassJob
from pokergrade.grading import Settings
from pokergrade.grading.keys import asked_digest
from pokergrade.intake import Source, Submission
from samples import ROOT

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        (folder / "tmp").mkdir(parents=True)
        (folder / "pydantic.py").write_text("raise SystemExit('a stray file was imported')")
        told = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", told)
        self.address = None
        while not self.address:
            assert self.scheduler.poll() is None
            time.sleep(0.05)
            with suppress(OSError, ValueError):
                self.address = json.loads(told.read_text())["address"]

    def start(self, kind, *arguments, before=(), **env):
        command = [*before, sys.executable, "-m", f"distributed.cli.dask_{kind}", *arguments]
        process = subprocess.Popen(
            [*map(str, command), *LOOPBACK],
            cwd=self.folder,
            env={**os.environ, "TMPDIR": str(self.folder / "tmp"), **env},
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def worker(self, **how):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny", **how)


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path / "cluster") as started:
        yield started


def student_code_of(worker):
    """The processes below the one that a Dask worker starts."""
    with suppress(psutil.Error):
        return [p for each in psutil.Process(worker.pid).children() for p in each.children()]
    return []


def test_the_results_are_the_local_ones_though_a_worker_is_killed(cluster, tmp_path):
    workers = [cluster.worker(), cluster.worker()]
    room = Classroom(tmp_path, limits={"call_seconds": 0.5})
    for number in range(2):
        room.hand_in(f"s{number}", *[NO_FLUSH] * (number % 2))
    room.hand_in("loops", ("project2.py", FLUSH, "while True: pass"))
    command = [*COMMAND, *map(str, room.command), "--scheduler", cluster.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        while not (busy := [each for each in workers if student_code_of(each)]):
            assert run.poll() is None
            time.sleep(0.01)
        family = psutil.Process(busy[0].pid).children(recursive=True)
        busy[0].kill()
        assert "Code was run for 5." in run.communicate()[0]
    alive = psutil.wait_procs(family, timeout=10)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert list((cluster.folder / "tmp").glob("pokergrade-*")) == []
    remote = room.published()
    shutil.rmtree(room.out)
    assert (room.grade(), room.published()) == (5, remote)


@pytest.mark.slow
def test_workers_need_none_of_the_coordinators_files(cluster, tmp_path):
    own = shutil.copytree(ROOT / "docs" / "own-interface", tmp_path / "private")
    shutil.copy(ROOT / "docs" / "own-tests" / "test_dealing.py", own)
    rubric = (own / "rubric.yaml").read_text()
    more = "criteria:\n  - {id: mine, check: pytest, points: 1, options: {file: test_dealing.py}}"
    (own / "rubric.yaml").write_text(rubric.replace("criteria:", more))
    for language in ("python", "cpp"):
        shutil.copytree(own / language, own / "class" / language)
    blind = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', own]
    if subprocess.run([*blind, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    cluster.worker(before=blind)
    grade = ["grade", own / "class", "--rubric", own / "rubric.yaml", "--out"]
    assert pokergrade(*grade, own / "far", "--scheduler", cluster.address).returncode == 0
    pokergrade(*grade, own / "near")
    for name in ("grades.csv", "students/cpp/report.html", "students/python/result.json"):
        assert (own / "far" / name).read_bytes() == (own / "near" / name).read_bytes()


@pytest.mark.slow
def test_a_worker_without_a_sandbox_refuses(cluster, tmp_path):
    cluster.worker(POKERGRADE_PORTABLE="1")
    done = pokergrade(*Classroom(tmp_path).command, "--scheduler", cluster.address)
    assert done.returncode == 2 and "On the worker" in done.stderr and "sandboxed" in done.stderr


@pytest.mark.slow
def test_a_scheduler_that_is_lost_or_absent_is_named(cluster, tmp_path):
    worker, room = cluster.worker(), Classroom(tmp_path)
    command = [*COMMAND, *map(str, room.command), "--scheduler", cluster.address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while not student_code_of(worker):
            assert run.poll() is None
            time.sleep(0.01)
        cluster.scheduler.kill()
        said = run.communicate()[1]
    assert (run.returncode, "what was graded is kept" in said, "Traceback" in said) == (
        2,
        True,
        False,
    )
    assert "No Dask scheduler" in pokergrade(*room.command, "--scheduler", cluster.address).stderr


def test_a_portable_job_asks_the_same_elsewhere_and_only_of_the_same_tools(tmp_path):
    own = shutil.copytree(ROOT / "docs" / "own-interface", tmp_path / "private")
    rubric, settings = load_rubric(own / "rubric.yaml"), Settings()
    asked = asked_digest(rubric, settings)
    portable = pickle.loads(pickle.dumps(ClassJob(rubric, settings).packed()))
    shutil.rmtree(own)
    there = portable.unpacked(tmp_path)
    assert asked_digest(there.rubric, there.settings) == asked
    with pytest.raises(UsageError, match=r"pokergrade is .*, but 0\.0 where"):
        replace(portable, versions={"pokergrade": "0.0"}).unpacked(tmp_path)
    old = replace(portable, compiler="g++ 1.0")
    old.confirm_compiler(Submission("ada", (Source("a.py", "", "python"),)))
    with pytest.raises(UsageError, match=r"but g\+\+ 1\.0 where"):
        old.confirm_compiler(Submission("ada", (Source("a.cpp", "", "cpp"),)))


@pytest.mark.slow
@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_worker_that_finds_a_binding_lacking_stops_the_run(on_cluster, cluster, tmp_path):
    own = shutil.copytree(ROOT / "docs" / "own-interface", tmp_path / "course")
    shutil.copytree(own / "cpp", tmp_path / "class" / "ada")
    (own / "rubric.yaml").write_text(
        "assignment: five-card\nstarter: starter\nbinding: binding.py\n"
        "criteria: [{id: flush, points: 1}]"
    )
    command = ["grade", "class", "--rubric", own / "rubric.yaml", "--out", "out"]
    if on_cluster:
        cluster.worker()
        command += ["--scheduler", cluster.address]
    done = pokergrade(*command, cwd=tmp_path)
    assert done.returncode == 2 and "has none for C++" in done.stderr
    assert not [*tmp_path.glob("out/grades.csv"), *tmp_path.glob("out/students/*")]


def test_the_coordinator_sleeps_while_it_waits(cluster, tmp_path):
    command = [*COMMAND, *map(str, Classroom(tmp_path).command), "--scheduler", cluster.address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert "Waiting for a worker" in run.stderr.readline()
            coordinator = psutil.Process(run.pid)
            assert coordinator.cpu_percent(interval=2) < 20
        finally:
            run.terminate()
