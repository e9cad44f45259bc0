"""The table of those whom the LMS marks as late without a time, for the instructor to complete."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster.tables import read_table
from pokergrade.report.grades_csv import spreadsheet_cell
from pokergrade.user_files import save

FILE = "late.csv"
_HEADER = ("student", "name", "submitted", "deadline")


def add_rows(path: Path, late: Sequence[Receipt]) -> None:
    """Give each a row, unless they have one. What has been typed there stays."""
    header: Sequence[str] = _HEADER
    rows: list[Sequence[str]] = []
    delimiter = ","
    if path.exists():
        table = read_table(path, lambda cell: cell.strip().lower() in _HEADER)
        header, delimiter = table.header, table.delimiter
        rows += (each.cells for each in table.rows)
    named = {cell.strip().lstrip("'") for row in rows for cell in row}
    new = [{"student": it.student, "name": it.name} for it in late if it.student not in named]
    if new:
        rows += ([spreadsheet_cell(it.get(h.strip().lower(), "")) for h in header] for it in new)
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([header, *rows])
        # Without the mark, Excel garbles accented names.
        save(path, text.getvalue().encode("utf-8-sig"))
