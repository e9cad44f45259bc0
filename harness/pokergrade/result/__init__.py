"""What was found: findings, scores and diagnoses."""

from pokergrade.result.assessment import Assessment, Standing, Verdict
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
from pokergrade.result.text import listed, points, visible

__all__ = [
    "Assessment",
    "CriterionResult",
    "Diagnosis",
    "Finding",
    "Group",
    "Location",
    "Output",
    "Penalty",
    "Result",
    "Standing",
    "Status",
    "Verdict",
    "listed",
    "points",
    "visible",
]
