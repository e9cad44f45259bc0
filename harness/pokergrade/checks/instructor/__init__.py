"""The check that an instructor writes, as a file of pytest tests."""

from pokergrade.checks.instructor.pytest_process import confirm_tests
from pokergrade.checks.instructor.verdict import check_tests

__all__ = ["check_tests", "confirm_tests"]
