"""pokergrade beside check50, Otter and nbgrader, on the same five-card submissions.

The peers get the 30-hand suite of hand_suite.py, and are installed under build/peers. No sample is
left out for being hard on a peer, so the correct ones include some that stray from the
assignment's file names or spellings. Those that a grader fails are named. A class has every
correct sample but the very slow one, and 96 students have every fault too. One more Python class
has the slow sample in it.

CPU time a student is that of the whole class, start-up included, divided by its size. The goals
are judged on that. Ours starts from an empty cache, so it includes precompiling C++ headers. Each
grader also grades the first two students alone, and taking that run away gives the cost of each
further student, which a large class approaches.

A self-check is `pokergrade check` on the C++ reference, which was checked before and has since had
`PokerHand.cpp` edited. Beside it, g++ builds the program and the tests with one command each.
"""

import argparse
import math
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median

import graders
from enrolling import Sample, enrol, mix
from exhaustive import bare_loop
from graders import JOBS, Graded
from measuring import POKERGRADE, ROOT, compile_bytecode, measure, verdict

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.poker.five_card import every_kind
from pokergrade.poker.tiers import Batch

Grader = Callable[[Sequence[Path], Path], Graded]
WHOLE, BEHAVIOUR = "pokergrade, whole rubric", "pokergrade, behaviour"
NO_CAUSES = "  the same, with no causes"
GRADERS: Mapping[str, Mapping[str, Grader]] = {
    "python": {
        WHOLE: partial(graders.pokergrade, whole=True),
        NO_CAUSES: partial(graders.pokergrade, whole=True, causes=False),
        BEHAVIOUR: partial(graders.pokergrade, whole=False),
        "check50": partial(graders.check50, language="python"),
        "Otter": graders.otter,
        "nbgrader": graders.nbgrader,
    },
    "cpp": {
        BEHAVIOUR: partial(graders.pokergrade, whole=False),
        NO_CAUSES: partial(graders.pokergrade, whole=False, causes=False),
        "check50": partial(graders.check50, language="cpp"),
    },
}
TITLES = {"python": "Python", "cpp": "C++"}
SLOW = "slow"
TURNS = 5
REFERENCE = ROOT / "reference" / "five_card" / "cpp"
CLASSES = ("Card.cpp", "Deck.cpp", "PokerHand.cpp")


@dataclass(frozen=True)
class Showing:
    """How one grader did. The costs are CPU seconds."""

    a_student: float
    each_further: float
    hands: Sequence[int]
    missed: Sequence[str]
    wrongly_failed: Sequence[str]


def run(grader: Grader, handed_in: list[Sample]) -> Graded:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "course")
        folder.mkdir()
        graded = grader(enrol(handed_in, Path(name, "class")), folder)
    if graded.failed[0]:
        raise RuntimeError(f"The reference fails, so nothing can be compared: {grader}")
    return graded


def showing(grader: Grader, handed_in: list[Sample]) -> Showing:
    first, graded = run(grader, handed_in[:JOBS]), run(grader, handed_in)
    marks = list(zip(handed_in, graded.failed, strict=True))
    return Showing(
        a_student=graded.cpu_seconds / len(handed_in),
        each_further=(graded.cpu_seconds - first.cpu_seconds) / (len(handed_in) - JOBS),
        hands=graded.hands,
        missed=[each.name for each, failed in marks if each.faulty and not failed],
        wrongly_failed=[each.name for each, failed in marks if failed and not each.faulty],
    )


def print_class(title: str, handed_in: list[Sample], showings: Mapping[str, Showing]) -> None:
    faulty, unit = sum(each.faulty for each in handed_in), showings["check50"].a_student
    print(f"\n{title}, {len(handed_in)} students. CPU time is in check50's, here {unit:.2f} s.")
    row = "{:<27}{:>14}{:>14}{:>13}{:>8}{:>15}{:>16}".format
    costs = ("CPU a student", "Each further")
    print(row("", *costs, "Hands: mean", "fewest", "Faults caught", "Correct failed"))
    for name, each in showings.items():
        print(
            row(
                name,
                f"{each.a_student / unit:.2f}",
                f"{each.each_further / unit:.2f}",
                f"{mean(each.hands):,.0f}",
                f"{min(each.hands):,}",
                f"{faulty - len(each.missed)} of {faulty}",
                f"{len(each.wrongly_failed)} of {len(handed_in) - faulty}",
            )
        )
    for name, each in showings.items():
        for what, names in ("misses", each.missed), ("fails the correct", each.wrongly_failed):
            if names:
                print(f"{name} {what}: {', '.join(dict.fromkeys(names))}", flush=True)


def with_the_slow_sample(students: int, without: Sequence[str]) -> float:
    """Our CPU time on the whole rubric, in nbgrader's."""
    handed_in = mix("five_card", "python", students, without)
    if not any(each.name == SLOW for each in handed_in):
        return math.nan
    ours, theirs = (run(GRADERS["python"][name], handed_in) for name in (WHOLE, "nbgrader"))
    return ours.cpu_seconds / theirs.cpu_seconds


def self_check() -> float:
    """Our CPU time, in that of the plain builds: the medians of runs that take turns."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        work = shutil.copytree(REFERENCE, folder / "work")
        env = {"CXX": "g++", "XDG_CACHE_HOME": folder / "cache"}
        measure([POKERGRADE, "check"], work, env=env)
        turns = []
        for turn in range(TURNS):
            with (work / CLASSES[-1]).open("a", encoding="utf-8") as edited:
                edited.write(f"\n// Edit number {turn}.\n")
            builds = (
                measure(["g++", "-std=c++17", program, *CLASSES, "-o", folder / "built"], work)
                for program in ("poker.cpp", "testPoker.cpp")
            )
            plain = sum(each.cpu_seconds for each in builds)
            turns.append((measure([POKERGRADE, "check"], work, env=env).cpu_seconds, plain))
    ours, theirs = map(median, zip(*turns, strict=True))
    return ours / theirs


def print_floors(students: int, nbgrader: float, check50: float) -> None:
    """What no harness can save, given each peer's CPU seconds a student."""
    kinds = Batch.of(load_rubric("five-card").oracle, every_kind())
    slow = bare_loop([kinds], ROOT / "fixtures" / "correct" / "five_card" / "python" / SLOW)
    with tempfile.TemporaryDirectory() as name:
        build = ["g++", "-std=c++17", "poker.cpp", *CLASSES, "-o", Path(name, "built")]
        plain = median(measure(build, REFERENCE).cpu_seconds for _ in range(TURNS))
    print(
        "\nThe slow sample's own methods, on one hand of each kind: "
        f"{slow / students / nbgrader:.2f} of nbgrader's CPU for the class.\n"
        "One plain build of the C++ reference's program: "
        f"{plain / check50:.2f} of check50's CPU a student."
    )


def help_time() -> float:
    """The time that a person waits, in nbgrader's: the medians of runs that take turns."""
    with tempfile.TemporaryDirectory() as name:
        folder, tools = Path(name), (POKERGRADE, graders.installed("nbgrader") / "nbgrader")
        env = graders.activated("nbgrader", folder)
        turns = [
            [measure([tool, "--help"], folder, env=env).seconds for tool in tools]
            for _ in range(TURNS)
        ]
    ours, theirs = map(median, zip(*turns, strict=True))
    return ours / theirs


def print_goals(goals: Sequence[tuple[str, float, float]]) -> None:
    row = "{:<62}{:>9}{:>6}  {}".format
    print("\n" + row("With start-up included", "Measured", "Goal", ""))
    for title, measured, goal in goals:
        if not math.isnan(measured):
            print(row(title, f"{measured:.2f}", goal, verdict(measured <= goal)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=20, metavar="N", help="in each class")
    parser.add_argument("--without", nargs="*", default=[], metavar="NAME", help="correct samples")
    arguments = parser.parse_args()
    students = arguments.students
    if students <= JOBS:
        parser.error(f"--students must be more than {JOBS}")
    compile_bytecode()
    for peer in "check50", "otter", "nbgrader":
        graders.installed(peer)
    costs = {}
    for language, entered in GRADERS.items():
        handed_in = mix("five_card", language, students, [*arguments.without, SLOW])
        showings = {name: showing(each, handed_in) for name, each in entered.items()}
        print_class(TITLES[language], handed_in, showings)
        costs[language] = {name: each.a_student for name, each in showings.items()}
    python, cpp = costs["python"], costs["cpp"]
    print_floors(students, python["nbgrader"], cpp["check50"])
    slowed = with_the_slow_sample(students, arguments.without)
    print_goals(
        [
            ("Python, whole rubric, in nbgrader's CPU", python[WHOLE] / python["nbgrader"], 1),
            ("The same, with the slow sample in the class", slowed, 1.5),
            ("C++, behaviour, in check50's CPU", cpp[BEHAVIOUR] / cpp["check50"], 1),
            ("C++ self-check after editing one file, in plain builds' CPU", self_check(), 0.8),
            ("`pokergrade --help`, in the time of `nbgrader --help`", help_time(), 0.2),
        ]
    )


if __name__ == "__main__":
    main()
