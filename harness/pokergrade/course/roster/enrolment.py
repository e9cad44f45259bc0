"""Sets a download beside a roster."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from pokergrade.course.class_list import ClassList, Entry, Receipt
from pokergrade.course.roster.headings import Kind
from pokergrade.course.roster.pairing import SETTLE, Pairing
from pokergrade.course.roster.people import squashed
from pokergrade.course.roster.register import Register, register_of
from pokergrade.course.roster.roster import Roster
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded, safe_name, variations
from pokergrade.intake.submission import Submission
from pokergrade.result import visible
from pokergrade.rubric.dates import Unclear, read_moment, shown_order


def enrol(students: ClassList, roster: Roster) -> ClassList:
    """The class with the roster's names and ids, and an entry for each who handed in nothing."""
    register = register_of(roster, students.system)
    receipts = [each.receipt for each in students.entries]
    if students.system == "moodle":
        # A group's folder is named as a person's is, and its number may be some participant's.
        groups = {*map(squashed, register.groups)} - {"", *map(squashed, register.names)}
        receipts = [each for each in receipts if squashed(each.name) not in groups]
    pairing = Pairing(receipts, register, students.system)
    shared = _group_work(students.entries, register, pairing)
    if students.entries and not (pairing.rows or pairing.doubts or shared):
        raise UsageError(_nobody(students.entries, register))

    day_first = shown_order(register.times)
    spread = {work.receipt.student for work in shared.values()}
    entries = []
    for entry in students.entries:
        student = entry.receipt.student
        if student in pairing.rows:
            doubt = pairing.doubts.get(student)
            receipt = _described(entry.receipt, register, pairing.rows[student], day_first)
            if student in spread and not receipt.group:
                receipt = _changed(receipt, group=register.groups[pairing.rows[student]])
        elif student in spread:
            continue
        else:
            receipt = entry.receipt
            doubt = pairing.doubts.get(student) or _stranger(receipt, roster)
        entries.append(Entry(_doubted(receipt, doubt), entry.read))

    taken = {folded(each.receipt.student) for each in entries}
    for row in sorted(set(register.rows) - set(pairing.rows.values())):
        wanted = safe_name(_id_of(row, register, pairing, students.system))
        student = next(each for each in variations(wanted) if folded(each) not in taken)
        taken.add(folded(student))
        if work := shared.get(row):
            group = work.receipt.group or register.groups[row]
            receipt = _changed(work.receipt, student=student, name="", aliases=(), group=group)
            read = partial(_as_member, work, student)
        else:
            rival = pairing.claimants.get(row)
            doubt = rival and f"The work of `{rival}` may be theirs. {SETTLE.format(rival)}"
            receipt = Receipt(student=student, missing=True)
            receipt = _doubted(receipt, None if rival in pairing.rows else doubt)
            read = partial(_nothing, student)
        entries.append(Entry(_described(receipt, register, row, day_first), read))
    return replace(
        students,
        entries=tuple(sorted(entries, key=lambda each: each.receipt.student)),
        skipped=(*students.skipped, *map(visible, register.notes)),
    )


def _group_work(entries: Sequence[Entry], register: Register, pairing: Pairing) -> dict[int, Entry]:
    """The work of each row's group. A submission is a group's only if it bears that name."""
    members: dict[str, list[int]] = defaultdict(list)
    for row in register.rows:
        cell = register.groups[row]
        for group in {squashed(each) for each in (cell, *cell.split(","))} - {""}:
            members[group].append(row)
            if group.isdecimal():
                members[f"group{group}"] = members[f"team{group}"] = members[group]
    works: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        receipt, paired = entry.receipt, entry.receipt.student in pairing.rows
        group = squashed(receipt.group or receipt.name or ("" if paired else receipt.student))
        if group in members:
            works[group].append(entry)
    shared: dict[int, Entry] = {}
    for group, (work, *others) in works.items():
        if others:
            doubt = f"Their group handed in more than once, and `{work.receipt.student}` was taken."
            work = Entry(_doubted(work.receipt, doubt), work.read)
        shared.update(dict.fromkeys(members[group], work))
    # Work must not vanish because every member also handed in their own.
    own = set(pairing.rows.values())
    return {
        row: work
        for row, work in shared.items()
        if row not in own or work.receipt.student in pairing.rows
    }


def _described(receipt: Receipt, register: Register, row: int, day_first: bool | None) -> Receipt:
    aliases = {folded(each): each for each in (*receipt.aliases, *register.aliases(row))}
    aliases.pop(folded(receipt.student), None)
    name = register.names[row]
    listed = None if receipt.missing else _time(register.times[row], day_first)
    return _changed(
        receipt,
        name=receipt.name if folded(name) in ("", folded(receipt.student)) else name,
        aliases=tuple(aliases.values()),
        row=row,
        submitted=receipt.submitted or listed,
    )


def _time(cell: str, day_first: bool | None) -> datetime | None:
    try:
        moment = read_moment(cell, day_first=day_first)
    except Unclear:
        return None
    return None if moment.whole_day or moment.abbreviation else moment.clock


def _id_of(row: int, register: Register, pairing: Pairing, system: str) -> str:
    """The id that a download would give them, or else the best that they have."""
    kinds = (Kind.LOGIN, Kind.NUMBER, Kind.EMAIL)
    kinds = (Kind.NUMBER, Kind.EMAIL, Kind.LOGIN) if system == "gradescope" else kinds
    others = [c for kind in kinds for c in register.columns if c.kind is kind]
    columns = [*pairing.id_columns, *others]
    if system == "gradescope":
        columns.sort(key=lambda column: column.kind is Kind.EMAIL)
    ids = [*(c.ids[row] for c in columns), register.names[row]]
    return next(filter(None, [*ids, *(c.ids[row] for c in register.columns)]))


def _changed(receipt: Receipt, **changes: object) -> Receipt:
    """Unlike `model_copy`, this makes a roster's text safe to show."""
    return Receipt.model_validate(dict(receipt) | changes)


def _doubted(receipt: Receipt, doubt: str | None) -> Receipt:
    return _changed(receipt, doubts=(*receipt.doubts, doubt)) if doubt else receipt


def _stranger(receipt: Receipt, roster: Roster) -> str:
    if receipt.group:
        return (
            f"`{roster.file}` has nobody in the group `{receipt.group}`. Put that name in a "
            "column `Group`, in the row of each member."
        )
    return f"`{receipt.student}` is not in `{roster.file}`. {SETTLE.format(receipt.student)}"


def _nobody(entries: Sequence[Entry], register: Register) -> str:
    ids = ", ".join(f"`{each.receipt.student}`" for each in entries[:3])
    tried = [f"`{c.heading}` (such as `{c.ids[0]}`)" for c in register.columns if not c.derived][:6]
    tried += [f"the names (such as `{name}`)" for name in register.names[:1] if name]
    return visible(
        f"`{register.roster.file}` matches none of the submissions, whose ids are like {ids}. "
        f"Tried: {', '.join(tried) or 'nothing, as no column holds ids or names'}. Check that it "
        "is this class's roster, or add a column `Download ID` (or `Group`, for a group's work)."
    )


def _as_member(work: Entry, student: str) -> Submission:
    return replace(work.read(), student=student)


def _nothing(student: str) -> Submission:
    return Submission(student, problem="Nothing was handed in.")
