"""Gathers findings so that each is told once, however many criteria it appears in."""

from collections.abc import Iterable
from dataclasses import dataclass

from pokergrade.result import CriterionResult, Diagnosis, Finding, Result


@dataclass(frozen=True)
class Topic:
    """The findings that concern exactly these criteria."""

    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]


def failures(result: Result) -> list[Topic]:
    """Why points were lost or are undecided: what is diagnosed, then the rest by cost."""
    # With nothing to grade, every criterion may repeat the reason, which is told on its own.
    topics = _gather(
        (finding, criterion)
        for criterion in result.criteria
        for finding in sorted(criterion.findings, key=lambda each: bool(each.diagnosis))
        if finding.message != result.problem
    )
    return sorted(topics, key=lambda t: (not is_diagnosed(t, result), -_lost(t.criteria)))


def is_diagnosed(topic: Topic, result: Result) -> bool:
    """Whether the diagnoses account for every one of the topic's findings."""
    told = {diagnosis.id for diagnosis in result.diagnoses}
    return all(finding.diagnosis in told for finding in topic.findings)


def gravest(result: Result) -> Topic | None:
    """The worst failure that has no diagnosis, if it cost more than all those that have one."""
    worst = next((t for t in failures(result) if not is_diagnosed(t, result)), None)
    explained = _lost(c for c in result.criteria if c.id in _diagnosed(result))
    return worst if worst and _lost(worst.criteria) > explained else None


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


def _diagnosed(result: Result) -> set[str]:
    return {each for diagnosis in result.diagnoses for each in diagnosis.criteria}


def _lost(criteria: Iterable[CriterionResult]) -> float:
    return sum(c.max_score - c.score for c in criteria if c.score is not None)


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
