# ALIAS
from importlib import resources
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.poker.assignments import Assignment
from pokergrade.rubric.model import Rubric
from pokergrade.rubric.section import suggest

BUILT_IN = tuple(assignment.value for assignment in Assignment)


def built_in_path(name: str) -> Path:
    """The file of the built-in rubric with this name."""
    if name not in BUILT_IN:
        raise UsageError(f"There is no built-in rubric `{name}`. {suggest(name, BUILT_IN)}")
    return _packaged("pokergrade_rubrics") / f"{name}.yaml"


def starter_folder(rubric: Rubric, language: str) -> Path:
    """The built-in files that students start from. Their names are the names to hand in."""
    return _packaged("pokergrade_starter") / rubric.assignment.name.lower() / language


def _packaged(package: str) -> Path:
    return Path(str(resources.files(package)))
