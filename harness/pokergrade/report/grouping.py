"""Groups findings so that each is told once, however many criteria it appears in."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pokergrade.result import CriterionResult, Diagnosis, Finding, Location, Result, Status

_MOST_FINDINGS = 25
_MOST_FRAMES = 6


@dataclass(frozen=True)
class FindingGroup:
    """The findings that concern exactly these criteria."""

    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]

    @cached_property
    def shown(self) -> list[Finding]:
        """As many as a page has room for."""
        return list(map(_with_innermost_frames, self.findings[:_MOST_FINDINGS]))

    @property
    def left_out(self) -> int:
        """How many are not shown."""
        return len(self.findings[_MOST_FINDINGS:])

    @property
    def locations(self) -> list[Location]:
        """Every line that the findings shown point to."""
        return [frame for finding in self.shown for frame in finding.frames]


def without_overruled(result: Result) -> Result:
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
            free = (f for f in findings if f not in costly)
            findings, notes = (), (*free, *notes)
        criteria.append(criterion.model_copy(update={"findings": findings, "notes": notes}))
    diagnoses = tuple(
        each.model_copy(update={"criteria": cost})
        for each in result.diagnoses
        if (cost := tuple(c for c in each.criteria if c not in forgiven)) or not each.criteria
    )
    return result.model_copy(update={"criteria": tuple(criteria), "diagnoses": diagnoses})


def failures(result: Result) -> list[FindingGroup]:
    """Why points were lost or are undecided: what is diagnosed, then the rest by cost.

    Unfinished work is told in the handout's order, whatever each part costs.
    """
    groups = _gather(
        (finding, criterion)
        for criterion in result.criteria
        for finding in sorted(criterion.findings, key=lambda each: bool(each.diagnosis))
    )
    return sorted(
        groups,
        key=lambda each: (
            not is_diagnosed(each, result),
            _step(each, result),
            -_lost(each.criteria),
        ),
    )


def is_diagnosed(group: FindingGroup, result: Result) -> bool:
    """Whether the diagnoses account for every one of the group's findings."""
    told = {diagnosis.id for diagnosis in result.diagnoses}
    return all(finding.diagnosis in told for finding in group.findings)


def widest_undiagnosed(result: Result) -> FindingGroup | None:
    """The failure that comes before every diagnosis, if one does.

    That is the next step of unfinished work. Otherwise it is a failure of the one function that
    the diagnoses blame, on more hands than all of them.
    """
    if result.steps:
        return _next_step(result)
    examples = [each.example for each in result.diagnoses]
    counted = [each for each in examples if each and each.failed and each.sure_frames]
    if not counted or len(counted) < len(examples):
        return None
    rivals = [
        group
        for group in failures(result)
        if not (first := group.findings[0]).diagnosis
        and all(each.sure_frames == first.sure_frames for each in counted)
        and (first.failed or 0) > sum(each.failed or 0 for each in counted)
    ]
    return max(rivals, key=lambda group: group.findings[0].failed or 0, default=None)


def costliest_undiagnosed(result: Result) -> FindingGroup | None:
    """The worst failure that has no diagnosis, if it outweighs all those that have one."""
    if (widest := widest_undiagnosed(result)) or result.steps:
        return widest
    worst = next((each for each in failures(result) if not is_diagnosed(each, result)), None)
    diagnosed = {each for diagnosis in result.diagnoses for each in diagnosis.criteria}
    explained = _lost(c for c in result.criteria if c.id in diagnosed)
    return worst if worst and _lost(worst.criteria) > explained else None


def notes(result: Result) -> list[FindingGroup]:
    """What cost nothing, starting with notes on the whole submission, which name no criteria."""
    general = tuple(dict.fromkeys(result.notes))
    particular = _gather(
        (note, criterion)
        for criterion in result.criteria
        for note in criterion.notes
        if note not in general
    )
    return [FindingGroup((), general), *particular] if general else particular


def affected_criteria(diagnosis: Diagnosis, result: Result) -> tuple[CriterionResult, ...]:
    """The criteria that a diagnosis names, in the rubric's order."""
    return tuple(c for c in result.criteria if c.id in diagnosis.criteria)


def _next_step(result: Result) -> FindingGroup | None:
    first = next((each for each in failures(result) if not is_diagnosed(each, result)), None)
    diagnosed = result.step_of([name for each in result.diagnoses for name in each.criteria])
    return first if first and _step(first, result) < diagnosed else None


def _step(group: FindingGroup, result: Result) -> int:
    return result.step_of([each.id for each in group.criteria])


def _lost(criteria: Iterable[CriterionResult]) -> float:
    return sum(each.points_lost for each in criteria)


def _gather(pairs: Iterable[tuple[Finding, CriterionResult]]) -> list[FindingGroup]:
    criteria: dict[str, CriterionResult] = {}
    owners: dict[Finding, dict[str, None]] = {}
    for finding, criterion in pairs:
        criteria[criterion.id] = criterion
        owners.setdefault(finding, {})[criterion.id] = None
    shared: dict[tuple[str, ...], list[Finding]] = {}
    for finding, ids in owners.items():
        shared.setdefault(tuple(ids), []).append(finding)
    return [
        FindingGroup(tuple(criteria[each] for each in ids), tuple(findings))
        for ids, findings in shared.items()
    ]


def _with_innermost_frames(finding: Finding) -> Finding:
    """Each is kept once, as recursion repeats them."""
    innermost_first = tuple(dict.fromkeys(reversed(finding.frames)))[:_MOST_FRAMES]
    return finding.model_copy(update={"frames": innermost_first[::-1]})
