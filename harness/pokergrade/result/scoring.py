"""The rules of scoring."""

from fractions import Fraction
from math import floor, prod

from pokergrade.result import Assessment, CriterionResult, Penalty, Result, Status, Verdict
from pokergrade.rubric import Criterion, Rubric

_CENT = Fraction(1, 100)


def score(assessment: Assessment, rubric: Rubric) -> Result:
    """Each criterion is rounded once, so the total is always the sum of what is shown."""
    graded = [each for each in rubric.criteria if each.id in assessment.verdicts]
    verdicts = [assessment.verdicts[each.id] for each in graded]
    earned = [_earned(*pair) for pair in zip(graded, verdicts, strict=True)]
    rules = [rule for rule in rubric.penalties if rule.id in assessment.broken_rules]
    total = sum(filter(None, earned), Fraction()) - sum(Fraction(rule.points) for rule in rules)
    worth = {each.id: each.points for each in rubric.criteria}
    later = sum(each.points for each in rubric.criteria if each not in graded)
    return Result(
        **assessment.model_dump(exclude={"verdicts", "broken_rules", "diagnoses", "timed_out"}),
        diagnoses=tuple(
            sorted(assessment.diagnoses, key=lambda d: -sum(map(worth.__getitem__, d.criteria)))
        ),
        rubric=rubric.title,
        feedback=rubric.feedback,
        score=float(max(total, Fraction())),
        max_score=float(sum(each.points for each in graded)),
        graded_later=float(rubric.graded_later + later),
        criteria=tuple(map(_marked, graded, verdicts, earned)),
        penalties=tuple(
            Penalty(id=rule.id, points=float(rule.points), message=assessment.broken_rules[rule.id])
            for rule in rules
        ),
        provisional=None in earned,
        cut_short=any(verdict.cut_short for verdict in verdicts),
    )


def _share(verdict: Verdict) -> Fraction:
    """The share of yes groups passed times the share of no groups passed."""
    if verdict.standing != "scored" or not (verdict.groups or verdict.share):
        return Fraction()
    if verdict.share:
        return Fraction(*verdict.share)
    sides = [[g.passed for g in verdict.groups if g.side == side] for side in ("yes", "no")]
    return Fraction(prod(Fraction(sum(side), len(side)) for side in sides if side))


def _earned(criterion: Criterion, verdict: Verdict) -> Fraction | None:
    if verdict.standing in ("manual", "error"):
        return None
    share, points = _share(verdict), Fraction(criterion.points)
    rounded = floor(share * points / _CENT + Fraction(1, 2)) * _CENT
    # Rounding must not turn a wrong answer into full marks.
    return rounded if share == 1 else max(min(rounded, points - _CENT), Fraction())


def _status(verdict: Verdict) -> Status:
    if verdict.standing in ("blocked", "manual", "error"):
        return Status(verdict.standing)
    share = _share(verdict)
    return Status.PASSED if share == 1 else Status.PARTIAL if share else Status.FAILED


def _marked(criterion: Criterion, verdict: Verdict, earned: Fraction | None) -> CriterionResult:
    status = _status(verdict)
    return CriterionResult(
        id=criterion.id,
        title=criterion.title,
        group=criterion.group,
        status=status,
        score=None if earned is None else float(earned),
        max_score=float(criterion.points),
        automatic=criterion.check != "manual",
        hidden=criterion.hidden and not criterion.reveal,
        hint=criterion.hint if status in (Status.PARTIAL, Status.FAILED) else None,
        tried=verdict.tried,
        groups=verdict.groups,
        findings=verdict.findings,
        notes=verdict.notes,
    )
