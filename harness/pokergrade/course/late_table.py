"""The table of those whom the LMS marks as late without a time, for the instructor to complete."""

from collections.abc import Sequence
from pathlib import Path

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster.tables import Table, read_table
from pokergrade.grading.keys import digest
from pokergrade.report.grades_csv import csv_text, spreadsheet_cell
from pokergrade.user_files import save

FILE = "late.csv"
_HEADER = ("student", "name", "submitted", "deadline", "attempt")


def add_rows(path: Path, late: Sequence[Receipt]) -> None:
    """Give each attempt a row, unless it has one. What has been typed there stays."""
    table = _read(path) if path.exists() else Table(_HEADER, (), ",")
    headings = [each.strip().lower() for each in table.header]
    rows: list[Sequence[str]] = [each.cells for each in table.rows]
    named = {cell.strip().lstrip("'") for row in rows for cell in row}
    cells = ({"student": it.student, "name": it.name, "attempt": _attempt(it)} for it in late)
    key = "attempt" if "attempt" in headings else "student"
    if new := [each for each in cells if each[key] not in named]:
        rows += ([spreadsheet_cell(it.get(each, "")) for each in headings] for it in new)
        # Without the mark, Excel garbles accented names.
        save(path, csv_text([table.header, *rows], table.delimiter).encode("utf-8-sig"))


def outdated_lines(path: Path, receipts: Sequence[Receipt]) -> set[int]:
    """Those whose time is of an attempt that a later one has replaced."""
    table, current = _read(path), {"", *map(_attempt, receipts)}
    places = [n for n, each in enumerate(table.header) if each.strip().lower() == "attempt"]
    return {it.line for it in table.rows for n in places if it.cells[n].strip() not in current}


def _read(path: Path) -> Table:
    return read_table(path, lambda cell: cell.strip().lower() in _HEADER)


def _attempt(receipt: Receipt) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "v" + digest(receipt.student, receipt.origin, receipt.written_time)[:7]
