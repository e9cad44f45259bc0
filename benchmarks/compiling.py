"""What grading a C++ class costs, beside a plain build of the three class files."""

import os
import tempfile
from pathlib import Path

from measuring import ROOT, class_run, cpu_seconds

STUDENTS = 30
SOLUTION = ROOT / "reference" / "five_card" / "cpp"


def main() -> None:
    files = [SOLUTION / name for name in ("Card.cpp", "Deck.cpp", "PokerHand.cpp")]
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(CXX="g++", XDG_CACHE_HOME=str(Path(name, "cache")))
        graded = class_run(SOLUTION, STUDENTS, Path(name))
        plain = sorted(cpu_seconds(["g++", "-c", *files], Path(name)) for _ in range(5))[2]
    print(f"CPU a student, in a class of {STUDENTS}: {graded / plain:.2f} times a plain build")


if __name__ == "__main__":
    main()
