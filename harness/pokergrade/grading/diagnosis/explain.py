# ALIAS
from pokergrade.grading.explain import explain

__all__ = ["explain"]
