"""Runs the checks on one submission, then scores it."""

from pokergrade.grading.assess import Settings, assess, prepare, unassessed
from pokergrade.grading.check import check

__all__ = ["Settings", "assess", "check", "prepare", "unassessed"]
