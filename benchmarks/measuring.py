"""What the benchmarks share: a class of copies, and the cost of a command."""

import resource
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent


def cpu_seconds(command: Sequence[object], folder: Path | None = None) -> float:
    """The CPU time of a command and of all that it started."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_megabytes() -> float:
    """The most memory that any one process has held, of all the commands run so far."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def distinct_copy(solution: Path, folder: Path) -> None:
    """Equal submissions are graded once, so each file of a copy gets a comment of its own."""
    shutil.copytree(solution, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for path in folder.iterdir():
        if mark := {".py": "#", ".cpp": "//"}.get(path.suffix):
            path.write_bytes(path.read_bytes() + f"\n{mark} Copy {folder.name}.\n".encode())


def class_run(solution: Path, students: int, folder: Path, *, whole: bool = False) -> float:
    """CPU seconds a student to grade copies of a solution, by default on its classes alone."""
    rubric = yaml.safe_load((ROOT / "rubrics" / "five-card.yaml").read_text(encoding="utf-8"))
    rubric["criteria"] = [
        each
        for each in rubric["criteria"]
        if whole or ("group" not in each and each["id"] != "program")
    ]
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric))
    for number in range(students):
        distinct_copy(solution, folder / "class" / f"s{number}")
    command = [sys.executable, "-m", "pokergrade", "grade", "class", "--rubric", "rubric.yaml"]
    return cpu_seconds([*command, "--out", "out"], folder) / students
