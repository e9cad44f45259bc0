"""A fixed class of correct and faulty submissions, the same for every grader."""

import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import ROOT, distinct_copy

sys.path.append(str(ROOT / "tests"))
import samples


@dataclass(frozen=True)
class Sample:
    """What a student hands in."""

    name: str
    faulty: bool
    source: Path | samples.Fault

    def write(self, folder: Path) -> None:
        """Make a copy that is unlike every other."""
        with TemporaryDirectory() as built:
            source = self.source
            distinct_copy(source if isinstance(source, Path) else source.build(Path(built)), folder)


def mix(assignment: str, language: str, students: int, without: Sequence[str] = ()) -> list[Sample]:
    """Correct and faulty samples in turn, starting with the reference. Nobody picks them.

    Each kind comes in a seeded order, and repeats only when all of that kind have been used.
    """
    edited = [
        Sample(fault.name, bool(fault.loses), fault)
        for fault in samples.faults(language)
        if fault.assignment == assignment
    ]
    correct = [Sample(path.name, False, path) for path in samples.correct(assignment, language)]
    correct += [each for each in edited if not each.faulty]
    correct = [each for each in correct if each.name not in without]
    reference = Sample("reference", False, samples.reference(assignment, language))
    rights = cycle([reference, *_shuffled(correct)])
    wrongs = cycle(_shuffled([each for each in edited if each.faulty]))
    return [next(kind) for kind in islice(cycle([rights, wrongs]), students)]


def _shuffled(found: list[Sample]) -> list[Sample]:
    return random.Random(0).sample(found, len(found))


def enrol(handed_in: list[Sample], folder: Path) -> list[Path]:
    """Write a folder for each student."""
    students = [folder / f"s{number:05}" for number in range(len(handed_in))]
    for sample, student in zip(handed_in, students, strict=True):
        sample.write(student)
    return students
