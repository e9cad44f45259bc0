"""Lays a person's marks over an automatic result, and says what still needs a person."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from pokergrade.course.gradebook import OFFER, OVERALL, Adjustment, StudentRecord
from pokergrade.course.offers import reweighted, with_acceptance
from pokergrade.result import CriterionResult, Doubt, Penalty, Result, Status, points
from pokergrade.result.model import LATE

_NAMES = {OVERALL: "The comment", OFFER: "The acceptance of the edit"}


def standing(history: Sequence[Adjustment]) -> dict[str, Adjustment]:
    """The last adjustment of each criterion, unless it withdraws those before it."""
    last = {each.criterion: each for each in history}
    return {
        name: each
        for name, each in last.items()
        if each.points is not None or each.comment or name == OVERALL
    }


def adjusted(automatic: Result, record: StudentRecord, history: Sequence[Adjustment]) -> Result:
    """The final result."""
    made = standing(history)
    base = with_acceptance(automatic, made.get(OFFER), record.work)
    criteria = tuple(_criterion(each, made.get(each.id)) for each in base.criteria)
    penalties = tuple(_penalties(base, made))
    earned = sum(Decimal(str(each.score or 0)) for each in criteria)
    taken = sum(Decimal(str(each.points)) for each in penalties)
    result = base.model_copy(
        update={
            "criteria": criteria,
            "penalties": penalties,
            "score": float(max(earned - taken, 0)),
            "provisional": any(each.score is None for each in criteria)
            or any(each.waiting for each in penalties),
            "comment": made[OVERALL].comment if OVERALL in made else "",
        }
    )
    return result.model_copy(
        update={"attention": tuple(_attention(result, automatic, record, made)), "doubts": ()}
    )


def summary(result: Result) -> Result:
    """A result without its evidence, which is all that the class's pages need."""
    bare = {"groups": (), "findings": (), "notes": (), "tried": "", "hint": None}
    return result.model_copy(
        update={
            "criteria": tuple(each.model_copy(update=bare) for each in result.criteria),
            "diagnoses": tuple(d.model_copy(update={"example": None}) for d in result.diagnoses),
            "notes": (),
            "fix": result.fix[:1],
            "offer": None,
        }
    )


def _criterion(automatic: CriterionResult, made: Adjustment | None) -> CriterionResult:
    if made is None or made.points is None:
        return automatic.model_copy(update={"comment": made.comment}) if made else automatic
    score = min(float(made.points), automatic.max_score)
    full = score == automatic.max_score
    return automatic.model_copy(
        update={
            "score": score,
            "status": Status.PASSED if full else Status.PARTIAL if score else Status.FAILED,
            "adjusted": True,
            "automatic_score": automatic.score,
            "comment": made.comment,
            "hint": None if full else automatic.hint,
        }
    )


def _penalties(automatic: Result, made: Mapping[str, Adjustment]) -> Iterator[Penalty]:
    """A person may change a penalty, and may add the one for lateness."""
    found = {each.id: each for each in automatic.penalties}
    own = made.keys() - {each.id for each in automatic.criteria}
    if LATE in own and made[LATE].points:
        found.setdefault(LATE, Penalty(id=LATE, points=0, message="Handed in late."))
    for name, penalty in found.items():
        change: dict[str, object] = {"comment": made[name].comment} if name in own else {}
        if name in own and (given := made[name].points) is not None:
            change |= {"points": float(given), "adjusted": True, "waiting": False}
        yield penalty.model_copy(update=change)


def _attention(
    result: Result, automatic: Result, record: StudentRecord, made: Mapping[str, Adjustment]
) -> Iterator[str]:
    for status, why in ((Status.ERROR, "The grader failed on"), (Status.MANUAL, "To be marked:")):
        if titles := [each.title for each in result.criteria if each.status is status]:
            whole = status is Status.ERROR and result.problem
            yield whole or f"{why} {', '.join(titles)}."
    yield from (each.message for each in result.penalties if each.waiting)
    for name, each in made.items():
        if doubt := flag(each, automatic, record):
            yield f"{_NAMES.get(name, f'The adjustment of `{name}`')} {doubt}."
    if OVERALL in made and made[OVERALL].work == record.work:
        return
    failed = any(each.status is Status.ERROR for each in result.criteria)
    if result.problem and not (result.missing or failed):
        yield result.problem
    if result.cut_short:
        yield "The code was too slow for every case to be tried."
    attempts = (Doubt(reason=each, advice="") for each in record.receipt.passed_over)
    doubts = filter(result.stands_unreviewed, (*result.doubts, *attempts))
    yield from dict.fromkeys(each.reason for each in doubts)
    yield from (*record.receipt.doubts, *record.doubts)


def charge_of(automatic: Result, name: str) -> str:
    """Why a penalty applies, or nothing."""
    return next((each.message for each in automatic.penalties if each.id == name), "")


def flag(made: Adjustment, automatic: Result, record: StudentRecord) -> str | None:
    """Why an adjustment should be confirmed, as words that follow its name."""
    worth = {each.id: each.max_score for each in automatic.criteria}.get(made.criterion)
    if made.work != record.work and (made.comment or made.points is not None):
        return "was made before the submission changed"
    if made.points is None:
        return None
    if made.accepted:
        return reweighted(made.accepted, automatic)
    if worth is not None:
        then = points(made.out_of or 0)
        same = made.out_of == worth
        return None if same else f"was made out of {then}, and it is now worth {points(worth)}"
    if made.criterion != LATE and not charge_of(automatic, made.criterion):
        return "does not count, as the rubric no longer has it" if made.points else None
    if made.charge != charge_of(automatic, made.criterion):
        return "was made before the deadline, or the time of handing in, changed"
    return None
