"""A grader for two introductory poker assignments. The names in `__all__` are its public API."""

from importlib import import_module
from typing import Any

__all__ = ["GraderError", "Result", "UsageError", "check"]

# Imported on first use, so that the command starts quickly.
_HOMES = {"GraderError": "errors", "Result": "result", "UsageError": "errors", "check": "grading"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pokergrade' has no attribute {name!r}")
    return getattr(import_module(f"pokergrade.{_HOMES[name]}"), name)
