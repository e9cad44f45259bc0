"""What a change of weights costs, beside the first run, for a class of 200."""

import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from measuring import ROOT, distinct_copy

STUDENTS = 200
SAMPLE = ROOT / "fixtures" / "class" / "five_card"


def timed_run(folder: Path) -> tuple[float, str]:
    """The seconds that an instructor waits, and the first line that they are told."""
    command = [sys.executable, "-m", "pokergrade", "grade", "class", "--rubric", "rubric.yaml"]
    start = time.perf_counter()
    done = subprocess.run([*command, "--out", "out"], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start, done.stdout.decode().splitlines()[0]


def main() -> None:
    rubric = (ROOT / "rubrics" / "five-card.yaml").read_text(encoding="utf-8")
    samples = cycle(sorted(path for path in SAMPLE.iterdir() if path.is_dir()))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(STUDENTS):
            distinct_copy(next(samples), folder / "class" / f"s{number}")
        (folder / "rubric.yaml").write_text(rubric, encoding="utf-8")
        first, said = timed_run(folder)
        print(f"First run: {said}")
        before = (folder / "out" / "grades.csv").read_bytes()
        (folder / "rubric.yaml").write_text(rubric.replace("points: 6", "points: 8"), "utf-8")
        second, said = timed_run(folder)
        print(f"New weights: {said}")
        assert (folder / "out" / "grades.csv").read_bytes() != before
    print(f"The second run took {second / first:.1%} of the time of the first.")


if __name__ == "__main__":
    main()
