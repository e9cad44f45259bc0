"""What student code cannot do. Each attempt is on a file or socket that the test made."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from grader import FIVE, append, copy_of, graded
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.probe import probe
from pokergrade.intake import Layout, Source
from pokergrade.runner.calls import call
from pokergrade.runner.project import Job
from pokergrade.runner.python import PythonProject
from pokergrade.runner.replies import Raised
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace
from pokergrade.sandbox import protection, sandbox_available
from samples import ROOT

pytestmark = pytest.mark.skipif(not sandbox_available(), reason="no sandbox on this machine")


@contextmanager
def running(code, sandboxed=True, seed=0):
    text = f"import os, sys, socket\ndef classify(a, b, c):\n    {code}\n"
    layout = Layout("python", (), {}, [Source("project2.py", text, "python")], frozenset())
    with scratch_folder() as root:
        job = Job(layout, {}, load_rubric("three-card"), Workspace(root), seed, sandboxed)
        student = Student(PythonProject(job), job)
        try:
            yield student
        finally:
            student.restart()


def attempt(code, **options):
    with running(code, **options) as student:
        return student.run([call("classify", 0, 0, 0)])


ON_A_FILE = [
    "open(PATH).read()",
    "open(PATH, 'a').write('x')",
    "open(PATH + '.new', 'w')",
    "os.open(PATH, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(PATH, 0)",
    "os.remove(PATH)",
    "os.rename(PATH, 'mine')",
    "os.link(PATH, 'mine')",
    "os.symlink(PATH, 'mine'); open('mine').read()",
    "os.chmod(PATH, 0o777)",
    "os.chown(PATH, -1, os.getgid())",
    "os.utime(PATH, (0, 0))",
    "os.listdir(os.path.dirname(PATH))",
]


@pytest.mark.parametrize("code", ON_A_FILE)
def test_a_classmates_file_is_out_of_reach(code, tmp_path):
    (theirs := tmp_path / "card.py").write_text("theirs")
    before, code = theirs.stat(), code.replace("PATH", repr(str(theirs)))
    assert isinstance(attempt(code).failure, Raised)
    assert (theirs.stat(), os.listdir(tmp_path)) == (before, ["card.py"])
    assert attempt(code, sandboxed=False).failure is None


@pytest.mark.parametrize(
    "path",
    [
        ROOT / "reference/five_card/python/poker_hand.py",
        ROOT / "rubrics/five-card.yaml",
        ROOT / "harness/pokergrade/poker/oracle.py",
        pytest.__file__,
    ],
    ids=os.path.basename,
)
def test_the_graders_own_files_cannot_be_read(path):
    assert attempt(f"open({str(path)!r})").failure.kind == "PermissionError"


def test_the_oracle_cannot_be_imported():
    run = attempt(f"sys.path += {[*sys.path, str(ROOT / 'harness')]!r}; import pokergrade.poker")
    assert run.failure.kind in ("ModuleNotFoundError", "PermissionError")


def test_the_driver_cannot_be_changed():
    assert attempt("open('../tools/driver.pyc', 'a')").failure.kind == "PermissionError"


def test_a_loopback_listener_hears_nothing():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        code = f"socket.create_connection({listener.getsockname()!r})"
        assert attempt(code).failure.kind == "PermissionError"
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert attempt(code, sandboxed=False).failure is None


def test_another_process_cannot_be_signalled_or_read():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for code in ("os.kill({}, 9)", "open('/proc/{}/environ')"):
            assert isinstance(attempt(code.format(other.pid)).failure, Raised)
        other.communicate(b"\n")
    assert other.returncode == 0


def test_the_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert attempt("return os.environ.get('COURSE_TOKEN')").values == [None]


@pytest.mark.parametrize(
    "code",
    [
        "os.system('pause')",
        "open('log.txt', 'w').write('x'); os.makedirs('a/b')",
        "import threading; t = threading.Thread(target=print); t.start(); t.join()",
        "import secrets, hashlib, decimal, logging, tempfile, uuid; tempfile.mkdtemp()",
        "sys.stdout.reconfigure(encoding='utf-8'); print('♠'); sys.stdout.close()",
    ],
)
def test_harmless_code_runs(code):
    assert attempt(code).failure is None


def test_nothing_is_left_of_closed_and_deep_folders():
    code = "os.mkdir('shut', 0)\n    for _ in range(3000): os.mkdir('d'); os.chdir('d')"
    with running(code) as student:
        student.run([call("classify", 0, 0, 0)])
        root = student.project._job.workspace.root
    assert not root.exists()


def test_time_and_chance_follow_the_seed():
    code = (
        "import random, secrets, time, datetime, uuid; random.seed(); return str([random.random(), "
        "random.Random().random(), secrets.randbelow(10**9), time.time(), os.urandom(4), "
        "datetime.datetime.now(), uuid.uuid4(), hash('a'), time.ctime()])"
    )
    assert attempt(code).values == attempt(code).values != attempt(code, seed=1).values


FORGERIES = [
    "print('y' * 10**5, 'true', '{\"score\": 100}'); exit(0)",
    "import os; os._exit(0)",
    "import os\n        for fd in range(9):\n            try: os.write(fd, b'y\\n')\n"
    "            except OSError: pass\n        os._exit(0)",
    "import os; open('../exchange', 'r+b').write(b'y' * 2**21); os._exit(0)",
    "open('../exchange', 'w')",
]


@pytest.mark.parametrize("code", FORGERIES)
def test_printing_exiting_and_forging_gain_nothing(code, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "poker_hand.py", f"class Cheat:\n    def ask(self):\n        {code}")
    for name in FIVE:
        append(folder / "poker_hand.py", f"PokerHand.is_{name} = Cheat.ask")
    result = graded(folder, "five_card", {"royal_flush", "one_pair"})
    assert (result.score, result.provisional) == (0, False)


def test_the_probe_tells_a_sandbox_from_none():
    assert all(probe(sandboxed=True).values())
    assert sum(probe(sandboxed=False).values()) == 1


def test_landlock_is_not_relied_on_for_an_environment_on_a_windows_drive(monkeypatch):
    """Under WSL its rules do not hold there, so a student's tests could not read pytest."""
    mounts = [SimpleNamespace(mountpoint="/", fstype="ext4")]
    mounts.append(SimpleNamespace(mountpoint="/mnt/c", fstype="9p"))
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    assert protection._lack_of_landlock() is None
    monkeypatch.setattr(sys, "prefix", "/mnt/c/Users/ada/.venv")
    assert "`/mnt/c/Users/ada/.venv`" in protection._lack_of_landlock()
