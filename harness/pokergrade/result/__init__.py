"""What was found, and what it scores. Pure."""

from pokergrade.result.assessment import Assessment, Edit, EditedRun, Standing, Verdict
from pokergrade.result.finding import Finding, Kind, Location, Output
from pokergrade.result.model import (
    CriterionResult,
    Diagnosis,
    Doubt,
    Group,
    Offer,
    Penalty,
    Result,
    Slip,
    Status,
)
from pokergrade.result.sentence import Sentence, joined
from pokergrade.result.text import listed, points, visible

__all__ = [
    "Assessment",
    "CriterionResult",
    "Diagnosis",
    "Doubt",
    "Edit",
    "EditedRun",
    "Finding",
    "Group",
    "Kind",
    "Location",
    "Offer",
    "Output",
    "Penalty",
    "Result",
    "Sentence",
    "Slip",
    "Standing",
    "Status",
    "Verdict",
    "joined",
    "listed",
    "points",
    "visible",
]
