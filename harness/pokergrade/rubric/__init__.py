"""What is asked: the typed rubric. `assignments.rubrics` loads one."""

from pokergrade.rubric.built_in import BUILT_IN, built_in_path, starter_folder  # ALIAS
from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.model import Criterion, Limits, Rubric

__all__ = [
    "BUILT_IN",
    "Criterion",
    "Limits",
    "NamedHand",
    "Rubric",
    "built_in_path",
    "starter_folder",
]
