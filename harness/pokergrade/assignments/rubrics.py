"""Loads a rubric, knowing the checks that each assignment has."""

from pathlib import Path

from pokergrade.rubric import Rubric
from pokergrade.rubric.document import Document
from pokergrade.rubric.loading import json_schema, load_rubric

__all__ = ["json_schema", "load_rubric", "rubric_as_written"]


def rubric_as_written(path: Path) -> Rubric:
    """The file's own values, without the hands and paths that loading adds."""
    return Document(path).parse(Rubric)
