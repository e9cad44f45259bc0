"""Records a person's marks and comments, and shows them with their history."""

import getpass
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path
from textwrap import indent

from pokergrade.course.adjustments import adjusted, charge_of, standing, summary
from pokergrade.course.gradebook import (
    OFFER,
    OVERALL,
    Acceptance,
    Adjustment,
    Gradebook,
    StudentRecord,
    finished_course,
    open_gradebook,
)
from pokergrade.course.offers import acceptance_of, gain
from pokergrade.course.output import publish_class, publish_student, student_files
from pokergrade.course.roster.lookup import find_student
from pokergrade.errors import UsageError
from pokergrade.result import CriterionResult, Result, points
from pokergrade.result.model import LATE
from pokergrade.rubric.section import suggest

AUTOMATIC = "auto"
MOST_COMMENT_CHARACTERS = 10_000


@dataclass(frozen=True)
class Change:
    """A mark, as a person typed it."""

    criterion: str
    """The id of a criterion or of a penalty, or `OVERALL`, which says that it was looked at, or
    `OFFER`, which is accepted less these points."""
    points: str = AUTOMATIC
    comment: str | None = None
    """None keeps the comment that a mark has, unless the mark is withdrawn."""


def find_record(book: Gradebook, student: str) -> StudentRecord:
    """The student who has this id, or else this login, address or name."""
    finished_course(book)
    records = {each.student: each for each in book.records()}
    return records[find_student(student, [e.receipt for e in records.values()]).student]


def final_result(book: Gradebook, record: StudentRecord) -> Result:
    """A student's result with its evidence and every adjustment."""
    return adjusted(book.automatic(record.student), record, book.history(record.student))


def total_if_accepted(
    automatic: Result, record: StudentRecord, history: Sequence[Adjustment]
) -> float | None:
    """With the offer accepted and nothing taken off, if there is one. Marks given by hand stand."""
    if automatic.offer is None:
        return None
    made = _adjustment(Change(OFFER, "0"), automatic, record, history)
    return adjusted(automatic, record, [*history, made]).score


def save_marks(out: Path, student: str, changes: Sequence[Change]) -> Result:
    """Store all the changes or none. The reports and `grades.csv` follow at once."""
    with open_gradebook(out, write=True) as book:
        return save_marks_in(book, find_record(book, student), changes)


def save_marks_in(book: Gradebook, record: StudentRecord, changes: Sequence[Change]) -> Result:
    """The same, for a caller who holds the gradebook open for writing."""
    automatic = book.automatic(record.student)
    history = book.history(record.student)
    made = [_adjustment(change, automatic, record, history) for change in changes]
    result = adjusted(automatic, record, [*history, *made])
    book.adjust(record.student, made, summary(result))
    files = student_files(result, book.sources(record.work))
    publish_student(book.folder, record.student, files)
    publish_class(book)
    return result


def _adjustment(
    change: Change, automatic: Result, record: StudentRecord, history: Sequence[Adjustment]
) -> Adjustment:
    worth = {each.id: each.max_score for each in automatic.criteria}
    known = [*worth, *(each.id for each in automatic.penalties), LATE, OVERALL, OFFER]
    name = next((each for each in known if each.lower() == change.criterion.lower()), None)
    # An adjustment of a criterion that the rubric has lost must still be possible to withdraw.
    withdrawn = change.points == AUTOMATIC and change.criterion in standing(history)
    if name is None and not withdrawn:
        cure = suggest(change.criterion, dict.fromkeys(known[:-2]))
        raise UsageError(f"There is no criterion `{change.criterion}`. {cure}")
    name, comment = name or change.criterion, change.comment or ""
    if change.comment is None and change.points != AUTOMATIC and name in standing(history):
        comment = standing(history)[name].comment
    if len(comment) > MOST_COMMENT_CHARACTERS:
        raise UsageError(f"A comment may have {MOST_COMMENT_CHARACTERS:,} characters. Shorten it.")
    accepted, given = None, None
    if name == OFFER:
        accepted, given = _accepting(change, automatic, standing(history).get(OFFER))
    elif name != OVERALL:
        given = _points(change, worth.get(name, automatic.max_score))
    return Adjustment(
        criterion=name,
        points=given,
        accepted=accepted,
        comment=comment.replace("\r\n", "\n").strip(),
        out_of=worth.get(name),
        charge=charge_of(automatic, name),
        work=record.work,
        made=datetime.now(timezone.utc).replace(microsecond=0),
        by=_user(),
    )


def _accepting(
    change: Change, automatic: Result, before: Adjustment | None
) -> tuple[Acceptance | None, Decimal | None]:
    """The marks and the points taken off. Accepted marks can be confirmed after the offer went."""
    earlier = before.accepted if before else None
    if change.points.strip().lower() == AUTOMATIC:
        if earlier is None:
            raise UsageError("No edit has been accepted for this student, so none can be undone.")
        return None, None
    if (accepted := acceptance_of(automatic)) is None:
        if earlier is None:
            raise UsageError(
                "There is no edit to accept for this student. One is offered for a slip under a "
                "rubric without the penalty `slip`, and for one mistake that cost many points."
            )
        worth = {each.id: each.max_score for each in automatic.criteria}
        accepted = earlier.model_copy(update={"out_of": worth})
    most = gain(accepted, automatic)
    if (less := _number(change.points, most)) is None:
        raise UsageError(
            f"`{change.points}` cannot be taken off. Write a number with at most two decimal "
            f"places, from 0 to the {points(most)} that the edit gains."
        )
    return accepted, less


def _number(typed: str, most: float) -> Decimal | None:
    with suppress(ArithmeticError):
        given = Decimal(typed.replace(",", "."))
        if 0 <= given <= Decimal(str(most)) and given == round(given, 2):
            return abs(given)
    return None


def _points(change: Change, most: float) -> Decimal | None:
    if change.points.strip().lower() == AUTOMATIC:
        return None
    if (given := _number(change.points, most)) is not None:
        return given
    raise UsageError(
        f"`{change.points}` cannot be the points of `{change.criterion}`. Write a number from 0 to "
        f"{points(most)} with at most two decimal places, or `{AUTOMATIC}` for the automatic mark."
    )


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""


def describe_marks(result: Result, history: Sequence[Adjustment], *, whole: bool) -> str:
    """The total and the last entry of the history, or for the `whole` every mark and entry."""
    who = f"{result.name} ({result.student})" if result.name else result.student
    total = f"{points(result.score)} / {points(result.max_score)}"
    lines = [f"{who}: {total}{', provisional' if result.provisional else ''}"]
    if whole:
        width = max(map(len, [*(c.id for c in result.criteria), *(p.id for p in result.penalties)]))
        lines += [f"  {each.id:{width}}  {_mark(each)}" for each in result.criteria]
        lines += [f"  {each.id:{width}}  -{points(each.points)}" for each in result.penalties]
        lines.append("History:" if history else "Nothing has been adjusted.")
    lines += [f"  {history_line(each)}" for each in (history if whole else history[-1:])]
    return "\n".join([*lines, *(f"Needs a person: {why}" for why in result.attention)])


def describe_offer(book: Gradebook, record: StudentRecord) -> str:
    """The edit that a marker may accept, and the total with it. Otherwise nothing."""
    automatic, history = book.automatic(record.student), book.history(record.student)
    if automatic.offer is None:
        return ""
    total = points(total_if_accepted(automatic, record, history) or 0)
    if (made := standing(history).get(OFFER)) and made.accepted:
        how = "It is accepted, which --no-accept undoes"
    else:
        how = "To accept it, add --accept, with --less N to take points off"
    heading = f"With this edit the work earns {total} / {points(automatic.max_score)}. {how}."
    return f"{heading}\n{indent(automatic.offer.diff.rstrip(), '  ')}"


def history_line(made: Adjustment) -> str:
    """One line of a history."""
    mark = "automatic" if made.points is None else points(float(made.points))
    what = "looked at" if made.criterion == OVERALL else f"{made.criterion}: {mark}"
    if made.criterion == OFFER:
        what = f"edit accepted, less {mark}" if made.accepted else "acceptance undone"
    said = f', "{" ".join(made.comment.split())}"' if made.comment else ""
    return f"{made.made.astimezone():%Y-%m-%d %H:%M} {made.by}  {what}{said}"


def _mark(criterion: CriterionResult) -> str:
    earned = criterion.status.value if criterion.score is None else points(criterion.score)
    return f"{earned} / {points(criterion.max_score)}{', adjusted' if criterion.adjusted else ''}"
