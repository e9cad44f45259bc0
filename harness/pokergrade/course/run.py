"""Grades a whole class."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pokergrade.course.class_list import ClassList, Entry, Receipt
from pokergrade.course.fixes import find_fixes
from pokergrade.course.gradebook import Gradebook, open_gradebook
from pokergrade.course.job import ClassJob
from pokergrade.course.late import load_deadlines
from pokergrade.course.output import publish_class, publish_student
from pokergrade.course.planning import Planner
from pokergrade.course.policy import policy_digests
from pokergrade.course.pool import run_all
from pokergrade.course.records import Course, Enrolment
from pokergrade.course.roster.enrolment import enrol
from pokergrade.course.roster.people import Directory, find_student
from pokergrade.course.roster.roster import Roster
from pokergrade.course.task import Done, Executor, Task, failed, perform
from pokergrade.errors import UsageError
from pokergrade.grading import Settings, prepare
from pokergrade.grading.keys import asked_digest
from pokergrade.intake.names import folded
from pokergrade.result import Result, listed
from pokergrade.rubric import Rubric
from pokergrade.runner.workspace import scratch_folder

_listed = partial(listed, most=8)


@dataclass(frozen=True, kw_only=True)
class Order:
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
class Outcome:
    """What a run came to."""

    results: list[Result]
    """Without their evidence, in the order of ids."""
    ran: int
    """How many submissions were run. The findings of the rest were in the gradebook."""
    course: Course
    warnings: list[str]


def run_here(
    jobs: int, commission: ClassJob, tasks: Iterable[Task]
) -> Generator[tuple[Task, Done | None], None, None]:
    """An `Executor`, on so many processes of this machine."""
    return run_all(partial(perform, commission), tasks, jobs)


def grade_class(order: Order, out: Path, progress: Callable[[int, int], None]) -> Outcome:
    """Grade every student and write all that `out` holds. `progress` is told done and total."""
    rubric, settings = order.rubric, replace(order.settings, hidden=True)
    asked = asked_digest(rubric, settings)
    with open_gradebook(out, write=True, new=True) as book, scratch_folder() as scratch:
        last, before = book.course(), book.enrolments()
        roster = order.roster or (last.roster if last else None)
        students = enrol(order.students, roster) if roster else order.students
        entries, kept = _chosen(students.entries, order.only, before)
        if order.only and not (last and last.asked == asked):
            raise UsageError(
                f"`{out}` was not graded with this rubric's checks, this seed and depth, and these "
                "versions of the tools. Leave out `--student`, to grade the whole class alike."
            )
        receipts = [each.receipt for each in entries] + [each.receipt for each in kept]
        deadlines = load_deadlines(rubric, receipts)
        _follow_new_ids(book, before, receipts)
        fixes, warnings = find_fixes(out, receipts)
        planner = Planner(book, rubric, settings, asked, deadlines, fixes)
        course = Course(
            title=rubric.title,
            system=students.system,
            asked=asked,
            policy_files=policy_digests(filter(None, [order.rubric_file, *deadlines.files])),
            roster=roster,
            files=students.files,
            skipped=students.skipped,
            hides=rubric.feedback != "full"
            or any(each.hidden and not each.reveal for each in rubric.criteria),
        )
        commission = ClassJob(rubric, replace(settings, scratch=scratch))
        with closing(_performed(order, commission, planner, entries, kept)) as finished:
            ran = _store(book, commission, finished, lambda done: progress(done, len(receipts)))
        warnings += [*deadlines.warnings, *_dismiss(book, before, [r.student for r in receipts])]
        book.finish(course)
        return Outcome(publish_class(book), ran, course, warnings)


def _chosen(
    entries: Sequence[Entry], only: Sequence[str], before: Sequence[Enrolment]
) -> tuple[Sequence[Entry], list[Enrolment]]:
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
        if old and _handing_in(old.receipt) == _handing_in(entry.receipt):
            kept.append(old.model_copy(update={"receipt": entry.receipt}))
        else:
            read.append(entry)
    return read, kept


def _handing_in(receipt: Receipt) -> object:
    return receipt.model_dump(include={"submitted", "attempt", "group", "origin", "missing"})


def _follow_new_ids(book: Gradebook, before: Sequence[Enrolment], now: Sequence[Receipt]) -> None:
    """A missing student is known by the roster's id, which their work may come without."""
    directory, present = Directory(now), {folded(each.student) for each in now}
    for old in before:
        if folded(old.student) not in present and book.history(old.student):
            ids = (old.student, *old.receipt.aliases)
            same = [{each.student for each in directory.holders(key)} for key in ids]
            if len(heirs := set.intersection(*same)) == 1:
                book.rename(old.student, heirs.pop())


def _performed(
    order: Order,
    commission: ClassJob,
    planner: Planner,
    entries: Sequence[Entry],
    kept: Sequence[Enrolment],
) -> Generator[tuple[Task, Done | None], None, None]:
    """First those whose findings are known, as the questions are worked out only if needed."""
    plan = partial(planner.task, afresh=bool(order.only))
    unknown: list[Entry] = []

    def known() -> Iterator[Task]:
        yield from map(planner.unchanged, kept)
        for entry in entries:
            if (task := plan(entry)).found:
                yield task
            else:
                unknown.append(entry)

    yield from order.executor(commission, known())
    if unknown:
        prepare(commission.rubric, commission.settings)
        yield from order.executor(commission, map(plan, unknown))


def _store(
    book: Gradebook,
    commission: ClassJob,
    finished: Iterable[tuple[Task, Done | None]],
    progress: Callable[[int], None],
) -> int:
    """Keep each outcome as it comes, and count those for which code was run."""
    book.begin()
    ran = 0
    for count, (task, done) in enumerate(finished, start=1):
        done = done or failed(commission, task, "its process was killed")
        if done.found:
            book.keep_assessment(task.enrolment.key, done.found)
            ran += bool(task.submission.sources)
        book.stage(task.enrolment, done.automatic, done.summary)
        publish_student(book.folder, task.enrolment.student, done.files)
        progress(count)
    return ran


def _dismiss(book: Gradebook, before: Sequence[Enrolment], now: Collection[str]) -> Iterator[str]:
    """Remove the reports of those who have left the class. Their adjustments stay."""
    present = {folded(student) for student in now}
    gone = [each for each in before if folded(each.student) not in present]
    for each in gone:
        publish_student(book.folder, each.student, {})
    if names := [each.student for each in gone if not each.receipt.missing]:
        yield f"Graded before, but not in this download, and so left out: {_listed(names)}."
    if orphans := sorted(book.adjusted_students() - present):
        yield f"Adjustments are kept, unused, for students who are not here: {_listed(orphans)}."
