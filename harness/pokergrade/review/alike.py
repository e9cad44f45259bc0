"""Students who share a diagnosis or a reason to be queued, and one change for them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from pokergrade.course.changes import AUTOMATIC, Change, new_deduction
from pokergrade.course.gradebook import Gradebook, StudentRecord
from pokergrade.course.history import DEDUCTION, OFFER, OVERALL, Deduction
from pokergrade.errors import UsageError
from pokergrade.report.class_report import diagnosis_title
from pokergrade.report.listing import Listing, listings
from pokergrade.result import Finding, Location, Result
from pokergrade.review.marks import Marks, marks_of


@dataclass(frozen=True)
class Topic:
    """What some students share."""

    kind: str
    """`reason` or `diagnosis`."""
    key: str
    """The reason's heading, or the diagnosis's id."""

    @property
    def title(self) -> str:
        """What it is called on a page."""
        return diagnosis_title(self.key) if self.kind == "diagnosis" else self.key


@dataclass(frozen=True)
class Card:
    """What a marker needs to see of one student, to mark them with others."""

    marks: Marks
    message: str
    frames: Sequence[Location]
    files: dict[str, Listing]
    finding: Finding | None


class BulkEdit(BaseModel):
    """What the page sends. Whatever is empty is left as it is."""

    students: dict[str, str]
    """The `version` of each."""
    criterion: str = ""
    points: str = ""
    comment: str = ""
    deduction: str = ""
    """The id of one, or `new`."""
    text: str = ""
    off: str = ""
    """Both of a new deduction."""
    accept: bool = False
    less: str = ""
    looked: bool = False

    def changes(
        self, everyone: Sequence[Marks], by: str
    ) -> tuple[dict[str, list[Change]], list[Deduction]]:
        """By student, and any deduction that is new."""
        if not everyone:
            raise UsageError("Nobody is ticked. Tick the students who get this.")
        if self.points.strip() and not self.criterion:
            raise UsageError("Choose the criterion that these points are for.")
        given = Change(DEDUCTION + self.deduction, "0") if self.deduction else None
        new: list[Deduction] = []
        if self.deduction == "new":
            most, known = everyone[0].result.max_score, everyone[0].deductions
            given, new = new_deduction(self.text, self.off, most, by, known)
        changes = {each.record.student: list(self._for(each, given)) for each in everyone}
        if not any(changes.values()):
            raise UsageError("There is nothing to give. Choose a mark, a deduction or a comment.")
        return changes, new

    def _for(self, marks: Marks, deduction: Change | None) -> Iterator[Change]:
        if self.accept and marks.automatic.offer:
            yield Change(OFFER, self.less.strip() or "0")
        if deduction:
            yield deduction
        if self.criterion and (self.points.strip() or self.comment.strip()):
            mark = marks.rows.get(self.criterion)
            kept = (mark.level or mark.points) if mark and mark.adjusted else AUTOMATIC
            said = _joined(mark.comment if mark else "", self.comment)
            yield Change(self.criterion, self.points.strip() or kept, said)
        whole = "" if self.criterion else self.comment.strip()
        if self.looked or whole:
            said = _joined(marks.rows[OVERALL].comment, whole)
            yield Change(OVERALL, comment=said, looked=self.looked or marks.looked_at)


def topics_of(result: Result) -> list[Topic]:
    """Its reasons, and then its diagnoses."""
    found = [Topic("reason", each) for each in result.attention_under or result.attention]
    return list(dict.fromkeys([*found, *(Topic("diagnosis", it.id) for it in result.diagnoses)]))


def shared_topics(results: Sequence[Result]) -> dict[Topic, int]:
    """Each that several students have, with how many, the commonest first."""
    counts = Counter(topic for each in results for topic in topics_of(each))
    return {topic: count for topic, count in counts.most_common() if count > 1}


def card_for(book: Gradebook, record: StudentRecord, topic: Topic) -> Card:
    """With the line of the diagnosis, or for a reason the first line that bears on it."""
    marks = marks_of(book, record)
    base, final = marks.base, marks.result
    if topic.kind == "diagnosis":
        own = [each for each in base.diagnoses if each.id == topic.key]
        message, findings = "".join(it.message for it in own[:1]), [it.example for it in own]
    else:
        under = zip(final.attention_under, final.attention, strict=True)
        message = next((reason for heading, reason in under if heading == topic.key), "")
        waiting = [each for each in base.criteria if each.automatic and each.score is None]
        run = [it for each in (*waiting, *base.criteria) if each.automatic for it in each.findings]
        findings = [*(each.example for each in base.diagnoses if each.confirmed), *run]
    finding = next(filter(None, findings), None)
    frames = [each.at for each in base.slips[:1] if not base.mended and topic.kind == "reason"]
    frames = frames or list(finding.frames[-1:] if finding else ())
    sources = [
        each for each in book.sources(record.work) if each.path in {at.file for at in frames}
    ]
    return Card(
        marks, message, frames, listings(sources, [(at, "") for at in frames], whole=False), finding
    )


def _joined(old: str, new: str) -> str:
    """What a student has been told already stays."""
    return old if new.strip() in old else f"{old}\n{new.strip()}".strip()
