"""Finds and loads a rubric, knowing the checks that each assignment has."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.errors import UsageError
from pokergrade.poker.assignments import Assignment
from pokergrade.rubric import NamedHand, Rubric
from pokergrade.rubric.document import Document
from pokergrade.rubric.hands import HandFile
from pokergrade.rubric.loading import read_rubric, rubric_schema
from pokergrade.rubric.options import KnownChecks
from pokergrade.rubric.section import suggest

BUILT_IN = tuple(assignment.value for assignment in ASSIGNMENTS)
_CHECKS: KnownChecks = {
    assignment: {name: check.options for name, check in spec.checks.items()}
    for assignment, spec in ASSIGNMENTS.items()
}


def built_in_path(name: str) -> Path:
    """The file of the built-in rubric with this name."""
    if name not in BUILT_IN:
        raise UsageError(f"There is no built-in rubric `{name}`. {suggest(name, BUILT_IN)}")
    return ASSIGNMENTS[Assignment(name)].rubric


def load_rubric(rubric: str | os.PathLike[str]) -> Rubric:
    """Load `five-card`, `three-card` or a YAML file. Any mistake raises `UsageError`."""
    path = built_in_path(rubric) if isinstance(rubric, str) and rubric in BUILT_IN else Path(rubric)
    if not os.path.isfile(path):
        raise UsageError(
            f"`{path}` is neither a rubric file nor a built-in rubric. "
            f"Check the path, or name a built-in one. {suggest(path.stem, BUILT_IN)}"
        )
    loaded = read_rubric(path, _CHECKS)
    built_in = tuple(each.under(loaded.oracle) for each in _built_in_hands(loaded.assignment))
    return loaded.model_copy(update={"hands": built_in + loaded.hands})


def rubric_as_written(path: Path) -> Rubric:
    """The file's own values, without the hands and paths that loading adds."""
    return Document(path).parse(Rubric, _CHECKS)


def json_schema() -> dict[str, Any]:
    """A JSON Schema of the rubric format, for an editor to check and complete with."""
    return rubric_schema(_CHECKS)


@cache
def _built_in_hands(assignment: Assignment) -> tuple[NamedHand, ...]:
    return Document(ASSIGNMENTS[assignment].hands).parse(HandFile).hands
