"""The package works when it is installed away from the checkout, and holds no solution."""

import subprocess
import sys
import zipfile

import pytest

from grader import copy_of
from samples import ROOT


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
    return tmp_path / "clone"


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_check_and_grade_work_once_installed(source, clone, tmp_path):
    uv = [sys.executable, "-m", "uv"]
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(*uv, "build", "--wheel", "--python", sys.executable, "-o", tmp_path, cwd=clone)
        [package] = tmp_path.glob("*.whl")
        with zipfile.ZipFile(package) as wheel:
            names = wheel.namelist()
            assert not [name for name in names if b"def is_ten_to_ace" in wheel.read(name)]
    run(*uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(*uv, "pip", "install", "--python", "env", package, cwd=tmp_path)
    command = tmp_path / "env" / "bin" / "pokergrade"
    copy_of("three_card", tmp_path / "class" / "ab12")
    assert "Five-card" in run(command, "check", copy_of("five_card", tmp_path / "5"), cwd=tmp_path)
    run(command, "grade", "class", "--rubric", "three-card", "--out", "out", cwd=tmp_path)
    assert (tmp_path / "out" / "students" / "ab12" / "report.html").exists()
