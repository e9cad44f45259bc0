"""How many wrong mutants of the Python references the default check catches, beside 30 hands.

A mutant is wrong when it loses points on the classes or on `classify`, by default or under
--exhaustive. That asks a superset, so it is run only on what survives the default check, and is
skipped where it cannot differ:

1. For a mutant of deck.py, because the added hands are built without a deck.
2. For a five-card mutant that differs from the reference only in the argument of a `raise`, the
   default of a parameter, `__str__`, `__eq__`, `__hash__` or the names of ranks and suits. No legal
   hand reaches that code: the reference is graded on every hand with all of it taken out.

Exits with 1 if the default check misses a wrong mutant. Needs the `bench` extra.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import yaml
from measuring import ROOT
from mutating import (
    FILES,
    HAND_LOGIC,
    Mutant,
    assignment_of,
    every_mutant,
    hand_code,
    original,
    reference_of,
)

import pokergrade

SUITE = Path(__file__).with_name("hand_suite.py")
CALL_SECONDS = 0.5
CLASSES = ("card", "deck", "shuffle")
ROWS = {
    "poker_hand.py": ("poker_hand.py",),
    "classify": ("project2.py",),
    "Hand logic": HAND_LOGIC,
    "card.py": ("card.py",),
    "deck.py": ("deck.py",),
    "Card and Deck": ("card.py", "deck.py"),
    "All": FILES,
}


@dataclass(frozen=True)
class Outcome:
    """What became of one mutant."""

    mutant: Mutant
    fate: Literal["caught", "missed", "survived", "skipped"]
    """`missed`: only --exhaustive caught it. `skipped`: it survived, and that cannot differ."""
    faults: Sequence[str]
    suite_caught: bool

    @property
    def wrong(self) -> bool:
        return self.fate in ("caught", "missed")


@contextmanager
def solution(changes: Mapping[str, str]) -> Iterator[Path]:
    """A copy of a reference, with these files in place of its own."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "solution")
        shutil.copytree(reference_of(next(iter(changes))), folder)
        for file, source in changes.items():
            (folder / file).write_text(source, encoding="utf-8")
        yield folder


def faults_of(
    folder: Path, assignment: str, *, exhaustive: bool = False, without: Sequence[str] = ()
) -> list[str]:
    """A line for each finding that costs points on the classes or on `classify`."""
    built_in = ROOT / "rubrics" / f"{assignment.replace('_', '-')}.yaml"
    rubric = yaml.safe_load(built_in.read_text(encoding="utf-8"))
    rubric["criteria"] = [
        each
        for each in rubric["criteria"]
        if "group" not in each and each["id"] not in ("program", *without)
    ]
    rubric["limits"] = {"call_seconds": CALL_SECONDS}
    path = folder.with_name("rubric.yaml")
    path.write_text(yaml.safe_dump(rubric), encoding="utf-8")
    result = pokergrade.check(folder, rubric=path, exhaustive=exhaustive)
    lost = [each for each in result.criteria if each.status != "passed"]
    if result.provisional or (result.cut_short and not lost):
        raise RuntimeError(f"The grader did not reach a verdict:\n{result.to_json()}")
    return [
        f"{each.id}: {line}"
        for each in lost
        for line in [f"{f.message} {' '.join(f.cards)}".strip() for f in each.findings]
        or [each.status.value]
    ]


def suite_catches(folder: Path, assignment: str) -> bool:
    command = [sys.executable, "-B", "-S", "-E", SUITE, assignment, folder]
    return subprocess.run(command, capture_output=True, timeout=600).returncode != 0


def cannot_differ(mutant: Mutant) -> bool:
    """The two rules at the top of this file."""
    file = mutant.file
    return file == "deck.py" or (
        assignment_of(file) == "five_card"
        and hand_code(file, mutant.source) == hand_code(file, original(file))
    )


def grade(mutant: Mutant) -> Outcome:
    assignment = assignment_of(mutant.file)
    with solution({mutant.file: mutant.source}) as folder:
        by_suite = suite_catches(folder, assignment)
        if faults := faults_of(folder, assignment):
            return Outcome(mutant, "caught", faults, by_suite)
        if cannot_differ(mutant):
            return Outcome(mutant, "skipped", (), by_suite)
        faults = faults_of(folder, assignment, exhaustive=True)
        return Outcome(mutant, "missed" if faults else "survived", faults, by_suite)


def check_references() -> None:
    """A catch means nothing unless the unchanged references pass."""
    for file in HAND_LOGIC:
        with solution({file: original(file)}) as folder:
            assignment = assignment_of(file)
            if faults_of(folder, assignment) or suite_catches(folder, assignment):
                raise RuntimeError(f"The {assignment} reference does not pass.")


def check_second_rule() -> None:
    bare = {file: hand_code(file, original(file)) for file in ("card.py", "poker_hand.py")}
    with solution(bare) as folder:
        if faults := faults_of(folder, "five_card", exhaustive=True, without=CLASSES):
            raise RuntimeError(f"A legal hand reaches code that is taken not to matter: {faults}")


def print_table(outcomes: Sequence[Outcome]) -> None:
    row = "{:<14}{:>8}{:>7}{:>15}{:>10}".format
    print(row("", "Mutants", "Wrong", "Default check", "30 hands"))
    for title, files in ROWS.items():
        made = [each for each in outcomes if each.mutant.file in files]
        wrong = [each for each in made if each.wrong]
        caught = sum(each.fate == "caught" for each in wrong)
        print(row(title, len(made), len(wrong), caught, sum(each.suite_caught for each in wrong)))
    fates = [each.fate for each in outcomes]
    print(
        f"Survivors: {fates.count('survived')} passed --exhaustive, "
        f"and it cannot differ for {fates.count('skipped')}. "
        f"The 30-hand suite fails {sum(each.suite_caught and not each.wrong for each in outcomes)} "
        "of them."
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, metavar="N", help="grade only N of the mutants")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--jobs", type=int, default=2, help="mutants graded at once")
    parser.add_argument("--verbose", action="store_true", help="print each mutant's fate")
    options = parser.parse_args()
    if options.jobs < 1 or (options.sample is not None and options.sample < 1):
        parser.error("--jobs and --sample must be at least 1")

    mutants = every_mutant()
    if options.sample:
        mutants = random.Random(options.seed).sample(mutants, min(options.sample, len(mutants)))
    check_references()
    outcomes = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for each in pool.map(grade, mutants):
            outcomes.append(each)
            if options.verbose:
                suite = "caught" if each.suite_caught else "passed"
                print(f"{each.fate:<9}suite {suite}  {each.mutant}", flush=True)
    if any(each.fate == "skipped" and each.mutant.file != "deck.py" for each in outcomes):
        check_second_rule()

    print_table(outcomes)
    for each in outcomes:
        if each.fate == "missed":
            print(f"Only --exhaustive catches {each.mutant}", *each.faults, sep="\n    ")
    return int(any(each.fate == "missed" for each in outcomes))


if __name__ == "__main__":
    sys.exit(main())
