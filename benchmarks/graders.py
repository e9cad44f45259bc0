"""Each grader, set up and run on a class of five-card submissions in its cheapest documented way.

Only grading is measured. Preparing the assignment and reading the marks back are not.
"""

import csv
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from sys import executable

from hand_suite import FIVE_CARD_HANDS
from measuring import POKERGRADE, ROOT, measure, write_rubric
from uv import find_uv_bin

from pokergrade.grading.exams import NO_EXPERIMENTS

PEERS = Path(__file__).with_name("peers")
SUITE = Path(__file__).with_name("hand_suite.py")
JOBS = 2
"""Our workers. Each has a start-up, so their number must not depend on the machine."""
SUITE_HANDS = sum(map(len, FIVE_CARD_HANDS.values()))


@dataclass(frozen=True)
class Graded:
    """What one grader made of a class, in the order of its students."""

    cpu_seconds: float
    failed: Sequence[bool]
    hands: Sequence[int]


def installed(peer: str) -> Path:
    """The `bin` folder of a peer's own environment, which is kept until its pins change."""
    pins, home = PEERS / peer / "requirements.txt", ROOT / "build" / "peers" / peer
    stamp = home / pins.name
    if not stamp.exists() or stamp.read_bytes() != pins.read_bytes():
        print(f"Installing {peer} in {home.relative_to(ROOT)}", flush=True)
        shutil.rmtree(home, ignore_errors=True)
        uv = [find_uv_bin(), "--quiet"]
        subprocess.run([*uv, "venv", "--python", executable, home], check=True)
        install = ["pip", "install", "--compile-bytecode", "--python", home / "bin" / "python"]
        subprocess.run([*uv, *install, "-r", pins], check=True)
        shutil.copy(pins, stamp)
    return home / "bin"


def activated(peer: str, folder: Path) -> dict[str, object]:
    """The variables of a peer's environment, without the user's own kernels and configuration."""
    names = ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    path = f"{installed(peer)}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, **{name: folder / name.lower() for name in names}}


def pokergrade(
    students: Sequence[Path], folder: Path, *, whole: bool, causes: bool = True
) -> Graded:
    """One `grade`, from an empty cache. A student fails by losing a behaviour point.

    Without `causes`, no edits are tried to find the line of a fault. No peer does that either.
    """
    rubric = write_rubric("five-card", folder, lambda each: whole or "group" not in each)
    command = [POKERGRADE, "grade", students[0].parent, "--rubric", rubric, "--out", "out"]
    env = {"CXX": "g++", "XDG_CACHE_HOME": folder / "cache"}
    env |= {} if causes else {NO_EXPERIMENTS: 1}
    cost = measure([*command, "--jobs", JOBS], folder, env=env)
    failed, hands = [], []
    for student in students:
        result = json.loads(Path(folder, "out/students", student.name, "result.json").read_bytes())
        marks = {each["id"]: each for each in result["criteria"] if each["group"] == "behaviour"}
        statuses = {each["status"] for each in marks.values()}
        if "error" in statuses:
            raise RuntimeError(f"pokergrade reached no verdict on {student.name}.")
        failed.append(bool(statuses - {"passed", "manual"}))
        tried = re.match(r"[\d,]+", marks["one_pair"]["tried"])
        hands.append(int(tried[0].replace(",", "")) if tried else 0)
    return Graded(cost.cpu_seconds, failed, hands)


def check50(students: Sequence[Path], folder: Path, *, language: str) -> Graded:
    """`check50 --dev` in each student's folder, as it has no command for a class."""
    checks = shutil.copytree(PEERS / "check50" / language, folder / "checks")
    shutil.copy(SUITE, checks)
    report = folder / "report.json"
    command = [installed("check50") / "check50", "--dev", checks, "-o", "json"]
    cpu_seconds, failed = 0.0, []
    for student in students:
        cost = measure([*command, "--output-file", report], student, exits=(0, 1))
        cpu_seconds += cost.cpu_seconds
        said = json.loads(report.read_bytes())
        report.unlink()
        if "error" in said:
            raise RuntimeError(f"check50 reached no verdict on {student.name}: {said['error']}")
        failed.append(not all(each["passed"] for each in said["results"]))
    return _by_suite(cpu_seconds, failed)


def otter(students: Sequence[Path], folder: Path) -> Graded:
    """`otter.api.grade_submission` without Docker, on a zip of a notebook and the modules."""
    tools, env = installed("otter"), activated("otter", folder)
    shutil.copytree(PEERS / "otter" / "tests", folder / "tests")
    shutil.copy(SUITE, folder)
    measure([tools / "otter", "generate", SUITE.name], folder, env=env)
    for student in students:
        work = shutil.copytree(student, folder / "work" / student.name)
        shutil.copy(PEERS / "otter" / "poker.ipynb", work)
        shutil.make_archive(str(folder / "zips" / student.name), "zip", work)
    cost = measure([tools / "python", PEERS / "otter" / "grade_class.py", "zips"], folder, env=env)
    failed = json.loads((folder / "failed.json").read_bytes())
    return _by_suite(cost.cpu_seconds, [failed[student.name] for student in students])


def nbgrader(students: Sequence[Path], folder: Path) -> Graded:
    """One `nbgrader autograde`, on notebooks of test cells with the modules beside them."""
    tool, env = installed("nbgrader") / "nbgrader", activated("nbgrader", folder)
    source = folder / "source" / "poker"
    source.mkdir(parents=True)
    shutil.copy(PEERS / "nbgrader" / "poker.ipynb", source)
    shutil.copy(SUITE, source)
    measure([tool, "generate_assignment", "poker"], folder, env=env)
    for student in students:
        work = shutil.copytree(student, folder / "submitted" / student.name / "poker")
        shutil.copytree(folder / "release" / "poker", work, dirs_exist_ok=True)
    cost = measure([tool, "autograde", "poker"], folder, env=env)
    measure([tool, "export"], folder, env=env)
    with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        failed = {row["student_id"]: float(row["score"]) < float(row["max_score"]) for row in rows}
    if len(list(folder.glob("autograded/*/poker/poker.ipynb"))) != len(students):
        raise RuntimeError("nbgrader left some students out.")
    return _by_suite(cost.cpu_seconds, [failed[student.name] for student in students])


def _by_suite(cpu_seconds: float, failed: Sequence[bool]) -> Graded:
    """A peer is credited with every hand, even where an assert stopped it early."""
    return Graded(cpu_seconds, failed, [SUITE_HANDS] * len(failed))
