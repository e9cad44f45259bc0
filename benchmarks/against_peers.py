"""pokergrade beside check50, Otter and nbgrader, on the same five-card submissions.

The peers get the 30-hand suite of hand_suite.py, and are installed under build/peers. No sample is
left out for being hard on a peer, so the correct ones include some that stray from the
assignment's file names or spellings. Those that a grader fails are named. The default class has
every correct sample, even the very slow one, and 96 students have every fault too.

CPU time a student is that of the whole class, start-up included, divided by its size. The targets
are judged on that. Ours starts from an empty cache, so it includes precompiling C++ headers. Each
grader also grades the first two students alone, and taking that run away gives the cost of each
further student, which a large class approaches.
"""

import argparse
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median

import graders
from enrolling import Sample, enrol, mix
from graders import JOBS, Graded
from measuring import POKERGRADE, compile_bytecode, measure, verdict

Grader = Callable[[Sequence[Path], Path], Graded]
WHOLE, BEHAVIOUR = "pokergrade, whole rubric", "pokergrade, behaviour"
GRADERS: Mapping[str, Mapping[str, Grader]] = {
    "python": {
        WHOLE: partial(graders.pokergrade, whole=True),
        BEHAVIOUR: partial(graders.pokergrade, whole=False),
        "check50": partial(graders.check50, language="python"),
        "Otter": graders.otter,
        "nbgrader": graders.nbgrader,
    },
    "cpp": {
        BEHAVIOUR: partial(graders.pokergrade, whole=False),
        "check50": partial(graders.check50, language="cpp"),
    },
}
TITLES = {"python": "Python", "cpp": "C++"}
# The language, our rubric, the peer, the most CPU time and the fewest hands, as multiples of its.
TARGETS = (
    ("python", WHOLE, "nbgrader", 1, None),
    ("python", WHOLE, "Otter", 0.5, None),
    ("python", BEHAVIOUR, "check50", 1.5, 1000),
    ("cpp", BEHAVIOUR, "check50", 1, 1000),
)
HELP_RUNS, HELP_TARGET = 3, 0.2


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
    row = "{:<25}{:>14}{:>14}{:>13}{:>8}{:>15}{:>16}".format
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


def print_targets(showings: Mapping[str, Mapping[str, Showing]]) -> None:
    print("\nTargets, with start-up included")
    for language, rubric, peer, most, fewest in TARGETS:
        ours, theirs = showings[language][rubric], showings[language][peer]
        cpu, hands = ours.a_student / theirs.a_student, mean(ours.hands) / mean(theirs.hands)
        figures = f"{cpu:.2f} times {peer}'s CPU time (at most {most})"
        if fewest:
            figures += f", {hands:,.0f} times the hands (at least {fewest:,})"
        met = cpu <= most and hands >= (fewest or 0)
        print(f"{verdict(met):<8}{TITLES[language]}, {rubric}: {figures}")


def print_help_target() -> None:
    """The time that a person waits: the median of runs that take turns."""
    with tempfile.TemporaryDirectory() as name:
        folder, tools = Path(name), (POKERGRADE, graders.installed("nbgrader") / "nbgrader")
        env = graders.activated("nbgrader", folder)
        turns = [
            [measure([tool, "--help"], folder, env=env).seconds for tool in tools]
            for _ in range(HELP_RUNS)
        ]
    ours, theirs = map(median, zip(*turns, strict=True))
    figures = f"{ours / theirs:.2f} of the time of `nbgrader --help` (under {HELP_TARGET})"
    print(f"{verdict(ours / theirs < HELP_TARGET):<8}`pokergrade --help`: {figures}")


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
    showings = {}
    for language, entered in GRADERS.items():
        handed_in = mix("five_card", language, students, arguments.without)
        showings[language] = {name: showing(each, handed_in) for name, each in entered.items()}
        print_class(TITLES[language], handed_in, showings[language])
    print_targets(showings)
    print_help_target()


if __name__ == "__main__":
    main()
