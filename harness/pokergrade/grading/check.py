"""Checks one submission, as a student or a CI job does."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.assignments.table import ASSIGNMENTS, guess_rubric
from pokergrade.checks.style.own_files import own_files
from pokergrade.errors import UsageError
from pokergrade.grading.assess import Settings, assess, criteria_of
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Submission, lay_out, read_submission
from pokergrade.intake.litter import KIT_FOLDER
from pokergrade.result import Assessment, Result
from pokergrade.result.model import SLIP
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric
from pokergrade.rubric.section import suggest
from pokergrade.sandbox import sandbox_available
from pokergrade.sandbox.system import usable_cores

KIT_RUBRIC = f"{KIT_FOLDER}/rubric.yaml"


@dataclass(frozen=True)
class Kit:
    """A folder that `release` wrote."""

    folder: Path
    remark: str | None = None
    """What to tell a user who may not expect its rubric to be used."""

    @property
    def rubric(self) -> Path:
        return self.folder / KIT_RUBRIC


def check(
    submission: str | PathLike[str] | Submission = ".",
    *,
    rubric: str | PathLike[str] | None = None,
    only: Sequence[str] = (),
    exhaustive: bool = False,
    seed: int = 0,
) -> Result:
    """Grade a folder, file or archive on a rubric's visible criteria, or on `only` those ids.

    The rubric is `five-card`, `three-card` or a YAML file. By default it is the kit's, and without
    a kit it is told from the files. Bad input raises `UsageError`.
    """
    if not isinstance(submission, Submission):
        path, submission = Path(submission), read_submission(Path(submission))
        if not rubric and (kit := find_kit(path)):
            rubric = kit.rubric
            if kit.remark:
                warnings.warn(kit.remark, stacklevel=2)
    return check_with(submission, rubric, only, Settings(seed=seed, exhaustive=exhaustive))


def check_with(
    submission: Submission,
    rubric: str | PathLike[str] | None,
    only: Sequence[str],
    settings: Settings,
) -> Result:
    """What `check` does once the files are read, with all the sandbox and cores that are here."""
    loaded = load_rubric(rubric or guess_rubric(submission))
    if not criteria_of(loaded, hidden=False):
        raise UsageError(
            f"`{rubric}` hides every criterion, so there is nothing to check. Remove `hidden` from "
            "at least one, or use `pokergrade grade`, which runs them all."
        )
    settings = replace(settings, sandboxed=sandbox_available(), cores=usable_cores())
    if only:
        return _check_only([only] if isinstance(only, str) else only, submission, loaded, settings)
    return score(assess(submission, loaded, settings), loaded)


def kit_around(path: Path) -> Path | None:
    """The nearest kit that is, or holds, this path."""
    path = Path(os.path.realpath(path))
    return next((each for each in (path, *path.parents) if os.path.isfile(each / KIT_RUBRIC)), None)


def find_kit(path: Path) -> Kit | None:
    """The kit whose rubric `path` is checked with. No archive is looked into.

    Only the kit that the user stands in is trusted. Any other may be a student's, edited.
    """
    here, there = kit_around(Path()), kit_around(path)
    if here and Path(os.path.realpath(path)).is_relative_to(here):
        return Kit(here)
    if there:
        _confirm_harmless(there)
        return Kit(
            there,
            f"Using the rubric `{there / KIT_RUBRIC}`, which the owner of that folder may have "
            "edited. Give `--rubric` to use your own.",
        )
    return Kit(here, f"Using the rubric of the kit that you are in, `{here}`.") if here else None


def _confirm_harmless(kit: Path) -> None:
    rubric = load_rubric(kit / KIT_RUBRIC)
    named = [Path(name).resolve() for name in (rubric.starter, *rubric.binding) if name]
    powers = {
        "tests that run outside the sandbox": any(c.check == "pytest" for c in rubric.criteria),
        "a compiler to run": rubric.compiler,
        "packages to let into the sandbox": rubric.packages,
        "files outside the kit": not all(path.is_relative_to(kit) for path in named),
    }
    if power := next((power for power, held in powers.items() if held), None):
        raise UsageError(
            f"`{kit / KIT_RUBRIC}` names {power}, so it is used only from inside its kit. If the "
            "kit is your own, `cd` into it. If it is a student's, give your rubric with `--rubric`."
        )


def _check_only(
    only: Sequence[str], submission: Submission, rubric: Rubric, settings: Settings
) -> Result:
    """Checks that run code share its state and its failures, so they all run or none does."""
    visible = {each.id: each for each in criteria_of(rubric, hidden=False)}
    for name in only:
        if name not in visible:
            raise UsageError(f"There is no criterion `{name}` to check. {suggest(name, visible)}")
    criteria = tuple(each for each in rubric.criteria if each.hidden or each.id in only)
    narrow = rubric.model_copy(update={"criteria": criteria, "penalties": (), "binding": ()})
    checks = ASSIGNMENTS[rubric.assignment].checks
    quick = not any(checks[visible[name].check].runs_code for name in only)
    if quick and any(each.id == SLIP for each in rubric.penalties):
        # Style is judged on the mended copy, and only a run tells what the mend is.
        files = own_files(lay_out(submission, starters(rubric)))
        quick = all(each.facts.parses for each in files)
    found = assess(submission, narrow if quick else rubric, settings)
    whole = score(found, rubric)
    if found.mended and whole.mended:
        found = found.mended.found
    part = score(_part(found, only), narrow)
    return part.model_copy(update={"slips": whole.slips, "mended": whole.mended})


def _part(assessment: Assessment, only: Sequence[str]) -> Assessment:
    diagnoses = tuple(
        each.model_copy(update={"criteria": cost})
        for each in assessment.diagnoses
        if (cost := tuple(name for name in each.criteria if name in only))
    )
    verdicts = {name: assessment.verdicts[name] for name in only}
    runs = {
        name: run.model_copy(update={"found": _part(run.found, only)})
        for name, run in assessment.edited_runs.items()
    }
    return assessment.model_copy(
        update={"verdicts": verdicts, "diagnoses": diagnoses, "causes": {}, "steps": (), **runs}
    )
