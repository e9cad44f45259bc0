"""A roster, as an LMS exports it or a spreadsheet saves it."""

import re
from pathlib import Path

from pokergrade.course.roster.headings import Kind, kind_of
from pokergrade.course.roster.people import squashed
from pokergrade.course.roster.tables import Row, read_table
from pokergrade.errors import UsageError
from pokergrade.result.record import Record

_POSTING = {"manualposting", "muted"}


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


def read_roster(path: Path) -> Roster:
    """Read a roster, or raise `UsageError`."""
    table = read_table(path, lambda cell: kind_of(cell) not in (None, Kind.OTHER))
    rows, points = list(table.rows), None
    if {"id", "section"} <= set(map(squashed, table.header)):
        place = list(map(squashed, table.header)).index("id")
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
    words = set(map(squashed, row.cells))
    if "pointspossible" in words or words & _POSTING:
        return True
    # The columns that describe a student are empty, and some assignment's is not.
    return not any(map(str.strip, row.cells[1 : id_place + 4])) and len(words) > 2


def _is_test_student(row: Row, id_place: int) -> bool:
    """Canvas's Student View. Its login, if it shows one, is forty hexadecimal digits."""
    named = squashed("".join(row.cells[:id_place])) in ("studenttest", "teststudent")
    return named or any(re.fullmatch("[0-9a-f]{40}", c) for c in row.cells[id_place:][:3])
