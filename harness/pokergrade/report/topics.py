"""Gathers findings so that each is told once, however many criteria it appears in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pokergrade.result import CriterionResult, Diagnosis, Finding, Result, Status

MOST_FINDINGS = 25
_MOST_FRAMES = 6


@dataclass(frozen=True)
class Topic:
    """The findings that concern exactly these criteria."""

    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]


def shown(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """As many as a page shows, with their innermost frames once each, as recursion repeats them."""
    return tuple(
        each.model_copy(
            update={"frames": tuple(dict.fromkeys(reversed(each.frames)))[:_MOST_FRAMES][::-1]}
        )
        for each in findings[:MOST_FINDINGS]
    )


def as_marked(result: Result) -> Result:
    """The result less whatever a person's marks have made untrue."""
    if not any(criterion.adjusted for criterion in result.criteria):
        return result
    forgiven = {c.id for c in result.criteria if c.adjusted and c.status is Status.PASSED}
    costly = {each for c in result.criteria if c.id not in forgiven for each in c.findings}
    criteria = []
    for criterion in result.criteria:
        findings, notes = criterion.findings, criterion.notes
        if criterion.adjusted and criterion.automatic_score is None:
            # These asked for a person, who has now been.
            findings = tuple(each for each in findings if each.diagnosis)
        if criterion.id in forgiven:
            # What was found is still so, but it cost nothing.
            free = (f for f in findings if f not in costly and f.message != result.problem)
            findings, notes = (), (*free, *notes)
        criteria.append(criterion.model_copy(update={"findings": findings, "notes": notes}))
    diagnoses = tuple(
        each.model_copy(update={"criteria": cost})
        for each in result.diagnoses
        if (cost := tuple(c for c in each.criteria if c not in forgiven)) or not each.criteria
    )
    return result.model_copy(update={"criteria": tuple(criteria), "diagnoses": diagnoses})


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
