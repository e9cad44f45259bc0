"""How many instructors' solutions give a working rubric with no edit."""

import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import yaml
from measuring import POKERGRADE, ROOT

import pokergrade
from pokergrade.assignments.rubrics import load_rubric

COURSES = ROOT / "fixtures" / "courses"


@dataclass(frozen=True)
class Trial:
    """What came of setting up one course."""

    said: str
    seconds: float
    ready: bool = False
    """The command exited with 0, and found the rules that the solution's author stated."""
    caught: bool = False
    """The solution with its author's fault lost points for behaviour."""


def try_course(course: Path, folder: Path) -> Trial:
    about = yaml.safe_load((course / "about.yaml").read_text(encoding="utf-8"))
    file = folder / "rubric.yaml"
    command = [POKERGRADE, "rubric", "new", file, "--solution", course / "solution"]
    if (course / "starter").is_dir():
        command += ["--starter", course / "starter"]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    seconds, said = time.perf_counter() - start, done.stdout + done.stderr
    if done.returncode:
        return Trial(said, seconds)
    rules = load_rubric(file).rules
    faulty = shutil.copytree(course / "solution", folder / "faulty") / about["fault"]["file"]
    text = faulty.read_text(encoding="utf-8").replace(about["fault"]["old"], about["fault"]["new"])
    faulty.write_text(text, encoding="utf-8")
    marks = pokergrade.check(folder / "faulty", rubric=file).criteria
    caught = any(each.points_lost for each in marks if each.group == "behaviour")
    return Trial(said, seconds, (rules.ace, rules.royal) == (about["ace"], about["royal"]), caught)


def main() -> None:
    trials = []
    for course in [COURSES / name for name in sys.argv[1:]] or sorted(COURSES.iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            trials.append(trial := try_course(course, Path(folder)))
        print(f"{course.name:<16} {trial.seconds:3.0f} s  {trial.ready=}  {trial.caught=}")
        print("" if trial.ready else trial.said, end="", flush=True)
    print(f"\nOf {len(trials)} solutions, set up with no edit: {sum(t.ready for t in trials)}")
    print(f"Planted faults caught: {sum(t.caught for t in trials)}")


if __name__ == "__main__":
    main()
