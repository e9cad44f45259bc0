"""Lays a person's marks over an automatic result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from pokergrade.course.attention import reasons
from pokergrade.course.gradebook import StudentRecord
from pokergrade.course.history import (
    ADDED,
    DEDUCTION,
    OFFER,
    OVERALL,
    TOTAL,
    Adjustment,
    place_of,
    standing,
)
from pokergrade.course.offers import with_acceptance
from pokergrade.result import CriterionResult, Penalty, Result, Status, points
from pokergrade.result.model import ADDITION, DEDUCTED, LATE, OVERRIDE, LineComment


def adjusted(automatic: Result, record: StudentRecord, history: Sequence[Adjustment]) -> Result:
    """The final result. Its total is always the sum of what it shows, and at least 0."""
    made = standing(history)
    base = with_acceptance(automatic, made.get(OFFER), record.work)
    criteria = tuple(_criterion(each, made.get(each.id)) for each in base.criteria)
    penalties, extras = list(_penalties(base, made)), list(_extras(made))
    earned = _sum(c.score or 0 for c in criteria) - _sum(p.points for p in penalties)
    score = max(max(earned, Decimal()) - _sum(each.points for each in extras), Decimal())
    waits = any(each.score is None for each in criteria) or any(p.waiting for p in penalties)
    if TOTAL in made and (total := made[TOTAL].points) is not None:
        extras.append(_override(score, total, made[TOTAL].comment))
        score, waits = total, False
    result = base.model_copy(
        update={
            "criteria": criteria,
            "penalties": (*penalties, *extras),
            "score": float(score),
            "provisional": waits,
            "comment": made[OVERALL].comment if OVERALL in made else "",
            "line_comments": tuple(_line_comments(made, record.work)),
        }
    )
    found = dict(reasons(result, automatic, record, history))
    queued = {"attention": tuple(found), "attention_under": tuple(found.values()), "doubts": ()}
    return result.model_copy(update=queued)


def summary(result: Result) -> Result:
    """A result without its evidence, which is all that the class's pages need."""
    lists: dict[str, object] = dict.fromkeys(("groups", "findings", "notes", "levels"), ())
    bare = {**lists, "tried": "", "hint": None, "printed": None}
    return result.model_copy(
        update={
            "criteria": tuple(each.model_copy(update=bare) for each in result.criteria),
            "diagnoses": tuple(d.model_copy(update={"example": None}) for d in result.diagnoses),
            "notes": (),
            "line_comments": (),
            "fix": result.fix[:1],
            "offer": None,
        }
    )


def _sum(values: Iterable[float]) -> Decimal:
    return sum((Decimal(str(each)) for each in values), Decimal())


def _criterion(automatic: CriterionResult, made: Adjustment | None) -> CriterionResult:
    if made is None or made.points is None:
        return automatic.model_copy(update={"comment": made.comment}) if made else automatic
    level = automatic.level(made.level)
    score = min(level.points if level else float(made.points), automatic.max_score)
    said = ": ".join(filter(None, [level.name, level.text])) if level else ""
    full = score == automatic.max_score
    return automatic.model_copy(
        update={
            "score": score,
            "status": Status.PASSED if full else Status.PARTIAL if score else Status.FAILED,
            "adjusted": True,
            "automatic_score": automatic.score,
            "comment": f"{said}\n{made.comment}".strip(),
            "hint": None if full else automatic.hint,
        }
    )


def _penalties(automatic: Result, made: Mapping[str, Adjustment]) -> Iterator[Penalty]:
    """A person may change a penalty, and may add the one for lateness or only comment on it."""
    found = {each.id: each for each in automatic.penalties}
    own = made.keys() - {each.id for each in automatic.criteria}
    if LATE in own and made[LATE].points:
        found.setdefault(LATE, Penalty(id=LATE, points=0, message="Handed in late."))
    elif LATE in own and LATE not in found and (said := made[LATE].comment):
        yield Penalty(id=LATE, points=0, message="Nothing is taken off for lateness.", comment=said)
    for name, penalty in found.items():
        change: dict[str, object] = {"comment": made[name].comment} if name in own else {}
        if name in own and (given := made[name].points) is not None:
            change |= {"points": float(given), "adjusted": True, "waiting": False}
        yield penalty.model_copy(update=change)


def _extras(made: Mapping[str, Adjustment]) -> Iterator[Penalty]:
    for name, each in made.items():
        given = float(each.points or 0)
        if name.startswith(DEDUCTION):
            yield Penalty(id=DEDUCTED, points=given, message=each.comment, adjusted=True)
        elif name.startswith(ADDED) and each.points is not None:
            message = each.comment or "This is on top of the rubric's marks."
            yield Penalty(id=ADDITION, points=0 - given, message=message, adjusted=True)


def _override(score: Decimal, total: Decimal, comment: str) -> Penalty:
    message = f"The total is {points(float(total))}, in place of {points(float(score))}."
    taken = float(score - total)
    return Penalty(id=OVERRIDE, points=taken, message=message, adjusted=True, comment=comment)


def _line_comments(made: Mapping[str, Adjustment], work: str) -> Iterator[LineComment]:
    for name, each in made.items():
        if at := place_of(name):
            yield LineComment(
                at=at if each.work == work else None, code=each.code, comment=each.comment
            )
