"""How the time and the peak memory of `grade` grow with the size of the class.

To keep it to minutes, the rubric is the five-card one with only `deck` and `files`. The class
repeats 20 Python samples, but every copy is distinct, so each is run in the sandbox and reported.
Memory is the sum over the whole process tree, with shared pages counted once, sampled every 0.1 s.
"""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

from enrolling import Sample, enrol, mix
from measuring import POKERGRADE, Cost, compile_bytecode, measure, verdict, write_rubric

CRITERIA = ("deck", "files")
SAMPLES = 20
MOST_TIME, MOST_MEMORY = 1.1, 1.5
"""The time is for each student: 11 times as long for 10 times as many."""


def grade(kinds: list[Sample], students: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        enrol(list(islice(cycle(kinds), students)), folder / "class")
        rubric = write_rubric("five-card", folder, lambda each: each["id"] in CRITERIA)
        command = [POKERGRADE, "grade", "class", "--rubric", rubric, "--out", "out"]
        cost = measure(command, folder, watch_memory=True)
        if len(list(folder.glob("out/students/*/result.json"))) != students:
            raise RuntimeError("Some students have no result.")
    print(
        f"{students:,} students: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU time, "
        f"{cost.peak_megabytes:.0f} MB",
        flush=True,
    )
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", type=int, default=200, metavar="N", help="the smaller class")
    parser.add_argument("--large", type=int, default=2000, metavar="N", help="the larger class")
    options = parser.parse_args()
    if not 0 < options.small < options.large:
        parser.error("--small must be at least 1, and less than --large")
    compile_bytecode()
    kinds = mix("five_card", "python", SAMPLES)
    print(f"Python students, on the five-card rubric with only {' and '.join(CRITERIA)}")
    small, large = grade(kinds, options.small), grade(kinds, options.large)
    for what, ratio, most in (
        ("Time", large.seconds / small.seconds, MOST_TIME * options.large / options.small),
        ("Peak memory", large.peak_megabytes / small.peak_megabytes, MOST_MEMORY),
    ):
        print(f"{verdict(ratio <= most):<8}{what}: {ratio:.2f} times (at most {most:.3g})")


if __name__ == "__main__":
    main()
