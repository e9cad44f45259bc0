"""What follows when a marker accepts the marks that a small edit earns."""

from decimal import Decimal

from pokergrade.course.history import Acceptance, Adjustment
from pokergrade.result import CriterionResult, Offer, Penalty, Result, Status, points
from pokergrade.result.model import ACCEPTED, SLIP


def acceptance_of(automatic: Result) -> Acceptance | None:
    """The marks that the offer changes, if there is an offer."""
    if (offer := automatic.offer) is None:
        return None
    changed = [each for each in automatic.criteria if offer.scores[each.id] != each.score]
    return Acceptance(
        scores={each.id: offer.scores[each.id] for each in changed},
        out_of={each.id: each.max_score for each in changed},
        of_slip=_mends_slip(automatic),
    )


def gain(accepted: Acceptance, automatic: Result) -> float:
    """The most that may be taken off, so that accepting leaves nobody worse off."""
    changed = [each for each in automatic.criteria if each.id in accepted.scores]
    before = sum(each.score or 0 for each in changed)
    return max(round(sum(_score(accepted, each) or 0 for each in changed) - before, 2), 0)


def with_acceptance(automatic: Result, made: Adjustment | None, work: str) -> Result:
    """The accepted marks in place of the automatic ones. Marks given by hand go over these."""
    if made is None or (accepted := made.accepted) is None:
        return automatic
    offer = automatic.offer if made.work == work else None
    if accepted.of_slip != _mends_slip(automatic):
        offer = None
    found = {each.id: each for each in offer.criteria} if offer else {}
    # A rubric that has gained the penalty since must not charge for the slip again.
    kept = (each for each in automatic.penalties if not (accepted.of_slip and each.id == SLIP))
    taken = Penalty(
        id=ACCEPTED,
        points=float(made.points or Decimal()),
        message=_reason(accepted, automatic, offer),
        adjusted=True,
        comment=made.comment,
    )
    return automatic.model_copy(
        update={
            "criteria": tuple(
                _marked(found.get(c.id, c), accepted, automatic) for c in automatic.criteria
            ),
            "penalties": (taken, *kept),
            "diagnoses": offer.diagnoses if offer and found else automatic.diagnoses,
            "steps": offer.steps if offer and found else automatic.steps,
            "doubts": offer.doubts if offer else automatic.doubts,
            "mended": automatic.mended or accepted.of_slip,
        }
    )


def reweighted(accepted: Acceptance, automatic: Result) -> str | None:
    """Why the accepted marks should be confirmed, if a criterion is now worth something else."""
    for each in automatic.criteria:
        if (then := accepted.out_of.get(each.id, each.max_score)) != each.max_score:
            now = points(each.max_score)
            return f"was made when `{each.id}` was worth {points(then)}, and it is now worth {now}"
    return None


def _mends_slip(automatic: Result) -> bool:
    return bool(automatic.offer and automatic.offer.criteria)


def _score(accepted: Acceptance, criterion: CriterionResult) -> float | None:
    score = accepted.scores[criterion.id]
    return None if score is None else min(score, criterion.max_score)


def _marked(criterion: CriterionResult, accepted: Acceptance, automatic: Result) -> CriterionResult:
    if criterion.id not in accepted.scores:
        return criterion
    if (score := _score(accepted, criterion)) == criterion.score:
        return criterion
    if score == criterion.max_score:
        # The mistake no longer costs anything here. Where no diagnosis tells of it, a note does.
        told = () if automatic.feedback == "full" or accepted.of_slip else criterion.findings[:1]
        passed = {"status": Status.PASSED, "groups": (), "findings": (), "hint": None}
        notes = (*told, *criterion.notes)
        return criterion.model_copy(update={"score": score, "notes": notes, **passed})
    status = Status.MANUAL if score is None else Status.PARTIAL if score else Status.FAILED
    return criterion.model_copy(update={"score": score, "status": status})


def _reason(accepted: Acceptance, automatic: Result, offer: Offer | None) -> str:
    """For the student. It may name a cause's line, and never its edit."""
    if accepted.of_slip:
        return "The code does not run as it was handed in, so the marks are those of a mended copy."
    place = ""
    causes = [each for each in automatic.diagnoses if each.confirmed]
    if offer and causes and automatic.feedback == "full":
        cause = max(causes, key=lambda each: len(accepted.scores.keys() & set(each.criteria)))
        place = f", at {cause.at}," if cause.at else ""
    return (
        f"One mistake{place} cost many points, so the marks are those that the work earns with it "
        "put right."
    )
