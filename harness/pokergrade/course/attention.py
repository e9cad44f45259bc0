"""Says why a student still needs a person, once every adjustment has been counted."""

from collections.abc import Iterator, Sequence

from pokergrade.course.gradebook import StudentRecord
from pokergrade.course.history import (
    ADDED,
    DEDUCTION,
    LINE,
    NOTE,
    OFFER,
    OVERALL,
    TOTAL,
    Adjustment,
    entry_text,
    latest,
    rivals,
    standing,
)
from pokergrade.course.offers import reweighted
from pokergrade.result import Doubt, Result, Status, listed, points
from pokergrade.result.model import LATE

Reason = tuple[str, str]
"""The sentence, and the heading that it shares with like reasons of other students."""
_NAMES = {
    OVERALL: "The comment",
    OFFER: "The acceptance of the edit",
    TOTAL: "The total",
    NOTE: "The private note",
    ADDED: "An addition of points",
    DEDUCTION: "A deduction",
    LINE: "A comment on a line",
}


def reasons(
    result: Result, automatic: Result, record: StudentRecord, history: Sequence[Adjustment]
) -> Iterator[Reason]:
    """A total that a person has set leaves no mark to wait for."""
    made = standing(history)
    is_set = TOTAL in made and made[TOTAL].points is not None
    if not is_set:
        yield from ((each, each) for each in _undecided(result))
    for name, why in flags(automatic, record, history).items():
        what = next((it for start, it in _NAMES.items() if name.startswith(start)), None)
        heading = "Marked in two copies" if name in rivals(history) else "Marks to confirm"
        yield f"{what or f'The adjustment of `{name}`'} {why}.", heading
    if is_looked_at(record, history):
        return
    if not is_set:
        yield from _doubts(result, record)
    yield from ((each, each) for each in (*record.receipt.doubts, *record.doubts))
    if record.same_as:
        same = "The same work, comments and spacing aside"
        others, first = listed(record.same_as, 4, quoted=True), min(record.student, *record.same_as)
        yield f"{same}, was handed in by {others}.", f"{same}, as `{first}`"


def is_looked_at(record: StudentRecord, history: Sequence[Adjustment]) -> bool:
    """Whether a person has said that they looked at this very code."""
    made = latest(history).get(OVERALL)
    return made is not None and made.looked and made.work == record.work


def _undecided(result: Result) -> Iterator[str]:
    for status, why in ((Status.ERROR, "The grader failed on"), (Status.MANUAL, "To be marked:")):
        if titles := [each.title for each in result.criteria if each.status is status]:
            whole = status is Status.ERROR and result.problem
            yield whole or f"{why} {', '.join(titles)}."
    yield from (each.message for each in result.penalties if each.waiting)


def _doubts(result: Result, record: StudentRecord) -> Iterator[Reason]:
    failed = any(each.status is Status.ERROR for each in result.criteria)
    if result.problem and not (result.missing or failed):
        yield result.problem, "Nothing could be graded"
    if result.cut_short:
        yield "The code was too slow for every case to be tried.", "Too slow for every case"
    attempts = (
        Doubt(reason=each, advice="", heading="An earlier attempt holds other code")
        for each in record.receipt.passed_over
    )
    for each in filter(result.stands_unreviewed, (*result.doubts, *attempts)):
        yield each.reason, each.heading or each.reason


def charge_of(automatic: Result, name: str) -> str:
    """Why a penalty applies, or nothing."""
    return next((each.message for each in automatic.penalties if each.id == name), "")


def flags(
    automatic: Result, record: StudentRecord, history: Sequence[Adjustment]
) -> dict[str, str]:
    """Why each adjustment that should be confirmed should be, as words that follow its name."""
    found = {name: _outdated(each, automatic, record) for name, each in standing(history).items()}
    for name, theirs in rivals(history).items():
        ours = latest(history)[name]
        found[name] = (
            f"was changed in two copies. That of {ours.by or 'this copy'} stands "
            f"({entry_text(ours)}), and not that of {theirs.by or 'the other'} "
            f"({entry_text(theirs)})"
        )
    return {name: why for name, why in found.items() if why}


def _outdated(made: Adjustment, automatic: Result, record: StudentRecord) -> str:
    name = made.criterion
    if made.work != record.work and name != NOTE and (made.comment or made.points is not None):
        return "was made before the submission changed"
    if made.points is None or name.startswith((ADDED, DEDUCTION)):
        return ""
    if made.accepted:
        return reweighted(made.accepted, automatic) or ""
    criterion = next((each for each in automatic.criteria if each.id == name), None)
    if criterion and made.level:
        return "" if criterion.level(made.level) else "has a level that the rubric no longer has"
    if criterion or name == TOTAL:
        then, worth = made.out_of or 0, (criterion or automatic).max_score
        changed = f"was made out of {points(then)}, and it is now worth {points(worth)}"
        return "" if then == worth else changed
    if name != LATE and not charge_of(automatic, name):
        return "does not count, as the rubric no longer has it" if made.points else ""
    if made.charge != charge_of(automatic, name):
        return "was made before the deadline, or the time of handing in, changed"
    return ""
