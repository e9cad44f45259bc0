"""Reads a table, as an LMS exports it or a spreadsheet saves it."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from pokergrade.decoding import decode
from pokergrade.errors import UsageError
from pokergrade.user_files import read_bounded

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
_MOST_TITLE_ROWS = 30
_DELIMITERS = ",;\t|"
_SUMMARY = re.compile(r"(grand |sub)?(totals?|average|mean|median|sum|count)[\W\d]*")
_NOTE = re.compile(r"(totals?:|exported|generated|printed|source:|notes?:|#) ")
_SAVE = "Save it as CSV or `.xlsx`."


class Row(NamedTuple):
    """The cells of one row, as they were written."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A sheet without its title, its totals, its empty rows and its empty columns."""

    header: tuple[str, ...]
    """Empty texts, for a sheet that has none."""
    rows: tuple[Row, ...]
    """Each as long as the header."""
    delimiter: str


def read_table(path: Path, is_heading: Callable[[str], bool]) -> Table:
    """Raises `UsageError`. The header is the row with the most cells that are known headings."""
    content = read_bounded(path, MAX_BYTES)
    if content.startswith(b"PK\x03\x04"):
        sheets = _read_workbook(path, content)
        rows = next(
            (s for s in sheets if _plausibility(s, is_heading)[0]), sheets[0] if sheets else []
        )
        delimiter = ","
    else:
        rows, delimiter = _read_delimited(path, content, is_heading)
    if not rows:
        raise UsageError(f"`{path}` is empty. Is it the right file?")
    header, rows = _split_header(rows, is_heading)
    while rows and _is_footer(rows[-1]):
        rows.pop()
    if len(header) == 1:
        # A list of names has commas in it that nobody thought to put in quotes.
        rows = [Row(row.line, (delimiter.join(row.cells).strip(delimiter),)) for row in rows]
    lines = [header, *(row.cells for row in rows)]
    used = sorted({place for cells in lines for place, cell in enumerate(cells) if cell.strip()})
    _check_size(path, len(rows), len(rows) * len(used))

    def kept(cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(cells[place] if place < len(cells) else "" for place in used)

    body = (Row(row.line, kept(row.cells)) for row in rows if row.cells != header)
    return Table(kept(header), tuple(body), delimiter)


def _check_size(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise UsageError(
            f"`{path}` has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Remove what is not "
            "needed, or save it as CSV."
        )


def _filled_rows(path: Path, rows: Iterable[Row]) -> list[Row]:
    filled: list[Row] = []
    cells = 0
    for row in rows:
        cells += len(row.cells) or 1
        if any(map(str.strip, row.cells)):
            filled.append(row)
        _check_size(path, len(filled), cells)
    return filled


def _read_delimited(
    path: Path, content: bytes, is_heading: Callable[[str], bool]
) -> tuple[list[Row], str]:
    text = decode(content)
    if text is None or _is_another_format(text):
        raise UsageError(f"`{path}` is not a table that can be read. {_SAVE}")
    # Old programs end a file with Ctrl-Z.
    text = re.sub(r"\r?\r\n|\r", "\n", text).replace("\0", "").replace("\x1a", "").lstrip("\ufeff")
    choices = _DELIMITERS
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', text, re.IGNORECASE | re.MULTILINE):
        text, choices = text[declared.end() :], declared[1]
    try:
        start = text[:100_000]
        delimiter = max(
            choices, key=lambda d: _plausibility(_filled_rows(path, _split(start, d)), is_heading)
        )
        rows = _filled_rows(path, _split(text, delimiter))
    except csv.Error:
        raise UsageError(
            f"`{path}` has a quote that is never closed, or a cell of over "
            f"{csv.field_size_limit():,} characters. {_SAVE}"
        ) from None
    # An unclosed quote swallows the rows after it.
    long = (row.line for row in rows if any("\n" in cell for cell in row.cells))
    if text.count('"') % 2 and (line := next(long, None)):
        raise UsageError(f"`{path}`, line {line}: a quote is never closed. Remove it.")
    return rows, delimiter


def _is_another_format(text: str) -> bool:
    is_binary = text.rstrip("\0").count("\0") > max(2, len(text) / 20)
    return is_binary or text.lstrip()[:5].lower() in ("%pdf-", "<html", "<!doc", "<?xml", "{\\rtf")


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield Row(line, tuple(cells))
        line = reader.line_num + 1


def _plausibility(rows: Sequence[Row], is_heading: Callable[[str], bool]) -> tuple[int, int, int]:
    """Greater for a better reading: more headings, then more rows of one width, then wider."""
    start = rows[:_MOST_TITLE_ROWS]
    widths = Counter(len(row.cells) for row in start if len(row.cells) > 1)
    width, alike = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
    return max((sum(map(is_heading, row.cells)) for row in start), default=0), alike, width


def _read_workbook(path: Path, content: bytes) -> list[list[Row]]:
    """Each visible sheet that holds anything, the open one first."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UsageError(f"`{path}` is too large a workbook. Save the one sheet as CSV.")
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            visible.sort(key=lambda sheet: sheet is not book.active)
            return [rows for sheet in visible if (rows := _filled_rows(path, _sheet_rows(sheet)))]
    except UsageError:
        raise
    except Exception:  # A damaged workbook raises whatever the zip or XML reader met.
        raise UsageError(f"`{path}` is not a workbook that can be read. {_SAVE}") from None


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()
    for line, cells in enumerate(islice(sheet.iter_rows(), MAX_CELLS), start=1):
        yield Row(line, tuple(map(_cell_text, cells)))


def _cell_text(cell: Any) -> str:
    """A cell as the spreadsheet shows it, where that bears on its meaning."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        timed = value.hour or value.minute or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if timed else value.date().isoformat()
    if type(value) in (int, float) and value == int(value):
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return str(value)


def _split_header(
    rows: list[Row], is_heading: Callable[[str], bool]
) -> tuple[tuple[str, ...], list[Row]]:
    """The header, and the rows below it."""
    usual = Counter(map(_width, rows)).most_common(1)[0][0]
    start = rows[:_MOST_TITLE_ROWS]
    known = [_count_headings(row, usual, is_heading) for row in start]
    if any(known):
        place = known.index(max(known))
        # The title `Students` stands above the header `ID`.
        while _width(rows[place]) == 1 and known[place + 1 : place + 2] == [1]:
            place += 1
        return rows[place].cells, rows[place + 1 :]
    titles = len(list(takewhile(lambda row: _width(row) == 1 < usual, start)))
    first, *rest = rows[titles:]
    return (first.cells, rest) if _looks_like_header(first, rest) else ((), [first, *rest])


def _count_headings(row: Row, usual: int, is_heading: Callable[[str], bool]) -> int:
    """One known word makes no header of a title such as `Group:, A`, or of a student's row."""
    count = sum(map(is_heading, row.cells))
    values = any(re.fullmatch(r"\S[^\s@]*@\S+|\S*\d{3}|.*:", cell.strip()) for cell in row.cells)
    return 0 if count == 1 and ((values and usual > 1) or 2 * _width(row) < usual) else count


def _is_footer(row: Row) -> bool:
    first, *rest = (cell.strip().lower() for cell in row.cells if cell.strip())
    if len(row.cells) > 1 and _SUMMARY.fullmatch(first):
        return not re.search(r"[^\W\d]", "".join(rest))
    return not rest and bool(_NOTE.match(first))


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _looks_like_header(first: Row, rest: Sequence[Row]) -> bool:
    """Whether a row of unknown words is a header, as it is above numbers or addresses."""
    if any(re.fullmatch(r"#?\d+|\S[^\s@]*@\S+|[a-zA-Z]*\d+", cell.strip()) for cell in first.cells):
        return False
    forms = [r"#?\d+", r"\S[^\s@]*@\S+", r"\D+\d+" if _width(first) > 1 else r"\S+"]
    for place, heading in enumerate(map(str.strip, first.cells)):
        below = [row.cells[place].strip() for row in rest if place < len(row.cells)]
        for fits in (re.compile(form).fullmatch for form in forms):
            if below and heading and not fits(heading) and all(map(fits, below)):
                # In a bare list, one word in lower case is more likely a login.
                return _width(first) > 1 or not re.fullmatch("[a-z]+", heading)
    return False
