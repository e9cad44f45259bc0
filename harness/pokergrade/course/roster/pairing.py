"""Pairs submissions with the rows of a roster, only where there can be no mistake."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster.headings import Kind
from pokergrade.course.roster.people import name_keys, squashed, unpadded
from pokergrade.course.roster.register import Column, Register
from pokergrade.intake.names import folded

SETTLE = "To settle it, add a column `Download ID` to the roster, and put `{}` in the right row."
_MOST_RIVALS = 20
_Said = Callable[[Receipt], Sequence[str]]


class Pairing:
    """Who is who. Submissions are known by their ids, and rows by their places."""

    def __init__(self, receipts: Sequence[Receipt], register: Register, system: str) -> None:
        self.rows: dict[str, int] = {}
        self.doubts: dict[str, str] = {}
        self.claimants: dict[int, str] = {}
        """For a row that could not be given to anyone, a submission that may be theirs."""
        self._register, self._receipts = register, receipts
        self._owners: dict[int, str] = {}
        self._exact = {c: self._index(c, folded) for c in register.columns}
        self._named: dict[str, list[int]] = defaultdict(list)
        for row in register.rows:
            for key in name_keys(register.names[row]):
                self._named[key].append(row)

        settled = [c for c in register.columns if c.kind is Kind.DOWNLOAD]
        rest = [c for c in register.columns if c not in settled]
        own = _own_columns(rest, system)
        self._certain = {*settled, *(own or ())}
        candidates = rest if own is None else own
        leading = self._leading(candidates, lambda r: [r.student]) or own or []
        self.id_columns: Sequence[Column] = [*settled, *leading]
        """Those that hold the kind of id that the download uses."""
        self._by_id(settled, lambda r: [r.student])
        self._by_id(leading, lambda r: [r.student])
        self._proven = leading if self.rows else []
        self._doubt_other_names(system)
        self._by_id(self._leading(rest, lambda r: r.aliases), lambda r: r.aliases)
        # A number says nothing of its kind, but a login or an address does.
        known = [c for c in rest if c.kind and not c.participants]
        self._by_id(known, lambda r: [a for a in r.aliases if not a.isdecimal()])
        self._by_id([] if own else known, lambda r: [] if r.student.isdecimal() else [r.student])
        self._pair(self._by_name)
        self._without_zeros(leading or [c for c in candidates if c.kind])

    def _index(self, column: Column, key: Callable[[str], str]) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for row in self._register.rows:
            if own := key(column.ids[row]):
                index.setdefault(own, []).append(row)
        return index

    def _found(self, receipt: Receipt, columns: Iterable[Column], said: _Said) -> set[int]:
        """The rows with such an id, unless the name shows that to be a coincidence."""
        rows: set[int] = set()
        for column in columns:
            for key in said(receipt):
                for row in self._exact[column].get(folded(key), ())[:_MOST_RIVALS]:
                    sure = column in self._certain or not key.isdecimal()
                    if sure or not self._is_another(receipt, row):
                        rows.add(row)
        return rows

    def _is_another(self, receipt: Receipt, row: int) -> bool:
        name = squashed(receipt.name)
        return name in self._named and name not in name_keys(self._register.names[row])

    def _leading(self, columns: Sequence[Column], said: _Said) -> list[Column]:
        """Those in which the most submissions are found."""
        enough = min(len(self._receipts), len(self._register.rows)) / 2
        votes = {}
        for column in columns:
            count = sum(bool(self._found(r, [column], said)) for r in self._receipts)
            if count and (column.kind or count >= enough):
                votes[column] = (count, column.kind is not None, not column.derived)
        best = max(votes.values(), default=None)
        return [column for column, vote in votes.items() if vote == best]

    def _by_id(self, columns: Sequence[Column], said: _Said) -> None:
        self._pair(lambda receipt: self._found(receipt, columns, said))

    def _by_name(self, receipt: Receipt) -> set[int]:
        """Namesakes whose ids are known drop out, as does a row with another id of this kind."""
        rows = self._named.get(squashed(receipt.name or receipt.student), [])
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

    def _doubt_other_names(self, system: str) -> None:
        """Moodle numbers its groups apart from its people, and names their folders alike."""
        for receipt in self._receipts if system == "moodle" else ():
            name = (
                self._register.names[self.rows[receipt.student]]
                if receipt.student in self.rows
                else ""
            )
            words = {squashed(word) for word in name.split()}
            if name and receipt.name and words.isdisjoint(map(squashed, receipt.name.split())):
                self.doubts[receipt.student] = (
                    f"The work of `{receipt.name}` was taken for {name}'s, who has its "
                    "number. If it "
                    "is a group's, give a worksheet that has the column `Group`."
                )

    def _without_zeros(self, columns: Sequence[Column]) -> None:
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
                self.doubts.setdefault(student, f"{doubt} {SETTLE.format(student)}")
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
        roster = self._register.roster
        return f"line {' or '.join(str(roster.line(row)) for row in rows[:5])} of `{roster.file}`"


def _own_columns(columns: Sequence[Column], system: str) -> list[Column] | None:
    """Where this system's ids are, if anywhere. None when only the cells can tell."""
    headings = {squashed(each.heading): each for each in reversed(columns)}
    match system:
        case "brightspace":
            return []
        case "moodle":
            named = [c for h, c in headings.items() if h in ("identifier", "participantid")]
            return [each for each in columns if each.participants] or named
        case "canvas" if "id" in headings and headings.keys() & {"sisuserid", "sisloginid"}:
            return [headings["id"]]
        case "git" if github := [each for each in columns if each.kind is Kind.GITHUB]:
            return github[:1]
    return None
