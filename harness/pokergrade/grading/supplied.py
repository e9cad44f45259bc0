# ALIAS
from pokergrade.grading.rubric_files import starters

__all__ = ["starters"]
