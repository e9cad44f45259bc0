"""Tells which mistaken idea explains a submission's wrong answers."""

from pokergrade.diagnosis.explain import explain

__all__ = ["explain"]
