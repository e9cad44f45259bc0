"""Works out the penalty for lateness, always from the current policy."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

from pokergrade.course import late_table
from pokergrade.course.class_list import Receipt
from pokergrade.course.extensions import Extension, read_extensions
from pokergrade.course.roster.lookup import StudentIndex, normalised
from pokergrade.errors import UsageError
from pokergrade.result import Penalty, listed, visible
from pokergrade.result.model import LATE
from pokergrade.rubric import Rubric
from pokergrade.rubric.dates import DateError, format_date, read_date
from pokergrade.rubric.late import LatePolicy

_MOST_NAMED = 8
_listed = partial(listed, most=_MOST_NAMED)


@dataclass(frozen=True)
class Lateness:
    """How one submission stands to its deadline."""

    submitted: datetime | None
    late: bool
    penalty: Penalty | None
    """`waiting` when the work is known to be late, but not by how much."""


@dataclass(frozen=True)
class Deadlines:
    """The deadline of each student."""

    policy: LatePolicy | None = None
    maximum: Decimal = Decimal(0)
    extensions: Mapping[str, Extension] = field(default_factory=dict)
    """By the student's id."""
    warnings: Sequence[str] = ()

    def lateness(self, receipt: Receipt) -> Lateness:
        """How a submission stands."""
        if receipt.missing:
            return Lateness(None, False, None)
        if (policy := self.policy) is None:
            return Lateness(receipt.submitted, receipt.marked_late, None)
        due, submitted = self._due(receipt, policy), None
        extended = "With an extension, it" if due > policy.due() else "It"
        was_due = f"{extended} was due on {format_date(due)}"
        with suppress(DateError):
            submitted = self._submitted(receipt, policy)
        if submitted is None:
            message = (
                f"This work is marked late. {was_due}. The instructor has yet to see when it "
                "came, and to set any penalty."
            )
            waits = receipt.marked_late and policy.cost(1000, self.maximum)
            penalty = Penalty(id=LATE, points=0, waiting=True, message=message) if waits else None
            return Lateness(None, receipt.marked_late, penalty)
        submitted = submitted if submitted.tzinfo else submitted.replace(tzinfo=due.tzinfo)
        submitted = submitted.astimezone(due.tzinfo)
        days = _days_late(submitted, due, policy.grace_minutes)
        if not (cost := policy.cost(days, self.maximum)):
            return Lateness(submitted, days > 0, None)
        message = (
            f"Handed in {days} day{'s' * (days > 1)} late. {was_due}, and came on "
            f"{format_date(submitted)}. {policy.rule()}"
        )
        return Lateness(submitted, True, Penalty(id=LATE, points=float(cost), message=message))

    def _due(self, receipt: Receipt, policy: LatePolicy) -> datetime:
        """The latest of the class's deadline, the instructor's extension and the LMS's."""
        own, granted = self.extensions.get(receipt.student), [policy.due()]
        with suppress(DateError):
            granted.append(read_date(receipt.extension).last_second(granted[0].tzinfo))
        return max([*granted, own.due] if own and own.due else granted)

    def _submitted(self, receipt: Receipt, policy: LatePolicy) -> datetime | None:
        """Raises `DateError` if a time was given, and does not show how late the work is."""
        own = self.extensions.get(receipt.student)
        if (plain := (own and own.submitted) or receipt.submitted) or not receipt.written_time:
            return plain
        due = self._due(receipt, policy)
        assert due.tzinfo
        readings = read_date(receipt.written_time).readings(due.tzinfo)
        if len({_days_late(each, due, policy.grace_minutes) for each in readings}) > 1:
            first, last = map(format_date, (readings[0], readings[-1]))
            raise DateError(f"could be {first} or {last}.")
        return readings[0]

    def doubts(self, receipt: Receipt) -> Iterator[str]:
        """A time that cannot be read, or late work in place of work that was on time."""
        if self.policy is None or receipt.missing:
            return
        cure = f"Give it in `{late_table.FILE}` and grade again, or set the penalty `late`."
        try:
            self._submitted(receipt, self.policy)
        except DateError as why:
            yield f"It may be late: its time, `{receipt.written_time}`, {why} {cure}"
        try:
            if receipt.extension and self.lateness(receipt).late:
                read_date(receipt.extension).last_second(self.policy.due().tzinfo)
        except DateError as why:
            yield f"It has an extension whose end, `{receipt.extension}`, {why} {cure}"
        earlier = (
            self.lateness(receipt.model_copy(update={"submitted": t})) for t in receipt.earlier
        )
        on_time = [each.submitted for each in earlier if each.submitted and not each.late]
        if on_time and self.lateness(receipt).late:
            yield (
                "A late attempt was graded, but an earlier one came on time, on "
                f"{format_date(max(on_time))}. Decide which counts."
            )


def _days_late(submitted: datetime, due: datetime, grace_minutes: int) -> int:
    """A day ends when the zone's clocks show the deadline's time, and if twice, at the second."""
    came = submitted.replace(microsecond=0).timestamp()

    def end_of(days: int) -> float:
        return max((due + timedelta(days=days)).replace(fold=f).timestamp() for f in (0, 1))

    if came <= end_of(0) + 60 * grace_minutes:
        return 0
    days = max(1, (submitted.date() - due.date()).days - 1)
    while came > end_of(days):
        days += 1
    return days


def load_deadlines(
    rubric: Rubric, receipts: Sequence[Receipt], table: Path, settled: Collection[str] = ()
) -> Deadlines:
    """Read the rubric's late policy, its extensions, and the `table` of times that were lacking.

    Whoever may be late by an unknown time is given a row in that table. There is no warning
    about those whose penalty a person has `settled`.
    """
    if (policy := rubric.late) is None:
        return Deadlines()
    rows = read_extensions(policy)
    filled = [each for each in rows if not each.blank]
    granted, unknown = _by_student(filled, receipts, policy.extensions or "")
    if table.exists():
        typed = read_extensions(policy.model_copy(update={"extensions": str(table)}))
        outdated = late_table.outdated_lines(table, receipts)
        typed = [replace(it, submitted=None) if it.line in outdated else it for it in typed]
        times, nobodys = _by_student([it for it in typed if not it.blank], receipts, str(table))
        unknown += nobodys
        for student, row in times.items():
            where = f"`{table}`, line {row.line}"
            granted[student] = _merged(granted.get(student, row), row, student, where)
    maximum = sum((each.points for each in rubric.criteria), Decimal(0))
    deadlines = Deadlines(policy, maximum, granted)
    untimed = [it for it in receipts if not (it.missing or deadlines.lateness(it).submitted)]
    late_table.add_rows(table, [each for each in untimed if each.marked_late or each.written_time])
    waiting = [each for each in untimed if each.student not in settled]
    warnings = [*unknown, *odd_extensions(rows, policy), *_missing_times(receipts, waiting, table)]
    return replace(deadlines, warnings=list(map(visible, warnings)))


def odd_extensions(rows: Sequence[Extension], policy: LatePolicy) -> Iterator[str]:
    """A warning about deadlines that can be read, but may not be what was meant."""
    due = policy.due()
    # A list of the whole class is mostly blank on purpose.
    if (blank := [str(each.line) for each in rows if each.blank]) and 2 * len(blank) <= len(rows):
        yield f"`{policy.extensions}`, line {_listed(blank)}: no deadline is given. Add one."
    if early := [str(each.line) for each in rows if each.due and each.due < due]:
        yield (
            f"`{policy.extensions}`, line {_listed(early)}: the deadline is before the class's, "
            "so the class's is used. Check the date."
        )
    ends = [(each.line, f"{each.due:%H:%M}") for each in rows if each.due and each.due > due]
    if midnight := [str(line) for line, clock in ends if clock == "00:00" != f"{due:%H:%M}"]:
        yield (
            f"`{policy.extensions}`, line {_listed(midnight)}: the deadline is at 00:00, as that "
            "day starts. To allow the whole day, write the date alone."
        )


def _by_student(
    rows: Sequence[Extension], receipts: Sequence[Receipt], file: str
) -> tuple[dict[str, Extension], list[str]]:
    """Each student's extension, and a warning for each that is nobody's."""
    index = StudentIndex(receipts)
    groups: dict[str, list[str]] = defaultdict(list)
    for receipt in receipts:
        if group := normalised(receipt.group):
            groups[group].append(receipt.student)
    granted: dict[str, Extension] = {}
    unknown: list[str] = []
    for row in rows:
        where, given = f"`{file}`, line {row.line}", row.student[0]
        students = _students_named(row, index, where) or groups.get(normalised(given), [])
        if not students:
            cure = index.suggestion(given) if len(unknown) < _MOST_NAMED else "Check the id."
            unknown.append(
                f"An extension is NOT applied. {where}: there is no student `{given}`. {cure}"
            )
        for student in students:
            granted[student] = _merged(granted.get(student, row), row, student, where)
    return granted, unknown


def _students_named(row: Extension, index: StudentIndex, where: str) -> list[str]:
    """The one student whom all that the row says can mean, if there is any."""
    found = [
        {r.student for r in (not row.our_ids and index.with_id(given)) or index.matches(given)}
        for given in row.student
    ]
    if not (found := [each for each in found if each]):
        return []
    if len(agreed := set.intersection(*found)) == 1:
        return list(agreed)
    ids = ", ".join(f"`{each}`" for each in sorted(agreed or set.union(*found))[:5])
    given = ", ".join(row.student)
    raise UsageError(
        visible(
            f"{where}: `{given}` could be any of {ids}. Give one of these ids, in a column "
            "`student`."
        )
    )


def _merged(first: Extension, second: Extension, student: str, where: str) -> Extension:
    for one, other in ((first.due, second.due), (first.submitted, second.submitted)):
        if one and other and one != other:
            raise UsageError(
                f"{where}: `{student}` has another time on line {first.line}. Remove one."
            )
    return replace(
        first, due=first.due or second.due, submitted=first.submitted or second.submitted
    )


def _missing_times(
    receipts: Sequence[Receipt], untimed: Sequence[Receipt], table: Path
) -> Iterator[str]:
    handed_in = [each for each in receipts if not each.missing]
    cure = (
        f"Give each time in `{table}` and grade again, or run "
        "`pokergrade adjust DIR STUDENT late POINTS`."
    )
    if unread := [each.student for each in untimed if each.written_time]:
        yield f"The time of {_listed(unread)} cannot be read, so they wait for a person. {cure}"
    if any(each.marked_late for each in handed_in):
        if marked := [each.student for each in untimed if each.marked_late]:
            yield f"The download marks {_listed(marked)} as late, but not by how much. {cure}"
    elif silent := [each.student for each in untimed if not each.written_time]:
        who = "any work" if len(silent) == len(handed_in) else f"the work of {_listed(silent)}"
        yield (
            f"The rubric has a deadline, but nothing says when {who} came, so it is taken to be "
            "on time. Give each time in a column `submitted` of the extensions file, or give "
            "Moodle's grading worksheet as `--roster`."
        )
