"""Decides whose grades are exported, and what to say of the rest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pokergrade.course.class_list import ClassList, Entry, Receipt
from pokergrade.course.gradebook import Gradebook
from pokergrade.course.records import Enrolment
from pokergrade.course.roster.enrolment import enrol
from pokergrade.course.roster.roster import Roster
from pokergrade.intake import Submission
from pokergrade.report.wording import total
from pokergrade.result import Result, listed

_MOST_NAMED = 40
_GRADED_AS = "graded as"


@dataclass(frozen=True)
class Mark:
    """One student's grade."""

    receipt: Receipt
    """Its `row` is in the roster of this export."""
    score: float
    enrolment: Enrolment | None
    """None for someone who gets a zero and no feedback."""
    waiting: bool = False


@dataclass
class Caveats:
    """What the instructor should know before uploading."""

    sentences: list[str] = field(default_factory=list)
    people: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def name(self, receipt: Receipt, why: str) -> None:
        """Add a student to those of whom this is said."""
        named = f"{receipt.student} ({receipt.name})" if receipt.name else receipt.student
        self.people[why].append(named)

    def warnings(self) -> list[str]:
        """Each thing once, with those whom it concerns."""
        named = (f"{why}: {listed(who, _MOST_NAMED)}." for why, who in self.people.items())
        return [*self.sentences, *named]


def choose_marks(
    book: Gradebook,
    receipts: Sequence[Receipt],
    caveats: Caveats,
    *,
    skip_waiting: bool,
    zero_missing: bool,
) -> list[Mark]:
    """The grades that may be uploaded."""
    enrolments = {each.student: each for each in book.enrolments()}
    results = dict(zip(enrolments, book.summaries(), strict=True))
    marks = []
    for receipt in receipts:
        student = receipt.origin.get(_GRADED_AS, receipt.student)
        result = results.get(student)
        if result is None or (result.missing and not _was_adjusted(result)):
            if receipt.doubts:
                caveats.name(receipt, "Left out, as work that is on no row may be theirs")
            elif zero_missing:
                marks.append(Mark(receipt, 0, None))
            else:
                caveats.name(receipt, "Left out, having handed in nothing (see `--zero-missing`)")
        elif (score := total(result)) is None:
            caveats.name(receipt, "Left out, as none of their score is decided")
        elif (waiting := bool(result.provisional or result.attention)) and skip_waiting:
            caveats.name(receipt, "Left out, as they wait for a person")
        else:
            marks.append(Mark(receipt, score, enrolments[student], waiting))
    return marks


def placed_on(roster: Roster, receipts: Sequence[Receipt], system: str) -> list[Receipt]:
    """The class on another roster than it was graded with. Each still leads to their own marks."""
    entries = [
        Entry(
            each.model_copy(
                update={
                    "row": None,
                    "doubts": each.doubts if each.missing else (),
                    # A group's work that has been given to its members is not given out again.
                    "group": each.group if each.row is None else "",
                    "origin": {**each.origin, _GRADED_AS: each.student},
                }
            ),
            partial(Submission, each.student),
        )
        for each in receipts
    ]
    placed = enrol(ClassList(tuple(entries), system=system), roster).entries
    return [each.receipt for each in placed]


def _was_adjusted(result: Result) -> bool:
    return any(each.adjusted for each in result.criteria)
