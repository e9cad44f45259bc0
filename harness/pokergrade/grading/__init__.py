"""Runs the checks on one submission, then scores it."""

from pokergrade.grading.assess import Settings, assess, prepare, unassessed
from pokergrade.grading.check import check, guess_rubric

__all__ = ["Settings", "assess", "check", "guess_rubric", "prepare", "unassessed"]
