"""How often the line that a faulty sample is shown is one that was edited to make it.

Causes that an edit confirms are switched off, so this measures what is left for the other faults.
Usage: likely_lines.py LANGUAGE [EVERY], to take one sample in EVERY.
"""

import difflib
import os
import sys
import tempfile
import time
from pathlib import Path

from measuring import ROOT

from pokergrade.grading.exams import NO_EXPERIMENTS

sys.path.insert(0, str(ROOT / "tests"))

from grader import graded
from samples import Fault, faults, reference


def edited_lines(fault: Fault, folder: Path) -> set[tuple[str, int]]:
    """The lines that differ from the reference. A deletion counts for the line after it."""
    found = set()
    for name in {each.file for each in fault.edits}:
        folders = (reference(fault.assignment, fault.language), folder)
        old, new = ((each / name).read_text(encoding="utf-8").splitlines() for each in folders)
        for kind, _, _, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
            lines = range(first, max(last, first + 1)) if kind != "equal" else ()
            found |= {(name, number + 1) for number in lines}
    return found


def main(language: str, every: str = "1") -> None:
    sample = [each for each in faults(language) if each.loses][:: int(every)]
    before = after = unplaced = 0
    started = time.monotonic()
    for fault in sample:
        with tempfile.TemporaryDirectory() as scratch:
            folder = fault.build(Path(scratch, "work"))
            result = graded(folder, fault.assignment, fault.loses)
            edited = edited_lines(fault, folder)
        examples = [each.example for each in result.diagnoses if each.example]
        first = [*examples, *(it for each in result.criteria for it in each.findings)][0]
        plain, likely = (
            [(each.file, each.line) for each in frames[-1:]]
            for frames in (first.sure_frames, first.frames)
        )
        before += not edited.isdisjoint(plain)
        after += (hit := not edited.isdisjoint(likely))
        unplaced += not hit and plain == likely
        told = [each.id for each in result.diagnoses]
        miss = f"{likely}, not {sorted(number for _, number in edited)}"
        print(f"{fault!s:<48} {'right' if hit else miss} {told}", flush=True)
    print(f"\nOf {len(sample)} faults, in {time.monotonic() - started:.0f} s:")
    print(f"At an edited line without the likely lines: {before}")
    print(f"At an edited line with them: {after}")
    print(f"Elsewhere, with no likely line offered: {unplaced}")


if __name__ == "__main__":
    os.environ[NO_EXPERIMENTS] = "1"
    main(*sys.argv[1:])
