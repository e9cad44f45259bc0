"""What is asked: the typed rubric. `assignments.rubrics` loads one."""

from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.model import Criterion, Limits, Rubric

__all__ = [
    "Criterion",
    "Limits",
    "NamedHand",
    "Rubric",
]
