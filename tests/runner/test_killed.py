"""What a run leaves behind when it is killed outright."""

import os
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from grader import COMMAND, pokergrade, rubric_file
from pokergrade.runner.scratch import scratch_folder
from samples import reference

SLOW_TO_COMPILE = """
constexpr long spin(long n) {
    long sum = 0;
    while (n--) for (int i = 0; i < 99; i++) sum += i;
    return sum;
}
""" + "".join(f"constexpr long x{n} = spin(5000 + {n});\n" for n in range(500))


def compilers_of(run):
    with suppress(psutil.Error):
        found = psutil.Process(run.pid).children(recursive=True)
        return [it for it in found if it.name() == "cc1plus" and "unit-" in " ".join(it.cmdline())]
    return []


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("command", "portable"),
    [("grade", "0"), ("grade", "1"), pytest.param("check", "1", marks=pytest.mark.slow)],
)
def test_the_compiler_ends_with_the_grader_and_the_next_run_tidies_up(command, portable, tmp_path):
    (work := tmp_path / "class" / "ada").mkdir(parents=True)
    (work / "project2.cpp").write_text(SLOW_TO_COMPILE + "int main() {}")
    (temporary := tmp_path / "tmp").mkdir()
    env = {"TMPDIR": str(temporary), "POKERGRADE_PORTABLE": portable, "CXX": "g++"}
    rubric = ["--rubric", rubric_file(tmp_path, "three_card", {"flush"})]
    where = (
        [work] if command == "check" else [work.parent, "--no-sandbox", "--out", tmp_path / "out"]
    )
    with subprocess.Popen([*COMMAND, command, *where, *rubric], env=os.environ | env) as run:
        while not (compilers := compilers_of(run)):
            assert run.poll() is None
            time.sleep(0.05)
        run.kill()
    deadline = time.monotonic() + 10
    while any(map(is_running, compilers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    left = list(filter(is_running, compilers))
    for each in left:
        each.kill()
    assert not left and list(temporary.iterdir())
    assert pokergrade("check", reference("three_card"), *rubric, env=env).returncode == 0
    assert list(temporary.iterdir()) == []


def test_a_folder_in_use_and_a_strangers_are_left_alone(tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    (own := temporary / "pokergrade-results").mkdir()
    (tmp_path / "elsewhere" / "in-use").mkdir(parents=True)
    (temporary / "pokergrade-link").symlink_to(tmp_path / "elsewhere")
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    rubric = rubric_file(tmp_path, "three_card", {"flush"})
    with scratch_folder() as folder:
        pokergrade(
            "check", reference("three_card"), "--rubric", rubric, env={"TMPDIR": str(temporary)}
        )
        assert folder.is_dir() and own.is_dir() and (tmp_path / "elsewhere" / "in-use").is_dir()
