"""What was found: findings, scores and diagnoses."""

from pokergrade.result.model import (
    CriterionResult,
    Diagnosis,
    Finding,
    Group,
    Location,
    Output,
    Penalty,
    Result,
    Status,
)
from pokergrade.result.text import points, visible

__all__ = [
    "CriterionResult",
    "Diagnosis",
    "Finding",
    "Group",
    "Location",
    "Output",
    "Penalty",
    "Result",
    "Status",
    "points",
    "visible",
]
