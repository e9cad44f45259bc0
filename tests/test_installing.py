"""The package works when it is installed away from the checkout, and holds no solution."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from grader import copy_of, rubric_file
from samples import ROOT

UV = [sys.executable, "-m", "uv"]
WRAPS = ("project2.py", "low == ACE and middle == QUEEN and", "low == ACE and middle < 12 and")
MARKER = "zebra-crossing"


def run(*command, cwd, status=0):
    # With no bytecode, every command would compile each library that it imports.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def install(package, folder):
    """The folder of commands of a new environment."""
    run(*UV, "venv", "--python", sys.executable, ".venv", cwd=folder)
    run(*UV, "pip", "install", "--python", ".venv", package, cwd=folder)
    return folder / ".venv" / "bin"


def unpacked(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def clone(tmp_path_factory):
    """The committed tree."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, folder, cwd=folder)
    return folder


def test_the_wheel_holds_no_solution_and_works_once_installed(clone, tmp_path):
    run(*UV, "build", "--wheel", "--python", sys.executable, "-o", tmp_path, cwd=clone)
    [wheel] = tmp_path.glob("*.whl")
    assert not [name for name, held in unpacked(wheel).items() if b"is_ten_to_ace" in held]
    command = install(wheel, tmp_path) / "pokergrade"
    assert "Five-card" in run(command, "check", copy_of("five_card", tmp_path / "5"), cwd=tmp_path)


@pytest.mark.slow
def test_a_kit_gives_the_instructors_score_and_keeps_the_secrets(clone, tmp_path):
    command = install(f"git+{clone.as_uri()}", tmp_path) / "pokergrade"
    for name, answer in (("secret", MARKER), ("shown", "Illegal Input")):
        test = f"def test_it(student):\n    assert student.classify(1, 1, 1) == {answer!r}\n"
        (tmp_path / f"test_{name}.py").write_text(test)
    hands = [{"cards": "KS AH 2D", "name": MARKER}]
    secret = {"points": 2, "hidden": True, "hint": MARKER}
    more = [
        {"id": "shown", "points": 1, "check": "pytest", "options": {"file": "test_shown.py"}},
        {**secret, "id": "wraps", "check": "straight", "options": {"hands": hands}},
        {**secret, "id": "tests", "check": "pytest", "options": {"file": "test_secret.py"}},
    ]
    rubric = rubric_file(tmp_path, "three_card", more=more)
    release = ["release", "--rubric", rubric, "--language", "python", "--out"]
    run(command, *release, "released", cwd=tmp_path)
    kit = shutil.move(tmp_path / "released", tmp_path / "laptop")
    [wheel] = kit.glob(".pokergrade/*.whl")
    seen = [path.read_bytes() for path in kit.rglob("*") if path.is_file()]
    seen += unpacked(wheel).values()

    student = install(wheel, copy_of("three_card", kit, WRAPS))
    outputs = ["--json", "r.json", "--html", "r.html", "--junit", "r.xml"]
    said = run(student / "pokergrade", "check", *outputs, cwd=kit, status=1)
    said += run(student / "pytest", "-k", "names", cwd=kit)
    said += run(student / "pokergrade", "pack", "--out", tmp_path / "class/ab12.zip", cwd=kit)
    assert "4 more points are graded later" in said and "another version" not in said

    run(command, "grade", "class", "--rubric", rubric, "--out", "out", cwd=tmp_path)
    returned = tmp_path / "out/students/ab12"
    own, real = (json.loads(p.read_bytes()) for p in (kit / "r.json", returned / "result.json"))
    assert own["criteria"] == [each for each in real["criteria"] if not each["hidden"]]
    assert 0 < own["score"] < own["max_score"] == 26
    assert MARKER in (tmp_path / "out/instructor/ab12.html").read_text("utf-8")
    seen += [said.encode(), *(p.read_bytes() for p in (*kit.glob("r.*"), *returned.iterdir()))]
    assert not [content for content in seen if MARKER.encode() in content]

    run(student / "pokergrade", *release, "again", cwd=tmp_path)
    assert (tmp_path / "again/.pokergrade" / wheel.name).read_bytes() == wheel.read_bytes()
