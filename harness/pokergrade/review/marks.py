"""One student's marks as a person edits them, and the change that an edit comes to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel

from pokergrade.course.adjustments import adjusted
from pokergrade.course.attention import flags, is_looked_at
from pokergrade.course.changes import (
    AUTOMATIC,
    Change,
    Standing,
    deduction_for,
    new_deduction,
    number_in,
)
from pokergrade.course.gradebook import Gradebook, StudentRecord
from pokergrade.course.history import (
    ADDED,
    DEDUCTION,
    LINE,
    NOTE,
    OFFER,
    OVERALL,
    TOTAL,
    Adjustment,
    Deduction,
    latest,
    standing,
)
from pokergrade.course.marking import total_if_accepted
from pokergrade.course.offers import with_acceptance
from pokergrade.grading.keys import digest
from pokergrade.result import CriterionResult, Penalty, Result, points
from pokergrade.result.model import ACCEPTED, LATE

DEFINITION = "(definition) "
"""Names the row in which a deduction is edited, before its id. Alone, it is for a new one."""
_KINDS = {
    OVERALL: "overall",
    OFFER: "offer",
    TOTAL: "total",
    NOTE: "note",
    ADDED: "added",
    DEDUCTION: "deduction",
    DEFINITION: "definition",
    LINE: "line",
}


class MarkEdit(BaseModel):
    """What the page sends. A field that was not touched is absent, and keeps what is stored."""

    basis: str
    criterion: str
    points: str | None = None
    comment: str | None = None
    looked: bool = True
    confirm: bool = False
    """Record it even if it is as it was."""
    seen: str | None = None
    """The row's `seen` when the page was last told of it."""


@dataclass(frozen=True)
class Mark:
    """One row of the form."""

    id: str
    points: str = ""
    """Empty while it is undecided."""
    automatic: str = ""
    adjusted: bool = False
    level: str = ""
    comment: str = ""
    flag: str = ""
    """Why the adjustment should be confirmed, if it should."""
    seen: str = ""
    """Differs once somebody has changed it."""
    made: Adjustment | None = None
    criterion: CriterionResult | None = None
    penalty: Penalty | None = None

    @property
    def kind(self) -> str:
        """It is `lost` if the rubric no longer has what was adjusted."""
        if self.criterion or self.penalty:
            return "criterion" if self.criterion else "penalty"
        return next((kind for start, kind in _KINDS.items() if self.id.startswith(start)), "lost")


@dataclass(frozen=True)
class Marks(Standing):
    """A student's marks, with the deductions that they may be given."""

    deductions: Mapping[str, Deduction]

    @cached_property
    def result(self) -> Result:
        """With every adjustment."""
        return adjusted(self.automatic, self.record, self.history)

    @cached_property
    def base(self) -> Result:
        """Before any mark that was given by hand, and after any accepted offer."""
        return with_acceptance(self.automatic, standing(self.history).get(OFFER), self.record.work)

    @property
    def offered(self) -> float | None:
        """The total with the offer accepted and nothing taken off."""
        return total_if_accepted(self)

    @cached_property
    def rows(self) -> dict[str, Mark]:
        """Everything that can be edited, by id."""
        rows = {mark.id: mark for mark in self._automatic_rows()}
        flagged, stands = flags(self.automatic, self.record, self.history), standing(self.history)
        for name, made in latest(self.history).items():
            if name in rows or name in stands or name in flagged:
                mark = _adjusted(rows.get(name, Mark(name)), made)
                rows[name] = replace(mark, flag=f"This {flagged[name]}." if name in flagged else "")
        return rows | {self.next_addition: Mark(self.next_addition)}

    @property
    def basis(self) -> str:
        """Differs once a mark would mean something else: other code, or other weights."""
        worth = [(each.id, each.max_score) for each in self.automatic.criteria]
        return digest(self.record.work, worth)

    @property
    def version(self) -> str:
        """Differs also once anybody has changed any of the marks."""
        return f"{self.basis} {len(self.history)}"

    @property
    def looked_at(self) -> bool:
        """Whether a person has said that they looked at this very code."""
        return is_looked_at(self.record, self.history)

    def changes(self, edit: MarkEdit, by: str) -> tuple[list[Change], list[Deduction]]:
        """What to record, which is nothing when the edit leaves all as it is."""
        mark = self.rows.get(edit.criterion, Mark(edit.criterion))
        if mark.kind == "definition":
            return self._definition(mark, edit, by)
        given = (mark.level or mark.points) if mark.adjusted else AUTOMATIC
        before = Change(mark.id, given, mark.comment)
        after = replace(before, looked=edit.looked)
        if edit.points is not None and not _same_number(edit.points, mark.points):
            after = replace(after, points=edit.points.strip() or AUTOMATIC)
        if edit.comment is not None:
            after = replace(after, comment=edit.comment.strip())
        return [after] if edit.confirm or after != before else [], []

    def _definition(
        self, mark: Mark, edit: MarkEdit, by: str
    ) -> tuple[list[Change], list[Deduction]]:
        """A new deduction is given to this student at once."""
        name = mark.id.removeprefix(DEFINITION)
        text = mark.comment if edit.comment is None else edit.comment
        typed = mark.points if edit.points is None else edit.points
        if name:
            edited = deduction_for(name, text, typed, self.automatic.max_score, by)
            is_same = edited.text == mark.comment and _same_number(typed or "0", mark.points)
            return [], [] if is_same else [edited]
        change, new = new_deduction(text, typed, self.automatic.max_score, by, self.deductions)
        return [change], new

    def _automatic_rows(self) -> Iterator[Mark]:
        """A later row takes the place of an earlier one that has its id."""
        for penalty in (Penalty(id=LATE, points=0), *self.base.penalties):
            if penalty.id == ACCEPTED:
                continue
            taken = "" if penalty.waiting else points(penalty.points)
            yield Mark(penalty.id, taken, taken, penalty=penalty)
        for before, final in zip(self.base.criteria, self.result.criteria, strict=True):
            earned = "" if before.score is None else points(before.score)
            yield Mark(final.id, earned, earned, criterion=final)
        yield from map(Mark, (OVERALL, TOTAL, NOTE, DEFINITION))
        for name, each in self.deductions.items():
            yield Mark(DEDUCTION + name)
            taken = points(float(each.points))
            yield Mark(DEFINITION + name, taken, comment=each.text, seen=each.version)
        if self.automatic.offer:
            yield Mark(OFFER)


def marks_of(book: Gradebook, record: StudentRecord) -> Marks:
    """Read a student's marks."""
    student = record.student
    return Marks(record, book.automatic(student), book.history(student), book.deductions())


def _adjusted(mark: Mark, made: Adjustment) -> Mark:
    mark = replace(mark, comment=made.comment, made=made, seen=made.id or str(made.made))
    if made.points is None:
        return mark
    given = mark.criterion.score if mark.criterion else made.points
    level = made.level if mark.criterion and mark.criterion.level(made.level) else ""
    return replace(mark, points=points(float(given or 0)), adjusted=True, level=level)


def _same_number(typed: str, shown: str) -> bool:
    return number_in(typed) is not None and number_in(typed) == number_in(shown)
