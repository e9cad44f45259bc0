"""One student's marks as a person edits them, and the change that an edit comes to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel

from pokergrade.course.adjustments import adjusted, flag, standing
from pokergrade.course.gradebook import OFFER, OVERALL, Adjustment, Gradebook, StudentRecord
from pokergrade.course.marking import AUTOMATIC, Change, total_if_accepted
from pokergrade.course.offers import with_acceptance
from pokergrade.grading.keys import digest
from pokergrade.result import CriterionResult, Penalty, Result, points
from pokergrade.result.model import ACCEPTED, LATE


class MarkEdit(BaseModel):
    """What the page sends. A field that was not touched is absent, and keeps what is stored."""

    basis: str
    criterion: str
    points: str | None = None
    comment: str | None = None
    confirm: bool = False
    """Record it even if it is as it was."""


@dataclass(frozen=True)
class Mark:
    """One row of the form: a criterion, a penalty, the whole, an offer, or what the rubric lost."""

    id: str
    points: str = ""
    """Empty while it is undecided."""
    automatic: str = ""
    adjusted: bool = False
    comment: str = ""
    flag: str = ""
    """Why the adjustment should be confirmed, if it should."""
    criterion: CriterionResult | None = None
    penalty: Penalty | None = None


@dataclass(frozen=True)
class Marks:
    """All that the gradebook has about one student's marks."""

    record: StudentRecord
    automatic: Result
    history: list[Adjustment]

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
        return total_if_accepted(self.automatic, self.record, self.history)

    @cached_property
    def rows(self) -> dict[str, Mark]:
        """Everything that can be edited, by id."""
        rows = {mark.id: mark for mark in self._automatic_rows()}
        for name, made in standing(self.history).items():
            rows[name] = self._adjusted(rows.get(name, Mark(name)), made)
        return rows

    @property
    def basis(self) -> str:
        """Differs once a mark would mean something else: other code, or other weights."""
        worth = [(each.id, each.max_score) for each in self.automatic.criteria]
        return digest(self.record.work, worth)

    @property
    def looked_at(self) -> bool:
        """Whether a person has said that they looked at this very code."""
        made = standing(self.history).get(OVERALL)
        return made is not None and made.work == self.record.work

    def changes(self, edit: MarkEdit) -> list[Change]:
        """What to record, which is nothing when the edit leaves all as it is."""
        mark = self.rows.get(edit.criterion, Mark(edit.criterion))
        before = Change(mark.id, mark.points if mark.adjusted else AUTOMATIC, mark.comment)
        after = before
        if edit.points is not None and not _same_number(edit.points, mark.points):
            after = replace(after, points=edit.points.strip() or AUTOMATIC)
        if edit.comment is not None:
            after = replace(after, comment=edit.comment.strip())
        return [after] if edit.confirm or after != before else []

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
        yield Mark(OVERALL)
        if self.automatic.offer:
            yield Mark(OFFER)

    def _adjusted(self, mark: Mark, made: Adjustment) -> Mark:
        mark = replace(mark, comment=made.comment)
        if made.points is not None:
            given = mark.criterion.score if mark.criterion else made.points
            mark = replace(mark, points=points(float(given or 0)), adjusted=True)
        why = flag(made, self.automatic, self.record)
        return replace(mark, flag=f"This {why}.") if why else mark


def marks_of(book: Gradebook, record: StudentRecord) -> Marks:
    """Read a student's marks."""
    return Marks(record, book.automatic(record.student), book.history(record.student))


def _same_number(typed: str, shown: str) -> bool:
    try:
        return float(typed.replace(",", ".")) == float(shown)
    except ValueError:
        return False
