"""Reads each student's work, and finds what the gradebook already knows of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pokergrade.course.class_list import Entry
from pokergrade.course.fixes import laid_over, read_fix
from pokergrade.course.gradebook import Gradebook
from pokergrade.course.late import Deadlines
from pokergrade.course.records import Enrolment
from pokergrade.course.task import Task, grader_failure
from pokergrade.grading import Settings
from pokergrade.grading.keys import assessment_key, digest, work_digest
from pokergrade.intake import Submission
from pokergrade.result import Assessment, visible
from pokergrade.rubric import Rubric

_STALE_FIX = (
    "The submission has changed since its fix was written, and the fix still replaces those "
    "files. Edit the fix or remove it."
)


@dataclass(frozen=True)
class Planner:
    """Makes the tasks of one run."""

    book: Gradebook
    rubric: Rubric
    settings: Settings
    asked: str
    deadlines: Deadlines
    fixes: Mapping[str, Path]

    def task(self, entry: Entry, *, afresh: bool = False) -> Task:
        """The task for what a student has now handed in."""
        student = entry.receipt.student
        try:
            submission = entry.read()
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
            nothing = self._keep(Submission(student))
            enrolment = Enrolment(receipt=entry.receipt, handed_in=nothing, work=nothing, key="")
            failure = grader_failure(self.rubric, self.settings, why)
            return self._task(enrolment, Submission(student), failure)
        receipt, handed_in, diff, doubts = entry.receipt, self._keep(submission), "", []
        if student in self.fixes and (fix := read_fix(self.fixes[student])):
            submission, diff = laid_over(submission, fix)
            receipt = receipt.model_copy(update={"missing": False})
            first = self.book.fixed_work(student, digest(work_digest(fix.sources)), handed_in)
            doubts = [_STALE_FIX] if diff and first != handed_in else []
        enrolment = Enrolment(
            receipt=receipt,
            handed_in=handed_in,
            work=self._keep(submission) if diff else handed_in,
            key=assessment_key(submission, self.rubric, self.asked),
            fix=visible(diff),
            doubts=tuple(doubts),
        )
        found = None if afresh else self.book.assessment(enrolment.key)
        return self._task(enrolment, submission, found)

    def unchanged(self, enrolment: Enrolment) -> Task:
        """The task that scores what the last run found, and runs nothing."""
        submission = Submission(enrolment.student, self.book.sources(enrolment.work))
        found = self.book.assessment(enrolment.key, reusable=False)
        unread = "the submission could not be read"
        return self._task(
            enrolment, submission, found or grader_failure(self.rubric, self.settings, unread)
        )

    def _task(self, enrolment: Enrolment, work: Submission, found: Assessment | None) -> Task:
        lateness = self.deadlines.lateness(enrolment.receipt)
        return Task(enrolment, work, found, lateness, self.book.history(enrolment.student))

    def _keep(self, submission: Submission) -> str:
        self.book.keep_sources(work := work_digest(submission.sources), submission.sources)
        return work
