"""What was found, and what it scores. Pure."""

from pokergrade.result.assessment import Assessment, Standing, Verdict
from pokergrade.result.finding import Finding, Kind, Location, Output
from pokergrade.result.model import (
    CriterionResult,
    Diagnosis,
    Doubt,
    Group,
    Penalty,
    Result,
    Status,
)
from pokergrade.result.sentence import Sentence, joined
from pokergrade.result.text import listed, points, visible

__all__ = [
    "Assessment",
    "CriterionResult",
    "Diagnosis",
    "Doubt",
    "Finding",
    "Group",
    "Kind",
    "Location",
    "Output",
    "Penalty",
    "Result",
    "Sentence",
    "Standing",
    "Status",
    "Verdict",
    "joined",
    "listed",
    "points",
    "visible",
]
