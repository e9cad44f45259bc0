"""What is asked: the typed rubric, with each check's options."""

from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.loading import (
    BUILT_IN,
    built_in_path,
    json_schema,
    load_rubric,
    starter_folder,
)
from pokergrade.rubric.model import Criterion, Limits, Rubric

__all__ = [
    "BUILT_IN",
    "Criterion",
    "Limits",
    "NamedHand",
    "Rubric",
    "built_in_path",
    "json_schema",
    "load_rubric",
    "starter_folder",
]
