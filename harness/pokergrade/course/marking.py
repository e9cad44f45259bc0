"""Stores a person's marks, for one student or for many, and undoes what was given to many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pokergrade.course.adjustments import adjusted, summary
from pokergrade.course.changes import Change, Standing, entry_for, new_id, stamp, standing_of
from pokergrade.course.gradebook import Gradebook, StudentRecord, finished_course
from pokergrade.course.history import OFFER, Adjustment, Deduction, latest
from pokergrade.course.offers import acceptance_of
from pokergrade.course.output import class_files, publish_student, student_files
from pokergrade.course.roster.lookup import find_student
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.result import Result
from pokergrade.user_files import save

_NOTHING = {"points": None, "comment": "", "level": "", "accepted": None, "looked": False}


@dataclass(frozen=True)
class Saved:
    """What came of storing some marks."""

    warnings: Sequence[str]
    """About files that could not be written. The marks are stored all the same."""
    batch: str = ""


def find_record(book: Gradebook, student: str) -> StudentRecord:
    """The student who has this id, or else this login, address or name."""
    finished_course(book)
    records = {each.student: each for each in book.records()}
    return records[find_student(student, [e.receipt for e in records.values()]).student]


def final_result(book: Gradebook, record: StudentRecord) -> Result:
    """A student's result with its evidence and every adjustment."""
    return adjusted(book.automatic(record.student), record, book.history(record.student))


def total_if_accepted(marks: Standing) -> float | None:
    """With the offer accepted and nothing taken off, if there is one. Marks given by hand stand."""
    if (accepted := acceptance_of(marks.automatic)) is None:
        return None
    fields = {"criterion": OFFER, "points": 0, "accepted": accepted, "work": marks.record.work}
    made = Adjustment.model_validate(fields | stamp(""))
    return adjusted(marks.automatic, marks.record, [*marks.history, made]).score


def save_marks(
    book: Gradebook,
    changes: Mapping[str, Sequence[Change]],
    by: str,
    deductions: Sequence[Deduction] = (),
) -> Saved:
    """Store all the changes, by student, or none. A change may give one of these deductions."""
    records, batch = {each.student: each for each in book.records()}, new_id()
    with book.transaction():
        book.add_deductions(deductions)
        for student, own in changes.items():
            marks = standing_of(book, records[student])
            try:
                made = [entry_for(each, marks, book, by) for each in own]
            except UsageError as error:
                whose = f"For `{student}`: " if len(changes) > 1 else ""
                raise UsageError(f"{whose}{error}") from None
            book.add_adjustments(student, [it.model_copy(update={"batch": batch}) for it in made])
        results = rescore(book, [*changes, *(s for it in deductions for s in book.naming(it.id))])
    return Saved(publish(book, results), batch)


def undo(book: Gradebook, batch: str, by: str) -> Saved:
    """Put back what one action replaced, except where somebody has changed it again since."""
    students = book.naming(batch)
    with book.transaction():
        for student in students:
            history = book.history(student)
            first = next((n for n, each in enumerate(history) if each.batch == batch), 0)
            before = latest(history[:first])
            restored = (
                before.get(name, each.model_copy(update=_NOTHING))
                for name, each in latest(history).items()
                if each.batch == batch
            )
            entries = [each.model_copy(update={**stamp(by), "batch": ""}) for each in restored]
            book.add_adjustments(student, entries)
        results = rescore(book, students)
    return Saved(publish(book, results))


def rescore(book: Gradebook, students: Sequence[str]) -> list[tuple[StudentRecord, Result]]:
    """Bring the stored summaries of those who are in the class up to date with their histories."""
    wanted = set(map(folded, students))
    records = [each for each in book.records() if folded(each.student) in wanted]
    results = [(each, final_result(book, each)) for each in records]
    for record, result in results:
        book.set_summary(record, summary(result))
    return results


def publish(book: Gradebook, results: Sequence[tuple[StudentRecord, Result]]) -> list[str]:
    """Write these students' reports and the class's files, and warn of any that cannot be."""
    problems = []
    for record, result in results:
        files = student_files(result, book.sources(record.work))
        try:
            publish_student(book.folder, record.student, files)
        except UsageError as error:
            problems.append(str(error))
    for name, text in class_files(book).items():
        try:
            save(book.folder / name, text)
        except UsageError as error:
            problems.append(str(error))
    after = "The marks are stored, and the next save or `grade` writes it."
    return [f"{each} {after}" for each in problems[:3]]
