"""Reads a roster, and works out what each of its columns holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from pokergrade.course.roster.lookup import bare_id, normalised
from pokergrade.course.roster.tables import Row, read_table
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.result.record import Record


class ColumnKind(Enum):
    """What a column holds."""

    DOWNLOAD = "download"
    NUMBER = "number"
    LOGIN = "login"
    GITHUB = "github"
    EMAIL = "email"
    NAME = "name"
    FIRST = "first"
    LAST = "last"
    GROUP = "group"
    SUBMITTED = "submitted"
    SECTION = "section"
    STATUS = "status"
    EXTENSION = "extension"
    OTHER = "other"
    """Known to identify nobody."""


ID_KINDS = (
    ColumnKind.DOWNLOAD,
    ColumnKind.NUMBER,
    ColumnKind.LOGIN,
    ColumnKind.GITHUB,
    ColumnKind.EMAIL,
)
NAME_KINDS = (ColumnKind.NAME, ColumnKind.FIRST, ColumnKind.LAST)

_NO_SIGN_OF_A_HEADER = (None, ColumnKind.OTHER, ColumnKind.SECTION, ColumnKind.STATUS)

_HEADINGS = {
    ColumnKind.DOWNLOAD: "downloadid|submissionfolder|folder(name)?",
    ColumnKind.NUMBER: "(sis|canvas|integration|orgdefined|university|campus|roster|school"
    "|participant)?(user)?(ids?|identifier)|idnumber|sid|uid|uin|number|matri[ck]\\w*"
    "|(candidate|roll|reg|registration)(no|number)|numeroetudiant|numerodidentification|idnummer"
    "|identifiant",
    ColumnKind.LOGIN: "(sis)?login(id|name)?|user(name)?|netid|account|benutzername|anmeldename",
    ColumnKind.GITHUB: "github(user(name)?|login|id|handle|account)?",
    ColumnKind.EMAIL: "(school|university|campus)?e?mail(address|adresse)?"
    "|adresse(de)?(courriel|e?mail)|courriel|(direccionde)?correo(electronico)?",
    ColumnKind.NAME: "(full|display|sortable)?names?|students?|learner|pupil"
    "|last(name)?first(name)?|nomcomplet|vollstandigername|nombrecompleto|nomecompleto"
    "|volledigenaam|naam",
    ColumnKind.FIRST: "(first|given|fore)names?|first|vorname|prenom|nombre|nome|voornaam",
    ColumnKind.LAST: "(last|family|sur)names?|last|nachname|nom(defamille)?|apellidos?|cognome"
    "|sobrenome|achternaam",
    ColumnKind.GROUP: "(project)?(group|team)s?(name)?|gruppen?|groupes?|grupos?|gruppo|groep",
    ColumnKind.SUBMITTED: "lastmodifiedsubmission|submission(date)?(time(stamp)?)?(?<!submission)"
    "|(date|time)?(submitted|handedin|received)(at|on|date|time)?|timestamp",
    ColumnKind.SECTION: "(course|lab|tutorial)?sections?(name|id|code)?|tutorial|childcourseid",
    ColumnKind.STATUS: "status|statut|estado|stato",
    ColumnKind.EXTENSION: "(extension|extended)(due)?(date|until|to)|(extended)?deadline|duedate",
    ColumnKind.OTHER: "grade|score|marks?|points|notes?|comments?|role|no|row"
    "|seat|year|endoflineindicator|submissionid|rootaccount",
}
_PATTERNS = {kind: re.compile(f"(?:students?)?(?:{names})") for kind, names in _HEADINGS.items()}
_STUDENT_NUMBER = re.compile(r"student\W*(no|nr|num|#)\W*", re.IGNORECASE)
_POSTING = {"manualposting", "muted"}
_PARTICIPANT = re.compile(r"(\D{2,}?)\s*(\d+)")
_ID = re.compile(r"[a-z._-]+|[^\s\d@]*[\d@]\S*")
_EXTENDED = re.compile(r": ([^:]*\b20\d\d\b.*?)(?: - |\Z)")
"""In Moodle's status, in any language: `... - Extension granted until: <date>`."""
RUINED_ID = re.compile(r"#?\d([.,]\d+)?E\+\d+")
"""What a spreadsheet makes of a long number."""
_WITH_BRACKETS = re.compile(r"(.+?)\s*[(\uff08].+[)\uff09]")


class Roster(Record):
    """The cells as they were written, so that an export can fill in the same sheet."""

    file: str
    header: tuple[str, ...]
    """Empty texts, for a bare list."""
    rows: tuple[tuple[str, ...], ...]
    """One for each person, each as long as the header."""
    delimiter: str = ","
    points_possible: tuple[str, ...] | None = None
    """Canvas's row of that name."""
    lines: tuple[int, ...] = ()
    """The line of the file on which each row starts."""

    def line(self, row: int) -> int:
        """Where to find a row in the file."""
        return self.lines[row] if self.lines else row + 2


@dataclass(frozen=True, eq=False)
class IdColumn:
    """A column that holds one kind of id."""

    heading: str
    kind: ColumnKind | None
    """None when the heading is not known, so that only its cells can show it to hold ids."""
    ids: Sequence[str]
    """That of each row."""
    derived: bool = False
    """True for the part of an address before the `@`."""
    participants: bool = False
    """True for the numbers of Moodle's worksheet, which mean nothing outside one assignment."""


@dataclass(frozen=True)
class ParsedRoster:
    """What a roster says of each row."""

    roster: Roster
    rows: Sequence[int]
    """Those that are people, each once."""
    columns: Sequence[IdColumn]
    names: Sequence[str]
    groups: Sequence[str]
    times: Sequence[str]
    sections: Sequence[str]
    extensions: Sequence[str]
    notes: Sequence[str]
    """A sentence for each row that was passed over."""

    def aliases(self, row: int) -> list[str]:
        """Each id that a row is known to have."""
        return [c.ids[row] for c in self.columns if c.kind and c.ids[row] and not c.derived]


def kind_of(heading: str) -> ColumnKind | None:
    """What a heading stands for. Letter case, spaces and punctuation make no difference."""
    if _STUDENT_NUMBER.fullmatch(heading := heading.strip()[:100]):
        return ColumnKind.NUMBER
    # `Email (required)`, but not `Name (4021)`, which is an assignment in Canvas.
    for key in (normalised(heading), normalised(re.sub(r"\(\D*\)$", "", heading))):
        for kind, pattern in _PATTERNS.items():
            if pattern.fullmatch(key):
                return kind
    return None


def read_roster(path: Path) -> Roster:
    """Read a roster, or raise `UsageError`."""
    table = read_table(path, lambda cell: kind_of(cell) not in _NO_SIGN_OF_A_HEADER)
    rows, points = list(table.rows), None
    if {"id", "section"} <= set(map(normalised, table.header)):
        place = list(map(normalised, table.header)).index("id")
        # Above the students, and in any language, Canvas's own rows are those without an id.
        while rows and not rows[0].cells[place].strip() and _is_canvas_heading(rows[0], place):
            top = rows.pop(0)
            points = top.cells if top.cells[0].strip() else points
        rows = [row for row in rows if not _is_test_student(row, place)]
    if not rows:
        raise UsageError(f"`{path}` lists no students. Give it a row for each.")
    return Roster(
        file=path.name,
        header=table.header,
        rows=tuple(row.cells for row in rows),
        delimiter=table.delimiter,
        points_possible=points,
        lines=tuple(row.line for row in rows),
    )


def _is_canvas_heading(row: Row, id_place: int) -> bool:
    words = set(map(normalised, row.cells))
    if "pointspossible" in words or words & _POSTING:
        return True
    # The columns that describe a student are empty, and some assignment's is not.
    return not any(map(str.strip, row.cells[1 : id_place + 4])) and len(words) > 2


def _is_test_student(row: Row, id_place: int) -> bool:
    """Canvas's Student View. Its login, if it shows one, is forty hexadecimal digits."""
    named = normalised("".join(row.cells[:id_place])) in ("studenttest", "teststudent")
    return named or any(re.fullmatch("[0-9a-f]{40}", c) for c in row.cells[id_place:][:3])


@dataclass
class _SheetColumn:
    heading: str
    cells: Sequence[str]
    kind: ColumnKind | None
    participants: bool = False


def parse_roster(roster: Roster, *, expect_worksheet: bool = False) -> ParsedRoster:
    """Find each row's ids, name, group and time, by the headings or else by the cells."""
    sheet = []
    for place, heading in enumerate(roster.header):
        cells = [" ".join(row[place].split()) for row in roster.rows]
        kind = kind_of(heading) or (ColumnKind.EMAIL if _holds_addresses(cells) else None)
        sheet.append(_SheetColumn(heading.strip() or f"column {place + 1}", cells, kind))
    _recognise_worksheet(sheet, expect_worksheet)

    def cells_of(kind: ColumnKind) -> Sequence[str]:
        return next((each.cells for each in sheet if each.kind is kind), [""] * len(roster.rows))

    names = list(map(_full_name, *map(cells_of, NAME_KINDS)))
    unknown = (each for each in sheet if each.kind is None and _holds_names(each.cells))
    if not any(names) and (of_names := next(unknown, None)):
        names, of_names.kind = list(of_names.cells), ColumnKind.OTHER
    columns = [each for column in sheet for each in _id_columns(column)]
    rows, notes = _student_rows(roster, columns, names)
    groups, times = cells_of(ColumnKind.GROUP), cells_of(ColumnKind.SUBMITTED)
    granted = ("".join(_EXTENDED.findall(it[:300])[:1]) for it in cells_of(ColumnKind.STATUS))
    extensions = [a or b for a, b in zip(granted, cells_of(ColumnKind.EXTENSION), strict=True)]
    # Moodle has no sections, and calls them groups.
    sections = cells_of(ColumnKind.SECTION) if any(cells_of(ColumnKind.SECTION)) else groups
    return ParsedRoster(roster, rows, columns, names, groups, times, sections, extensions, notes)


def ruined_ids(roster: Roster) -> str | None:
    """A warning, if a spreadsheet has rounded some ids."""
    for heading, cells in zip(roster.header, zip(*roster.rows, strict=True), strict=False):
        ruined = next((each.strip() for each in cells if RUINED_ID.fullmatch(each.strip())), None)
        if ruined and kind_of(heading) in ID_KINDS:
            return (
                f"A spreadsheet has ruined the ids in the column `{heading.strip()}` of "
                f"`{roster.file}`, such as `{ruined}`, so those are not used. Download the roster "
                "again, and give it as `--roster` without saving it from a spreadsheet."
            )
    return None


def _holds_addresses(cells: Sequence[str]) -> bool:
    return _varies(cells) and all(re.fullmatch(r"[^\s@]+@[^\s@]+", c) for c in cells if c)


def _holds_names(cells: Sequence[str]) -> bool:
    named = {cell for cell in cells if re.fullmatch(r"[^\d@][^\d@ ,]*[ ,][^\d@]+", cell)}
    return len(named) > len(cells) / 2


def _varies(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * len(set(filled)) > len(filled)


def _recognise_worksheet(sheet: Sequence[_SheetColumn], expected: bool) -> None:
    """Moodle's is in any language, but always has a column of one word and then a number."""
    for place, column in enumerate(sheet):
        found = map(_PARTICIPANT.fullmatch, column.cells)
        words = {normalised(match[1]) if match else None for match in found}
        likely = expected and place == 0 and len(sheet) > 4
        if words == {"participant"} or (likely and len(words) == 1 and None not in words):
            break
    else:
        return
    column.kind, column.participants = ColumnKind.NUMBER, True
    # The name follows the number.
    kinds = [each.kind for each in sheet]
    if set(kinds).isdisjoint(NAME_KINDS) and ColumnKind.EMAIL in kinds[place + 2 :]:
        sheet[place + 1].kind = ColumnKind.NAME
    # Of two columns `Changed (...)`, the first is the work's.
    stems = [match[1] if (match := _WITH_BRACKETS.fullmatch(c.heading)) else "" for c in sheet]
    twice = [stem for stem, count in Counter(stems).items() if stem and count == 2]
    if twice and all(each.kind is not ColumnKind.SUBMITTED for each in sheet):
        sheet[stems.index(twice[0])].kind = ColumnKind.SUBMITTED


def _full_name(whole: str, first: str, last: str) -> str:
    """`Name` beside only a first name is the surname, and the other way about."""
    if first and last:
        return f"{first} {last}"
    if (first or last) and normalised(first or last) not in map(normalised, whole.split()):
        return f"{first or whole} {last or whole}".strip() if whole else first or last
    surname, _, given = whole.partition(",")
    return f"{given.strip()} {surname.strip()}".strip() if whole.count(",") == 1 else whole


def _id_columns(column: _SheetColumn) -> Iterator[IdColumn]:
    heading, cells, kind = column.heading, column.cells, column.kind
    # A column `Student` holds ids as often as names.
    of_logins = kind is ColumnKind.NAME and all(map(_ID.fullmatch, filter(None, cells)))
    if column.participants:
        yield IdColumn(heading, kind, [re.sub(r"\D", "", c) for c in cells], participants=True)
    elif kind in ID_KINDS or of_logins or (kind is None and _varies(cells)):
        ids = ["" if RUINED_ID.fullmatch(cell) else bare_id(cell) for cell in cells]
        yield IdColumn(heading, ColumnKind.LOGIN if of_logins else kind, ids)
        if kind is ColumnKind.EMAIL or any("@" in cell for cell in ids):
            yield IdColumn(heading, kind, [c.partition("@")[0] for c in ids], derived=True)


def _student_rows(
    roster: Roster, columns: Sequence[IdColumn], names: Sequence[str]
) -> tuple[list[int], list[str]]:
    known = [each for each in columns if each.kind] or columns
    rows: list[int] = []
    notes: list[str] = []
    first: dict[tuple[str, ...], int] = {}
    for row, name in enumerate(names):
        ids = [folded(each.ids[row]) for each in known]
        where = f"Line {roster.line(row)} of `{roster.file}`"
        if not (name or any(ids)):
            notes.append(f"{where} was skipped, because it has no name and no id.")
        elif any(ids) and (earlier := first.setdefault((normalised(name), *ids), row)) != row:
            notes.append(f"{where} was skipped, because it repeats line {roster.line(earlier)}.")
        else:
            rows.append(row)
    return rows, notes
