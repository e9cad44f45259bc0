"""Turns findings and a rubric into points. Pure."""

from pokergrade.scoring.points import score

__all__ = ["score"]
