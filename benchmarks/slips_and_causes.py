"""How many planted slips are mended, and how many planted errors are explained at their line.

Each is planted in one of the correct samples. One that costs nothing, or an error that does not
build, is drawn again. Times are elapsed, and each is set beside another from the same run.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from measuring import ROOT
from planting import ERRORS, SLIPS, Planted, plant

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.assess import Settings, assess
from pokergrade.intake import read_submission
from pokergrade.result import Result
from pokergrade.result.scoring import score

CORRECT = ROOT / "fixtures" / "correct"
LANGUAGES = ("python", "cpp")


@dataclass(frozen=True)
class Outcome:
    """What became of one planted change."""

    planted: Planted
    fate: str
    told: str
    seconds: float
    usual: float
    """For a slip the time of the sample as it was, and for an error the time with no trials."""

    @property
    def ratio(self) -> float:
        return self.seconds / self.usual


def graded(solution: Path, planted: Planted | None, *, trials: bool = True) -> tuple[Result, float]:
    rubric = load_rubric(solution.parts[-3].replace("_", "-"))
    with tempfile.TemporaryDirectory() as scratch:
        work = shutil.copytree(solution, Path(scratch, "work"))
        if planted:
            (work / planted.file).write_text(planted.text, encoding="utf-8")
        start = time.perf_counter()
        found = assess(read_submission(work), rubric, Settings(experiments=trials))
        return score(found, rubric), time.perf_counter() - start


@cache
def as_it_was(solution: Path) -> tuple[Result, float]:
    return graded(solution, None)


def behaviour(result: Result) -> list[float | None]:
    return [each.score for each in result.criteria if each.group == "behaviour"]


def try_slip(planted: Planted) -> Outcome | None:
    before, usual = as_it_was(planted.solution)
    result, seconds = graded(planted.solution, planted)
    is_right = behaviour(result) == behaviour(before)
    if result.slips:
        fate = "mended" if is_right else "mended wrongly"
    elif is_right:
        return None
    else:
        fate = f"not mended, and {'queued' if result.attention or result.provisional else 'scored'}"
    told = " ".join(f"{each.at}: {each.change}" for each in result.slips)
    return Outcome(planted, fate, told, seconds, usual)


def try_error(planted: Planted) -> Outcome | None:
    plain, usual = graded(planted.solution, planted, trials=False)
    findings = [it for each in plain.criteria if each.group == "behaviour" for it in each.findings]
    unbuilt = plain.slips or any("does not compile" in each.message for each in findings)
    if unbuilt or not findings:
        return None
    result, seconds = graded(planted.solution, planted)
    confirmed = [each.example for each in result.diagnoses if each.confirmed and each.example]
    examples = [each.example for each in result.diagnoses if each.example]
    first = [*examples, *(it for each in result.criteria for it in each.findings)][:1]
    places = [(at.file, at.line) for each in confirmed or first for at in each.frames[-1:]]
    where = "at its line" if places == [(planted.file, planted.line)] else "elsewhere"
    fate = f"confirmed {where}" if confirmed else f"not confirmed, and shown {where}"
    told = " ".join(f"{each.id}: {each.message}" for each in result.diagnoses)
    return Outcome(planted, fate, f"{places} {told}", seconds, usual)


def trials(part: str, seed: int, count: int, folder: Path) -> list[Outcome]:
    """So many distinct changes, in the samples of one assignment and language."""
    chance = random.Random(f"{part} {seed} {folder.relative_to(CORRECT).as_posix()}")
    solutions = [each for each in sorted(folder.iterdir()) if each.name != "slow"]
    kinds, attempt = (SLIPS, try_slip) if part == "slips" else (ERRORS, try_error)
    tried, outcomes = set(), []
    while len(outcomes) < count:
        planted = plant(solutions, kinds[folder.name], chance)
        if planted not in tried and (found := attempt(planted)):
            outcomes.append(found)
            print(f"{found.fate}, x{found.ratio:.1f}: {planted}\n    {found.told}", flush=True)
        tried.add(planted)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("slips", "errors"))
    parser.add_argument(
        "--count", type=int, default=100, help="shared among assignments and languages"
    )
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=2, help="graded at once")
    options = parser.parse_args()
    folders = [
        each for language in LANGUAGES[::-1] for each in sorted(CORRECT.glob(f"*/{language}"))
    ]
    run = partial(trials, options.part, options.seed, options.count // len(folders))
    with ProcessPoolExecutor(options.jobs) as pool:
        outcomes = [each for some in pool.map(run, folders) for each in some]
    for language in LANGUAGES:
        own = [each for each in outcomes if each.planted.solution.parent.name == language]
        ratios = [each.ratio for each in own]
        print(f"\n{language}: {len(own)} {options.part}")
        for fate, count in sorted(Counter(each.fate for each in own).items()):
            print(f"  {count:3} {fate}")
        whole = sum(each.seconds for each in own) / sum(each.usual for each in own)
        middle = statistics.median(ratios)
        print(f"  time: x{whole:.1f} in all, median x{middle:.1f}, most x{max(ratios):.1f}")


if __name__ == "__main__":
    main()
