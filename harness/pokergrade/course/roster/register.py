"""Makes people of a roster's rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pokergrade.course.roster.headings import IDS, NAMES, Kind, kind_of
from pokergrade.course.roster.people import bare_id, squashed
from pokergrade.course.roster.roster import Roster
from pokergrade.intake.names import folded

_PARTICIPANT = re.compile(r"(\D{2,}?)\s*(\d+)")
_ID = re.compile(r"[a-z._-]+|[^\s\d@]*[\d@]\S*")
_WITH_BRACKETS = re.compile(r"(.+?)\s*[(\uff08].+[)\uff09]")


@dataclass(frozen=True, eq=False)
class Column:
    """One kind of id."""

    heading: str
    kind: Kind | None
    """None when the heading is not known, so that only its cells can show it to hold ids."""
    ids: Sequence[str]
    """That of each row."""
    derived: bool = False
    """True for the part of an address before the `@`."""
    participants: bool = False
    """True for the numbers of Moodle's worksheet, which mean nothing outside one assignment."""


@dataclass(frozen=True)
class Register:
    """What a roster says of each row."""

    roster: Roster
    rows: Sequence[int]
    """Those that are people, each once."""
    columns: Sequence[Column]
    names: Sequence[str]
    groups: Sequence[str]
    times: Sequence[str]
    notes: Sequence[str]
    """A sentence for each row that was passed over."""

    def aliases(self, row: int) -> list[str]:
        """Each id that a row is known to have."""
        return [c.ids[row] for c in self.columns if c.kind and c.ids[row] and not c.derived]


def register_of(roster: Roster, system: str) -> Register:
    """Interpret a roster beside a download from this system."""
    cells = [[" ".join(cell.split()) for cell in each] for each in zip(*roster.rows, strict=True)]
    kinds = [kind_of(h) or _kind_by_cells(c) for h, c in zip(roster.header, cells, strict=True)]
    worksheet = _participant_column(roster.header, cells, system)
    if worksheet is not None:
        _place_worksheet(roster.header, kinds, worksheet)

    def column(kind: Kind) -> Sequence[str]:
        return cells[kinds.index(kind)] if kind in kinds else [""] * len(roster.rows)

    names = list(map(_name, column(Kind.NAME), column(Kind.FIRST), column(Kind.LAST)))
    if not any(names):
        unknown = (each for each, kind in zip(cells, kinds, strict=True) if kind is None)
        names = next(filter(_holds_names, unknown), names)
    columns = list(_id_columns(roster.header, cells, kinds, worksheet, names))
    rows, notes = _people(roster, columns, names)
    groups, times = column(Kind.GROUP), column(Kind.SUBMITTED)
    return Register(roster, rows, columns, names, groups, times, notes)


def _kind_by_cells(cells: Sequence[str]) -> Kind | None:
    filled = [cell for cell in cells if cell]
    addresses = all(re.fullmatch(r"[^\s@]+@[^\s@]+", cell) for cell in filled)
    return Kind.EMAIL if filled and addresses and len(set(filled)) > len(filled) / 2 else None


def _holds_names(cells: Sequence[str]) -> bool:
    named = {cell for cell in cells if re.fullmatch(r"[^\d@][^\d@ ,]*[ ,][^\d@]+", cell)}
    return len(named) > len(cells) / 2


def _participant_column(
    header: Sequence[str], cells: Sequence[Sequence[str]], system: str
) -> int | None:
    """In every language it has one word, and then a number."""
    for place, each in enumerate(cells):
        found = [_PARTICIPANT.fullmatch(cell) for cell in each]
        words = {squashed(match[1]) if match else None for match in found}
        alike = len(words) == 1 and None not in words
        likely = system == "moodle" and place == 0 and len(header) > 4
        if alike and (likely or words == {"participant"}):
            return place
    return None


def _place_worksheet(header: Sequence[str], kinds: list[Kind | None], place: int) -> None:
    """The name follows the number. Of two columns `Changed (...)`, the first is the work's."""
    kinds[place] = Kind.NUMBER
    if not set(kinds) & set(NAMES) and Kind.EMAIL in kinds[place + 2 :]:
        kinds[place + 1] = Kind.NAME
    stems = [match[1] if (match := _WITH_BRACKETS.fullmatch(h.strip())) else "" for h in header]
    twice = [stem for stem, count in Counter(stems).items() if stem and count == 2]
    if twice and Kind.SUBMITTED not in kinds:
        kinds[stems.index(twice[0])] = Kind.SUBMITTED


def _name(whole: str, first: str, last: str) -> str:
    """`Name` beside only a first name is the surname, and the other way about."""
    if first and last:
        return f"{first} {last}"
    if (first or last) and squashed(first or last) not in map(squashed, whole.split()):
        return f"{first or whole} {last or whole}".strip() if whole else first or last
    surname, _, given = whole.partition(",")
    return f"{given.strip()} {surname.strip()}".strip() if whole.count(",") == 1 else whole


def _id_columns(
    header: Sequence[str],
    cells: Sequence[Sequence[str]],
    kinds: Sequence[Kind | None],
    worksheet: int | None,
    names: Sequence[str],
) -> Iterator[Column]:
    for place, (heading, each, kind) in enumerate(zip(header, cells, kinds, strict=True)):
        heading = heading.strip() or f"column {place + 1}"
        # A column `Student` holds ids as often as names.
        of_ids = kind is Kind.NAME and all(map(_ID.fullmatch, filter(None, each)))
        if place == worksheet:
            yield Column(heading, kind, [re.sub(r"\D", "", c) for c in each], participants=True)
        elif kind in IDS or of_ids or (kind is None and each is not names and _varies(each)):
            ids = [bare_id(cell) for cell in each]
            yield Column(heading, Kind.LOGIN if of_ids else kind, ids)
            if kind is Kind.EMAIL or any("@" in cell for cell in ids):
                yield Column(heading, kind, [c.partition("@")[0] for c in ids], derived=True)


def _varies(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * len(set(filled)) > len(filled)


def _people(
    roster: Roster, columns: Sequence[Column], names: Sequence[str]
) -> tuple[list[int], list[str]]:
    telling = [each for each in columns if each.kind] or columns
    rows: list[int] = []
    notes: list[str] = []
    first: dict[tuple[str, ...], int] = {}
    for row, name in enumerate(names):
        ids = [folded(each.ids[row]) for each in telling]
        where = f"Line {roster.line(row)} of `{roster.file}`"
        if not (name or any(ids)):
            notes.append(f"{where} was skipped, because it has no name and no id.")
        elif any(ids) and (earlier := first.setdefault((squashed(name), *ids), row)) != row:
            notes.append(f"{where} was skipped, because it repeats line {roster.line(earlier)}.")
        else:
            rows.append(row)
    return rows, notes
