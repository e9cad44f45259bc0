"""Records a person's marks and comments, and brings the reports up to date."""

import getpass
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

from pokergrade.course.adjustments import LATE, adjusted, charge_of, standing, summary
from pokergrade.course.gradebook import Gradebook, open_gradebook
from pokergrade.course.output import publish_class, publish_student, student_files
from pokergrade.course.policy import finished_course
from pokergrade.course.records import OVERALL, Adjustment, Enrolment
from pokergrade.course.roster.people import find_student
from pokergrade.errors import UsageError
from pokergrade.result import Result, points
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


def enrolment_of(book: Gradebook, student: str) -> Enrolment:
    """The student who has this id, or else this login, address or name."""
    finished_course(book)
    enrolments = {each.student: each for each in book.enrolments()}
    return enrolments[find_student(student, [e.receipt for e in enrolments.values()]).student]


def final_result(book: Gradebook, enrolment: Enrolment) -> Result:
    """A student's result with its evidence and every adjustment."""
    return adjusted(book.automatic(enrolment.student), enrolment, book.history(enrolment.student))


def record(out: Path, student: str, changes: Sequence[Change]) -> Result:
    """Store all the changes or none. The reports and `grades.csv` follow at once."""
    with open_gradebook(out, write=True) as book:
        return record_in(book, enrolment_of(book, student), changes)


def record_in(book: Gradebook, enrolment: Enrolment, changes: Sequence[Change]) -> Result:
    """The same, for a caller who holds the gradebook open for writing."""
    automatic = book.automatic(enrolment.student)
    history = book.history(enrolment.student)
    made = [_adjustment(change, automatic, enrolment, history) for change in changes]
    result = adjusted(automatic, enrolment, [*history, *made])
    book.adjust(enrolment.student, made, summary(result))
    files = student_files(result, book.sources(enrolment.work))
    publish_student(book.folder, enrolment.student, files)
    publish_class(book)
    return result


def _adjustment(
    change: Change, automatic: Result, enrolment: Enrolment, history: Sequence[Adjustment]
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
        work=enrolment.work,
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
