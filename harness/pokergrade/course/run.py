"""Grades a whole class: plans each student's task, has it done, and keeps what comes of it."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pokergrade.course import late_table
from pokergrade.course.adjustments import summary
from pokergrade.course.class_list import ClassList, Entry, Receipt
from pokergrade.course.copies import code_of, likeness, with_copies
from pokergrade.course.fixes import apply_fix, find_fixes, read_fix
from pokergrade.course.gradebook import Course, Gradebook, StudentRecord, open_gradebook
from pokergrade.course.history import latest
from pokergrade.course.job import (
    ClassJob,
    Executor,
    Task,
    TaskResult,
    failed,
    grader_failure,
    perform,
)
from pokergrade.course.late import Deadlines, load_deadlines
from pokergrade.course.marking import final_result
from pokergrade.course.output import class_files, publish_student
from pokergrade.course.roster.lookup import StudentIndex, find_student
from pokergrade.course.roster.matching import enrol
from pokergrade.course.roster.reading import Roster
from pokergrade.course.staleness import digests_of, relative_to, rubric_paths
from pokergrade.course.teams import with_teams
from pokergrade.course.totals import describe_changes
from pokergrade.errors import UsageError
from pokergrade.grading import Settings, prepare
from pokergrade.grading.keys import asked_digest, assessment_key, digest, work_digest
from pokergrade.grading.rubric_files import starters
from pokergrade.grading.starter_fit import confirm_bindings
from pokergrade.intake import Submission
from pokergrade.intake.names import folded
from pokergrade.report.wording import counted, is_scored
from pokergrade.result import Assessment, Result, listed, points, visible
from pokergrade.result.model import LATE
from pokergrade.rubric import Rubric
from pokergrade.runner.scratch import scratch_folder
from pokergrade.sandbox import sandbox_available
from pokergrade.sandbox.workers import run_all
from pokergrade.user_files import save

_listed = partial(listed, most=8)
_FEWEST_ALIKE = 3
_STALE_FIX = (
    "The submission has changed since its fix was written, and the fix still replaces those "
    "files. Edit the fix or remove it."
)


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    """What an instructor asks of a run."""

    students: ClassList
    rubric: Rubric
    rubric_file: Path | None
    """None for a built-in rubric."""
    settings: Settings
    roster: Roster | None = None
    """By default, that of the last run."""
    only: Sequence[str] = ()
    """Students to run afresh. The rest then keep what was found of them."""
    executor: Executor


@dataclass(frozen=True)
class ClassRun:
    """What a run came to."""

    results: list[Result]
    """Without their evidence, in the order of ids."""
    ran: int
    """How many submissions were run. The findings of the rest were in the gradebook."""
    course: Course
    warnings: list[str]
    grader_failed: set[str]
    """The students on whom the grader itself failed."""
    changes: str
    """Whose totals have changed, and why."""


@dataclass(frozen=True)
class Planner:
    """Makes the tasks of one run."""

    book: Gradebook
    rubric: Rubric
    settings: Settings
    asked: str
    deadlines: Deadlines
    fixes: Mapping[str, Path]
    supplied: Collection[str]
    """The code of each file of the starter."""

    def task(self, entry: Entry, *, afresh: bool = False) -> Task:
        """The task for what a student has now handed in."""
        student = entry.receipt.student
        try:
            submission = entry.read()
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
            nothing = self._keep(Submission(student))
            record = StudentRecord(receipt=entry.receipt, handed_in=nothing, work=nothing, key="")
            return self._failed(record, Submission(student), why)
        receipt, handed_in, diff, doubts = entry.receipt, self._keep(submission), "", []
        alike = likeness(submission.sources, self.supplied)
        if student in self.fixes and (fix := read_fix(self.fixes[student])):
            submission, diff = apply_fix(submission, fix)
            receipt = receipt.model_copy(update={"missing": False})
            first = self.book.fixed_work(student, digest(work_digest(fix.sources)), handed_in)
            doubts = [_STALE_FIX] if diff and first != handed_in else []
        record = StudentRecord(
            receipt=receipt,
            handed_in=handed_in,
            work=self._keep(submission) if diff else handed_in,
            key=assessment_key(submission, self.rubric, self.asked),
            fix=visible(diff),
            doubts=tuple(doubts),
            likeness=alike,
        )
        found = None if afresh else self.book.assessment(record.key)
        return self._task(record, submission, found)

    def unchanged(self, record: StudentRecord) -> Task:
        """The task that scores what the last run found, and runs nothing."""
        submission = Submission(record.student, self.book.sources(record.work))
        if found := self.book.assessment(record.key, reusable=False):
            return self._task(record, submission, found)
        return self._failed(record, submission, "the submission could not be read")

    def _failed(self, record: StudentRecord, work: Submission, why: str) -> Task:
        record = record.model_copy(update={"grader_failed": True})
        return self._task(record, work, grader_failure(self.rubric, self.settings, why))

    def _task(self, record: StudentRecord, work: Submission, found: Assessment | None) -> Task:
        receipt = record.receipt
        lateness = self.deadlines.lateness(receipt)
        if doubts := tuple(self.deadlines.doubts(receipt)):
            receipt = receipt.model_copy(update={"doubts": (*receipt.doubts, *doubts)})
            record = record.model_copy(update={"receipt": receipt})
        return Task(record, work, found, lateness, self.book.history(record.student))

    def _keep(self, submission: Submission) -> str:
        self.book.keep_sources(work := work_digest(submission.sources), submission.sources)
        return work


def run_here(
    jobs: int, job: ClassJob, tasks: Iterable[Task]
) -> Generator[tuple[Task, TaskResult | None], None, None]:
    """An `Executor`, on so many processes of this machine."""
    return run_all(partial(perform, job), tasks, jobs)


def grade_class(options: GradeOptions, out: Path, progress: Callable[[int, int], None]) -> ClassRun:
    """Grade every student and write all that `out` holds. `progress` is told done and total."""
    rubric, settings = options.rubric, replace(options.settings, hidden=True)
    asked = asked_digest(rubric, settings)
    # The machine that only coordinates a cluster may have no sandbox, and no student's code runs.
    confirm_bindings(
        rubric, replace(settings, sandboxed=settings.sandboxed and sandbox_available())
    )
    with open_gradebook(out, write=True, new=True) as book, scratch_folder() as scratch:
        last, before = book.course(), book.records()
        roster = options.roster or (last.roster if last else None)
        students = (
            with_teams(enrol(options.students, roster), roster) if roster else options.students
        )
        entries, kept = _chosen(students.entries, options.only, before)
        if options.only and not (last and last.asked == asked):
            raise UsageError(
                f"`{out}` was not graded with this rubric's checks, this seed and depth, and these "
                "versions of the tools. Leave out `--student`, to grade the whole class alike."
            )
        receipts = [each.receipt for each in entries] + [each.receipt for each in kept]
        settled = {it.student for it in before if _has_late_mark(book, it.student)}
        deadlines = load_deadlines(rubric, receipts, out / late_table.FILE, settled)
        _follow_new_ids(book, before, receipts)
        fixes, warnings = find_fixes(out, receipts)
        starter = [file for files in starters(rubric).values() for file in files]
        book.keep_sources(work_digest(starter), starter)
        supplied = set(map(code_of, starter))
        planner = Planner(book, rubric, settings, asked, deadlines, fixes, supplied)
        digests = digests_of([*rubric_paths(rubric, options.rubric_file), out / late_table.FILE])
        course = Course(
            title=rubric.title,
            system=students.system,
            asked=asked,
            policy_files=digests,
            relative_files=relative_to(out, digests),
            roster=roster,
            files=students.files,
            skipped=students.skipped,
            hides=rubric.feedback != "full"
            or any(each.hidden and not each.reveal for each in rubric.criteria),
            starter=work_digest(starter),
        )
        job = ClassJob(rubric, replace(settings, scratch=scratch))
        with closing(_run_tasks(options, job, planner, entries, kept)) as finished:
            ran, grader_failed = _store(
                book, job, finished, lambda done: progress(done, len(receipts))
            )
        warnings += [
            *students.warnings,
            *deadlines.warnings,
            *_remove_departed(book, before, [r.student for r in receipts]),
        ]
        with book.transaction():
            book.finish(course)
            for record in with_copies(book.records()):
                book.set_summary(record, summary(final_result(book, record)))
        for name, text in class_files(book).items():
            save(out / name, text)
        results = book.summaries()
        warnings += _lost_by_all(rubric, results)
        changes = describe_changes(book, results)
        return ClassRun(results, ran, course, warnings, grader_failed, changes)


def _has_late_mark(book: Gradebook, student: str) -> bool:
    mark = latest(book.history(student)).get(LATE)
    return mark is not None and mark.points is not None


def _lost_by_all(rubric: Rubric, results: Sequence[Result]) -> Iterator[str]:
    """A name that a binding misspells looks, in any one submission, like work not done."""
    marks = [result.criteria for result in results if is_scored(result)]
    if rubric.binding and len(marks) >= _FEWEST_ALIKE:
        lost = [
            same[0].title
            for same in zip(*marks, strict=True)
            if same[0].group == "behaviour" and all(c.points_lost and not c.score for c in same)
        ]
        if lost:
            yield (
                f"Nobody earned a point for {_listed(lost)}, so the binding may be wrong. Try it "
                "with `pokergrade rubric validate` and `--solution` before you give out grades."
            )


def _chosen(
    entries: Sequence[Entry], only: Sequence[str], before: Sequence[StudentRecord]
) -> tuple[Sequence[Entry], list[StudentRecord]]:
    """Those whose work is read, and those who keep what the gradebook has.

    Nobody keeps it whom the download shows to be new, or to have handed in again.
    """
    if not only:
        return entries, []
    named = {find_student(name, [each.receipt for each in entries]).student for name in only}
    stored = {each.student: each for each in before if each.student not in named}
    read, kept = [], []
    for entry in entries:
        old = stored.get(entry.receipt.student)
        if old and _attempt_of(old.receipt) == _attempt_of(entry.receipt):
            kept.append(old.model_copy(update={"receipt": entry.receipt, "same_as": ()}))
        else:
            read.append(entry)
    return read, kept


def _attempt_of(receipt: Receipt) -> object:
    return receipt.model_dump(include={"submitted", "attempt", "group", "origin", "missing"})


def _follow_new_ids(
    book: Gradebook, before: Sequence[StudentRecord], now: Sequence[Receipt]
) -> None:
    """A missing student is known by the roster's id, which their work may come without."""
    directory, present = StudentIndex(now), {folded(each.student) for each in now}
    for old in before:
        if folded(old.student) not in present and book.history(old.student):
            ids = (old.student, *old.receipt.aliases)
            same = [{each.student for each in directory.with_id(key)} for key in ids]
            if len(matches := set.intersection(*same)) == 1:
                book.rename(old.student, matches.pop())


def _run_tasks(
    options: GradeOptions,
    job: ClassJob,
    planner: Planner,
    entries: Sequence[Entry],
    kept: Sequence[StudentRecord],
) -> Generator[tuple[Task, TaskResult | None], None, None]:
    """First those whose findings are known, as the questions are worked out only if needed."""
    plan = partial(planner.task, afresh=bool(options.only))
    unknown: list[Entry] = []

    def known() -> Iterator[Task]:
        yield from map(planner.unchanged, kept)
        for entry in entries:
            if (task := plan(entry)).found:
                yield task
            else:
                unknown.append(entry)

    yield from options.executor(job, known())
    if unknown:
        prepare(job.rubric, job.settings)
        yield from options.executor(job, map(plan, unknown))


def _store(
    book: Gradebook,
    job: ClassJob,
    finished: Iterable[tuple[Task, TaskResult | None]],
    progress: Callable[[int], None],
) -> tuple[int, set[str]]:
    """Keep each result as it comes. Returns how many were run, and whom the grader failed on."""
    book.begin()
    ran, grader_failed = 0, set()
    for count, (task, done) in enumerate(finished, start=1):
        done = done or failed(job, task, "its process was killed")
        if done.found:
            book.keep_assessment(task.record.key, done.found)
            ran += bool(task.submission.sources)
        if done.record.grader_failed:
            grader_failed.add(done.record.student)
        book.stage(done.record, done.automatic, done.summary)
        publish_student(book.folder, task.record.student, done.files)
        progress(count)
    return ran, grader_failed


def _remove_departed(
    book: Gradebook, before: Sequence[StudentRecord], now: Collection[str]
) -> Iterator[str]:
    """Remove the reports of those who have left the class. Their adjustments stay."""
    present = {folded(student) for student in now}
    gone = [each for each in before if folded(each.student) not in present]
    for each in gone:
        publish_student(book.folder, each.student, {})
    if names := [each.student for each in gone if not each.receipt.missing]:
        yield f"Graded before, but not in this download, and so left out: {_listed(names)}."
    if orphans := sorted(book.adjusted_students() - present):
        yield f"Adjustments are kept, unused, for students who are not here: {_listed(orphans)}."


def describe_run(run: ClassRun) -> str:
    """What was graded, and what is left for a person."""
    course, handed_in = run.course, [each for each in run.results if not each.missing]
    origin = (
        "" if course.system in ("folder", "git", "nbgrader") else f" from {course.system.title()}"
    )
    lines = [
        (
            f"Results for {counted(len(handed_in), 'submission')}{origin}. Code was run for "
            f"{run.ran:,}."
        )
    ]
    if scores := [each.score for each in handed_in if is_scored(each)]:
        mean, most = points(sum(scores) / len(scores)), points(handed_in[0].max_score)
        lines.append(f"Scored: {len(scores):,}, with a mean of {mean} out of {most}.")
    fates = Counter(each.fate for each in course.files)
    counts = {
        "Late": sum(each.late for each in handed_in),
        "On the roster, with nothing handed in": len(run.results) - len(handed_in),
        "Files superseded by a later attempt": fates["superseded"],
        "Files that belong to no student": fates["unplaced"],
    }
    lines += [f"{what}: {count:,}." for what, count in counts.items() if count]
    if waiting := sum(bool(each.attention) for each in run.results):
        lines.append(
            f"In need of a person: {waiting:,}. See the index, or run `pokergrade review`."
        )
    return "\n".join(lines)
