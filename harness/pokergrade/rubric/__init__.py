"""What is asked: the typed rubric, with each check's options."""

from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.loading import built_in_path, json_schema, load_rubric, starter_folder
from pokergrade.rubric.model import Criterion, Limits, Rubric

__all__ = [
    "Criterion",
    "Limits",
    "NamedHand",
    "Rubric",
    "built_in_path",
    "json_schema",
    "load_rubric",
    "starter_folder",
]
