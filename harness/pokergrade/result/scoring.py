"""The rules of scoring."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor

from pokergrade.result import (
    Assessment,
    CriterionResult,
    Doubt,
    EditedRun,
    Group,
    Offer,
    Penalty,
    Result,
    Status,
    Verdict,
)
from pokergrade.result.model import SLIP, Level
from pokergrade.result.text import points as shown_points
from pokergrade.rubric import Criterion, Rubric

_NOT_COPIED = {
    *("verdicts", "broken_rules", "diagnoses", "timed_out", "doubts", "causes", "mended", "cured")
}
_CENT = Fraction(1, 100)
_LEAST_LOSS = Fraction(1, 10)
"""Of a criterion, for a wrong answer on any hand."""
_CHANCE = Fraction(9, 8)
"""Guessing keeps shares of the yes and the no groups that add up to 1, give or take a part."""


def score(assessment: Assessment, rubric: Rubric) -> Result:
    """The marks of the mended code under the penalty `slip`, and otherwise of the code as it is."""
    as_it_is = _scored(assessment, rubric)
    if (run := assessment.mended) is None:
        return as_it_is
    mended, visible = _scored(run.found, rubric), [it for it in rubric.criteria if not it.hidden]
    rule = next((rule for rule in rubric.penalties if rule.id == SLIP), None)
    # Python meets a misspelt name only as it runs. One that spoils little is an ordinary fault.
    usual = Fraction(rule.points) if rule else Fraction(sum(each.points for each in visible)) / 10
    gained = _sum(mended, visible) - _sum(as_it_is, visible)
    if gained <= usual and not _stops(as_it_is, mended, visible):
        return as_it_is
    as_it_is = as_it_is.model_copy(update={"slips": run.slips})
    if rule is None:
        return _offering(as_it_is, run, mended) if mended.score > as_it_is.score else as_it_is
    # Mending never leaves a student worse off, on the criteria that they can check or on all.
    gain = min(gained, _sum(mended, rubric.criteria) - _sum(as_it_is, rubric.criteria))
    if gain < 0:
        return as_it_is
    if taken := float(min(Fraction(rule.points), gain)):
        message = "The code does not run as it was handed in, so a mended copy was graded."
        mended = _scored(run.found, rubric, Penalty(id=SLIP, points=taken, message=message))
    return mended.model_copy(update={"slips": run.slips, "mended": True})


def _stops(as_it_is: Result, mended: Result, among: Sequence[Criterion]) -> bool:
    """Whether one of these criteria cannot be run, or earns nothing until the code is mended."""
    ids = {each.id for each in among}
    return any(
        before.status is Status.BLOCKED or (after.score and not before.score)
        for before, after in zip(as_it_is.criteria, mended.criteria, strict=True)
        if before.id in ids
    )


def _sum(result: Result, criteria: Sequence[Criterion]) -> Fraction:
    ids = {each.id for each in criteria}
    scores = (Fraction(str(each.score or 0)) for each in result.criteria if each.id in ids)
    return sum(scores, Fraction())


def _offering(result: Result, run: EditedRun, mended: Result) -> Result:
    """Without the penalty, a person decides. That replaces any doubt that the mend settles."""
    slip = run.slips[0]
    doubt = Doubt(
        reason=f"A slip stops the code at {slip.at}. {slip.change} Mended, it earns "
        f"{shown_points(mended.score)} of {shown_points(mended.max_score)}.",
        advice="A slip stops your code, so the work is worth more than this score. Mend it, and "
        "check again.",
        heading="A slip stops the code, and a mend is offered",
    )
    doubts = (doubt, *mended.doubts)
    found = {"criteria": mended.criteria, "diagnoses": mended.diagnoses, "steps": mended.steps}
    return result.model_copy(
        update={
            "offer": _offer(run, mended).model_copy(update=found),
            "doubts": doubts,
            "attention": tuple(each.reason for each in doubts),
        }
    )


def _curing(run: EditedRun, cured: Result, result: Result, doubts: Sequence[Doubt]) -> Offer:
    """A cure settles no doubt but those about the marks that it changes."""
    offer = _offer(run, cured)
    changed = {each.id for each in result.criteria if offer.scores[each.id] != each.score}
    left = (each for each in doubts if changed.isdisjoint(each.criteria))
    return offer.model_copy(update={"doubts": tuple(dict.fromkeys((*offer.doubts, *left)))})


def _offer(run: EditedRun, edited: Result) -> Offer:
    scores = {each.id: each.score for each in edited.criteria}
    return Offer(diff=run.diff, score=edited.score, scores=scores, doubts=edited.doubts)


def _scored(assessment: Assessment, rubric: Rubric, *charged: Penalty) -> Result:
    """Each criterion is rounded once, so the total is always the sum of what is shown."""
    graded = [each for each in rubric.criteria if each.id in assessment.verdicts]
    verdicts = [assessment.verdicts[each.id] for each in graded]
    earned = [_earned(*pair) for pair in zip(graded, verdicts, strict=True)]
    penalties = charged + tuple(
        Penalty(id=rule.id, points=float(rule.points), message=assessment.broken_rules[rule.id])
        for rule in rubric.penalties
        if rule.id in assessment.broken_rules
    )
    taken = sum(Fraction(str(each.points)) for each in penalties)
    total = sum(filter(None, earned), Fraction()) - taken
    worth = {each.id: each.points for each in rubric.criteria}
    later = sum(each.points for each in rubric.criteria if each not in graded)
    result = Result(
        **assessment.model_dump(exclude=_NOT_COPIED),
        diagnoses=tuple(
            sorted(
                assessment.diagnoses,
                key=lambda d: (not d.confirmed, -sum(map(worth.__getitem__, d.criteria))),
            )
        ),
        rubric=rubric.title,
        feedback=rubric.feedback,
        score=float(max(total, Fraction())),
        max_score=float(sum(each.points for each in graded)),
        graded_later=float(rubric.graded_later + later),
        criteria=tuple(map(_marked, graded, verdicts, earned)),
        penalties=penalties,
        provisional=None in earned,
        cut_short=any(verdict.cut_short for verdict in verdicts),
    )
    in_order = sorted(result.diagnoses, key=lambda each: result.step_of(each.criteria))
    result = result.model_copy(update={"diagnoses": tuple(in_order)})
    doubts, offer = _doubts(assessment, result), None
    undecided = any(each.automatic and each.score is None for each in result.criteria)
    if (doubts or undecided) and (run := assessment.cured):
        cured = _scored(run.found, rubric, *charged)
        offer = _curing(run, cured, result, doubts) if cured.score > result.score else None
    attention = tuple(each.reason for each in doubts)
    return result.model_copy(update={"doubts": doubts, "attention": attention, "offer": offer})


def _doubts(assessment: Assessment, result: Result) -> tuple[Doubt, ...]:
    """Those that may have cost points, and any other cause that cost over a third of them."""
    doubts = list(filter(result.stands_unreviewed, assessment.doubts))
    doubted = {name for each in doubts for name in each.criteria}
    for cause in assessment.causes.values():
        cost = sum(each.points_lost for each in result.criteria if each.id in cause.criteria)
        if 3 * round(100 * cost) > 100 * result.max_score and not doubted >= set(cause.criteria):
            doubts.append(cause)
    return tuple(doubts)


def _share(verdict: Verdict) -> Fraction:
    """The share of the yes groups that is kept, times that of the no groups."""
    if verdict.standing != "scored" or not (verdict.groups or verdict.share):
        return Fraction()
    if verdict.share:
        return Fraction(*verdict.share)
    yes, no = (_kept([g for g in verdict.groups if g.side == side]) for side in ("yes", "no"))
    if yes < 1 and no < 1 and yes + no <= _CHANCE:
        return Fraction()
    share = yes * no / (2 if verdict.promise_broken else 1)
    return min(share, 1 - _LEAST_LOSS) if any(g.part for g in verdict.groups) else share


def _kept(groups: Sequence[Group]) -> Fraction:
    spoilt = sum(Fraction(group.part or 1) for group in groups if not group.passed)
    return 1 - Fraction(spoilt, len(groups) or 1)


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
        levels=tuple(
            Level(name=it.name, points=float(it.points), text=it.text) for it in criterion.levels
        ),
        printed=verdict.printed,
    )
