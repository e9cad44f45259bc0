"""Gathers findings so that each is told once, however many criteria it appears in."""

from collections.abc import Iterable
from dataclasses import dataclass

from pokergrade.result import CriterionResult, Diagnosis, Finding, Result


@dataclass(frozen=True)
class Topic:
    """The findings that concern exactly these criteria."""

    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]

    @property
    def lost(self) -> float:
        """The points that these criteria lost. An undecided criterion has lost none."""
        return sum(c.max_score - c.score for c in self.criteria if c.score is not None)


def failures(result: Result) -> list[Topic]:
    """Why points were lost or are undecided, the most costly first."""
    # With nothing to grade, every criterion may repeat the reason, which is told on its own.
    topics = _gather(
        (finding, criterion)
        for criterion in result.criteria
        for finding in criterion.findings
        if finding.message != result.problem
    )
    return sorted(topics, key=lambda topic: -topic.lost)


def notes(result: Result) -> list[Topic]:
    """What cost nothing, starting with notes on the whole submission, which name no criteria."""
    general = tuple(dict.fromkeys(result.notes))
    particular = _gather(
        (note, criterion)
        for criterion in result.criteria
        for note in criterion.notes
        if note not in general
    )
    return [Topic((), general), *particular] if general else particular


def cost_of(diagnosis: Diagnosis, result: Result) -> tuple[CriterionResult, ...]:
    """The criteria that a diagnosis names, in the rubric's order."""
    return tuple(c for c in result.criteria if c.id in diagnosis.criteria)


def _gather(pairs: Iterable[tuple[Finding, CriterionResult]]) -> list[Topic]:
    criteria: dict[str, CriterionResult] = {}
    owners: dict[Finding, dict[str, None]] = {}
    for finding, criterion in pairs:
        criteria[criterion.id] = criterion
        owners.setdefault(finding, {})[criterion.id] = None
    shared: dict[tuple[str, ...], list[Finding]] = {}
    for finding, ids in owners.items():
        shared.setdefault(tuple(ids), []).append(finding)
    return [
        Topic(tuple(criteria[each] for each in ids), tuple(findings))
        for ids, findings in shared.items()
    ]
