"""Records a person's marks and comments, and shows them with their history."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

from pokergrade.course.adjustments import adjusted, charge_of, standing, summary
from pokergrade.course.gradebook import (
    OVERALL,
    Adjustment,
    Gradebook,
    StudentRecord,
    finished_course,
    open_gradebook,
)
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
    """The id of a criterion or of a penalty, or `OVERALL`, which says that it was looked at."""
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
    known = [*worth, *(each.id for each in automatic.penalties), LATE, OVERALL]
    name = next((each for each in known if each.lower() == change.criterion.lower()), None)
    # An adjustment of a criterion that the rubric has lost must still be possible to withdraw.
    withdrawn = change.points == AUTOMATIC and change.criterion in standing(history)
    if name is None and not withdrawn:
        cure = suggest(change.criterion, dict.fromkeys(known[:-1]))
        raise UsageError(f"There is no criterion `{change.criterion}`. {cure}")
    name, comment = name or change.criterion, change.comment or ""
    if change.comment is None and change.points != AUTOMATIC and name in standing(history):
        comment = standing(history)[name].comment
    if len(comment) > MOST_COMMENT_CHARACTERS:
        raise UsageError(f"A comment may have {MOST_COMMENT_CHARACTERS:,} characters. Shorten it.")
    return Adjustment(
        criterion=name,
        points=None if name == OVERALL else _points(change, worth.get(name, automatic.max_score)),
        comment=comment.replace("\r\n", "\n").strip(),
        out_of=worth.get(name),
        charge=charge_of(automatic, name),
        work=record.work,
        made=datetime.now(timezone.utc).replace(microsecond=0),
        by=_user(),
    )


def _points(change: Change, most: float) -> Decimal | None:
    if change.points.strip().lower() == AUTOMATIC:
        return None
    try:
        given = Decimal(change.points.replace(",", "."))
        if 0 <= given <= Decimal(str(most)) and given == round(given, 2):
            return abs(given)
    except ArithmeticError:
        pass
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
        width = max(len(each.id) for each in result.criteria)
        lines += [f"  {each.id:{width}}  {_mark(each)}" for each in result.criteria]
        lines += [f"  {each.id:{width}}  -{points(each.points)}" for each in result.penalties]
        lines.append("History:" if history else "Nothing has been adjusted.")
    lines += [f"  {history_line(each)}" for each in (history if whole else history[-1:])]
    return "\n".join([*lines, *(f"Needs a person: {why}" for why in result.attention)])


def history_line(made: Adjustment) -> str:
    """One line of a history."""
    mark = "automatic" if made.points is None else points(float(made.points))
    what = "looked at" if made.criterion == OVERALL else f"{made.criterion}: {mark}"
    said = f', "{" ".join(made.comment.split())}"' if made.comment else ""
    return f"{made.made.astimezone():%Y-%m-%d %H:%M} {made.by}  {what}{said}"


def _mark(criterion: CriterionResult) -> str:
    earned = criterion.status.value if criterion.score is None else points(criterion.score)
    return f"{earned} / {points(criterion.max_score)}{', adjusted' if criterion.adjusted else ''}"
