"""Matches the submissions of a download with the rows of a roster."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from pokergrade.course.class_list import ClassList, Entry, Receipt, RosterRules, StudentIds
from pokergrade.course.roster.lookup import name_keys, normalised, unpadded
from pokergrade.course.roster.reading import (
    ColumnKind,
    IdColumn,
    ParsedRoster,
    Roster,
    parse_roster,
    ruined_ids,
)
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.intake.submission import Submission
from pokergrade.result import visible
from pokergrade.rubric.dates import DateError, infer_day_first, read_date

_SETTLE = "To settle it, add a column `Download ID` to the roster, and put `{}` in the right row."
_MOST_RIVALS = 20
_NO_TIME = ("yes", "no", "true", "false", "y", "n", "x")
"""A column `Submitted` may only tick off who has."""
_IdsOf = Callable[[Receipt], Sequence[str]]


def enrol(students: ClassList, roster: Roster) -> ClassList:
    """The class with the roster's names and ids, and an entry for each who handed in nothing."""
    rules = students.roster_rules
    parsed = parse_roster(roster, expect_worksheet=rules.participant_numbers)
    receipts = [each.receipt for each in students.entries]
    if rules.participant_numbers:
        # A group's folder is named as a person's is, and its number may be some participant's.
        groups = {*map(normalised, parsed.groups)} - {"", *map(normalised, parsed.names)}
        receipts = [each for each in receipts if normalised(each.name) not in groups]
    matching = Matching(receipts, parsed, rules)
    shared = _group_work(students.entries, parsed, matching)
    if students.entries and not (matching.rows or matching.doubts or shared):
        raise UsageError(ruined_ids(roster) or _no_match(students.entries, parsed))

    day_first = infer_day_first(parsed.times)
    given_to_members = {work.receipt.student for work in shared.values()}
    entries = []
    for entry in students.entries:
        student = entry.receipt.student
        if student in matching.rows:
            doubt = matching.doubts.get(student)
            receipt = _with_row(entry.receipt, parsed, matching.rows[student], day_first)
            if student in given_to_members and not receipt.group:
                receipt = receipt.updated(group=parsed.groups[matching.rows[student]])
        elif student in given_to_members:
            continue
        else:
            receipt = entry.receipt
            doubt = matching.doubts.get(student) or _not_on_roster(receipt, roster)
        entries.append(Entry(_with_doubt(receipt, doubt), entry.read))

    ids = StudentIds(each.receipt.student for each in entries)
    for row in sorted(set(parsed.rows) - set(matching.rows.values())):
        student = ids.allocate(_id_of(row, parsed, matching, rules))
        if work := shared.get(row):
            group = work.receipt.group or parsed.groups[row]
            receipt = work.receipt.updated(student=student, name="", aliases=(), group=group)
            read = partial(work.read_as, student)
        else:
            rival = matching.claimants.get(row)
            doubt = rival and f"The work of `{rival}` may be theirs. {_SETTLE.format(rival)}"
            receipt = Receipt(student=student, missing=True)
            receipt = _with_doubt(receipt, None if rival in matching.rows else doubt)
            read = partial(_nothing_handed_in, student)
        entries.append(Entry(_with_row(receipt, parsed, row, day_first), read))
    return replace(
        students,
        entries=tuple(sorted(entries, key=lambda each: each.receipt.student)),
        skipped=(*students.skipped, *map(visible, parsed.notes)),
        warnings=(*students.warnings, *filter(None, [ruined_ids(roster)])),
    )


class Matching:
    """Pairs submissions with rows, by id and then by name, only where there can be no mistake."""

    def __init__(
        self, receipts: Sequence[Receipt], parsed: ParsedRoster, rules: RosterRules
    ) -> None:
        self.rows: dict[str, int] = {}
        """The row of each submission that has one, by the submission's id."""
        self.doubts: dict[str, str] = {}
        self.claimants: dict[int, str] = {}
        """For a row that could not be given to anyone, a submission that may be theirs."""
        self._parsed, self._receipts = parsed, receipts
        self._owners: dict[int, str] = {}
        self._rows_by_id = {c: self._index(c, folded) for c in parsed.columns}
        self._rows_by_name: dict[str, list[int]] = defaultdict(list)
        for row in parsed.rows:
            for key in name_keys(parsed.names[row]):
                self._rows_by_name[key].append(row)

        explicit = [c for c in parsed.columns if c.kind is ColumnKind.DOWNLOAD]
        rest = [c for c in parsed.columns if c not in explicit]
        own = rules.id_columns(rest) if rules.id_columns else None
        self._certain = {*explicit, *(own or ())}
        candidates = rest if own is None else own
        best = self._best_columns(candidates, lambda r: [r.student]) or own or []
        self.id_columns: Sequence[IdColumn] = [*explicit, *best]
        """Those that hold the kind of id that the download uses."""
        self._pair_by_id(explicit, lambda r: [r.student])
        self._pair_by_id(best, lambda r: [r.student])
        self._proven = best if self.rows else []
        if rules.participant_numbers:
            self._doubt_other_names()
        self._pair_by_id(self._best_columns(rest, lambda r: r.aliases), lambda r: r.aliases)
        # A number says nothing of its kind, but a login or an address does.
        known = [c for c in rest if c.kind and not c.participants]
        self._pair_by_id(known, lambda r: [a for a in r.aliases if not a.isdecimal()])
        if not own:
            self._pair_by_id(known, lambda r: [] if r.student.isdecimal() else [r.student])
        self._pair(self._rows_with_name)
        self._pair_without_zeros(best or [c for c in candidates if c.kind])

    def _index(self, column: IdColumn, key: Callable[[str], str]) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for row in self._parsed.rows:
            if own := key(column.ids[row]):
                index.setdefault(own, []).append(row)
        return index

    def _rows_with_id(
        self, receipt: Receipt, columns: Iterable[IdColumn], ids_of: _IdsOf
    ) -> set[int]:
        """The rows with such an id, unless the name shows that to be a coincidence."""
        rows: set[int] = set()
        for column in columns:
            for key in ids_of(receipt):
                for row in self._rows_by_id[column].get(folded(key), ())[:_MOST_RIVALS]:
                    sure = column in self._certain or not key.isdecimal()
                    if sure or not self._is_someone_else(receipt, row):
                        rows.add(row)
        return rows

    def _is_someone_else(self, receipt: Receipt, row: int) -> bool:
        name = normalised(receipt.name)
        return name in self._rows_by_name and name not in name_keys(self._parsed.names[row])

    def _best_columns(self, columns: Sequence[IdColumn], ids_of: _IdsOf) -> list[IdColumn]:
        """The columns in which the most submissions are found."""
        enough = min(len(self._receipts), len(self._parsed.rows)) / 2
        votes = {}
        for column in columns:
            count = sum(bool(self._rows_with_id(r, [column], ids_of)) for r in self._receipts)
            if count and (column.kind or count >= enough):
                votes[column] = (count, column.kind is not None, not column.derived)
        best = max(votes.values(), default=None)
        return [column for column, vote in votes.items() if vote == best]

    def _pair_by_id(self, columns: Sequence[IdColumn], ids_of: _IdsOf) -> None:
        self._pair(lambda receipt: self._rows_with_id(receipt, columns, ids_of))

    def _rows_with_name(self, receipt: Receipt) -> set[int]:
        """Namesakes whose ids are known drop out, as does a row with another id of this kind."""
        rows = self._rows_by_name.get(normalised(receipt.name or receipt.student), [])
        if len(rows) > _MOST_RIVALS:
            return set(rows[:_MOST_RIVALS])
        rows = [row for row in rows if not self._has_other_id(receipt, row)]
        return {row for row in rows if row not in self._owners} or set(rows)

    def _has_other_id(self, receipt: Receipt, row: int) -> bool:
        own = [c.ids[row] for c in self.id_columns if c in self._certain and not c.participants]
        if receipt.name:
            # Others were found by this column, so an id of the same form in it is another person's.
            given = (column.ids[row] for column in self._proven)
            own += [each for each in given if ("@" in each) == ("@" in receipt.student)]
        mine = folded(receipt.student).lstrip("0")
        return any(folded(each).lstrip("0") not in ("", mine) for each in own)

    def _doubt_other_names(self) -> None:
        """A group's folder is named as a person's is, and its number may be some participant's."""
        for receipt in self._receipts:
            row = self.rows.get(receipt.student)
            name = "" if row is None else self._parsed.names[row]
            words = set(map(normalised, name.split()))
            if name and receipt.name and words.isdisjoint(map(normalised, receipt.name.split())):
                self.doubts[receipt.student] = (
                    f"The work of `{receipt.name}` was taken for {name}'s, who has its number. "
                    "If it is a group's, give a worksheet that has the column `Group`."
                )

    def _pair_without_zeros(self, columns: Sequence[IdColumn]) -> None:
        indexes = [self._index(column, unpadded) for column in columns]

        def rows(receipt: Receipt) -> set[int]:
            found = {row for each in indexes for row in each.get(unpadded(receipt.student), ())}
            return set() if found <= self._owners.keys() else found

        for student in self._pair(rows):
            self.doubts[student] = (
                f"`{student}` was taken for {self._lines([self.rows[student]])}, whose id differs "
                "only in its leading zeros. A spreadsheet drops them unless the column is text."
            )

    def _pair(self, rows_of: Callable[[Receipt], set[int]]) -> list[str]:
        """Pair each who fits one free row that fits nobody else, and give their ids."""
        fits = {
            r.student: rows
            for r in self._receipts
            if r.student not in self.rows and (rows := rows_of(r))
        }
        wanted: dict[int, list[str]] = defaultdict(list)
        for student, rows in fits.items():
            for row in rows:
                wanted[row].append(student)
        paired = []
        for student, rows in fits.items():
            if doubt := self._doubt(student, sorted(rows), wanted):
                self.doubts.setdefault(student, f"{doubt} {_SETTLE.format(student)}")
                self.claimants.update(dict.fromkeys(rows, student))
            else:
                self.rows[student], self._owners[min(rows)] = min(rows), student
                self.doubts.pop(student, None)
                paired.append(student)
        return paired

    def _doubt(self, student: str, rows: list[int], wanted: Mapping[int, list[str]]) -> str | None:
        if rows[1:]:
            return f"`{student}` could be on {self._lines(rows)}."
        rivals = [self._owners[rows[0]]] if rows[0] in self._owners else wanted[rows[0]][:2]
        rival = next((each for each in rivals if each != student), None)
        return rival and f"Both `{student}` and `{rival}` fit {self._lines(rows)}."

    def _lines(self, rows: Sequence[int]) -> str:
        roster = self._parsed.roster
        return f"line {' or '.join(str(roster.line(row)) for row in rows[:5])} of `{roster.file}`"


def _group_work(
    entries: Sequence[Entry], parsed: ParsedRoster, matching: Matching
) -> dict[int, Entry]:
    """The work of each row's group. A submission is a group's only if it bears that name."""
    members: dict[str, list[int]] = defaultdict(list)
    for row in parsed.rows:
        cell = parsed.groups[row]
        for group in {normalised(each) for each in (cell, *cell.split(","))} - {""}:
            members[group].append(row)
            if group.isdecimal():
                members[f"group{group}"] = members[f"team{group}"] = members[group]
    works: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        receipt, paired = entry.receipt, entry.receipt.student in matching.rows
        group = normalised(receipt.group or receipt.name or ("" if paired else receipt.student))
        if group in members:
            works[group].append(entry)
    shared: dict[int, Entry] = {}
    for group, (work, *others) in works.items():
        if others:
            doubt = f"Their group handed in more than once, and `{work.receipt.student}` was taken."
            work = Entry(_with_doubt(work.receipt, doubt), work.read)
        shared.update(dict.fromkeys(members[group], work))
    # Work must not vanish because every member also handed in their own.
    own = set(matching.rows.values())
    return {
        row: work
        for row, work in shared.items()
        if row not in own or work.receipt.student in matching.rows
    }


def _with_row(receipt: Receipt, parsed: ParsedRoster, row: int, day_first: bool | None) -> Receipt:
    aliases = {folded(each): each for each in (*receipt.aliases, *parsed.aliases(row))}
    aliases.pop(folded(receipt.student), None)
    name = parsed.names[row]
    cell = "" if receipt.missing or receipt.submitted else parsed.times[row].strip("-")
    listed, extension = _submitted(cell, day_first), parsed.extensions[row].strip("-")
    return receipt.updated(
        name=receipt.name if folded(name) in ("", folded(receipt.student)) else name,
        aliases=tuple(aliases.values()),
        row=row,
        submitted=receipt.submitted or listed,
        written_time="" if listed else _plainer(cell, day_first) or receipt.written_time,
        extension=_plainer(extension, day_first),
        section=parsed.sections[row],
    )


def _plainer(cell: str, day_first: bool | None) -> str:
    """With the year first, where only the roster's other dates show which number is the day."""
    with suppress(DateError):
        written = read_date(cell, day_first=day_first)
        if day_first is not None:
            clock = written.clock.date() if written.whole_day else written.clock
            return f"{clock} {written.abbreviation}".strip()
    return "" if cell.casefold() in _NO_TIME else cell[:100]


def _submitted(cell: str, day_first: bool | None) -> datetime | None:
    try:
        return read_date(cell, day_first=day_first).definite
    except DateError:
        return None


def _id_of(row: int, parsed: ParsedRoster, matching: Matching, rules: RosterRules) -> str:
    """The id that a download would give them, or else the best that they have."""
    kinds = (ColumnKind.LOGIN, ColumnKind.NUMBER, ColumnKind.EMAIL)
    if rules.number_or_email:
        kinds = (ColumnKind.NUMBER, ColumnKind.EMAIL, ColumnKind.LOGIN)
    others = [c for kind in kinds for c in parsed.columns if c.kind is kind]
    columns = [*matching.id_columns, *others]
    if rules.number_or_email:
        columns.sort(key=lambda column: column.kind is ColumnKind.EMAIL)
    ids = [*(c.ids[row] for c in columns), parsed.names[row]]
    return next(filter(None, [*ids, *(c.ids[row] for c in parsed.columns)]))


def _with_doubt(receipt: Receipt, doubt: str | None) -> Receipt:
    return receipt.updated(doubts=(*receipt.doubts, doubt)) if doubt else receipt


def _not_on_roster(receipt: Receipt, roster: Roster) -> str:
    if receipt.group:
        return (
            f"`{roster.file}` has nobody in the group `{receipt.group}`. Put that name in a "
            "column `Group`, in the row of each member."
        )
    return f"`{receipt.student}` is not in `{roster.file}`. {_SETTLE.format(receipt.student)}"


def _no_match(entries: Sequence[Entry], parsed: ParsedRoster) -> str:
    ids = ", ".join(f"`{each.receipt.student}`" for each in entries[:3])
    tried = [f"`{c.heading}` (such as `{c.ids[0]}`)" for c in parsed.columns if not c.derived][:6]
    tried += [f"the names (such as `{name}`)" for name in parsed.names[:1] if name]
    return visible(
        f"`{parsed.roster.file}` matches none of the submissions, whose ids are like {ids}. "
        f"Tried: {', '.join(tried) or 'nothing, as no column holds ids or names'}. Check that it "
        "is this class's roster, or add a column `Download ID` (or `Group`, for a group's work)."
    )


def _nothing_handed_in(student: str) -> Submission:
    return Submission(student, problem="Nothing was handed in.")
