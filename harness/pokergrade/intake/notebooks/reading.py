"""Reads the cells of a Jupyter notebook, leaving its outputs and pictures behind."""

import hashlib
import json
import re
from typing import Any

from pokergrade.decoding import decode
from pokergrade.intake.limits import (
    MAX_CELLS,
    MAX_NOTEBOOK_LINES,
    MAX_NOTEBOOK_VALUES,
    MAX_SOURCE_BYTES,
    MB,
)
from pokergrade.intake.submission import Cell
from pokergrade.intake.tree import Unreadable

_DAMAGED = "is damaged, or is not a Jupyter notebook (open it in Jupyter and save it again)"
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)
_PROSE_LINES, _PROSE_WIDTH = 200, 500
_LINE_END = re.compile(r"\r\n?|\n")


def read_cells(content: bytes) -> tuple[Cell, ...]:
    """The cells of code, and those of prose that the student could have written."""
    if (text := decode(content)) is None:
        raise Unreadable(_DAMAGED)
    try:
        if _has_too_many_values(text):
            raise Unreadable(f"has more than {MAX_NOTEBOOK_VALUES:,} values (clear its outputs)")
        notebook = json.loads(text.removeprefix("\ufeff"))
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        if not language.lower().startswith("python"):
            raise Unreadable(f"is a notebook for {language[:20]}, and only Python ones are read")
        if len(notebook["cells"]) > MAX_CELLS:
            raise Unreadable(f"has more than {MAX_CELLS:,} cells")
        cells = [_cell(number, each) for number, each in enumerate(notebook["cells"], start=1)]
    except _MALFORMED as error:
        raise Unreadable(_DAMAGED) from error
    kept = tuple(cell for cell in cells if cell.text and (cell.is_code or not cell.supplied))
    if sum(len(cell.text.encode()) for cell in kept) > MAX_SOURCE_BYTES:
        raise Unreadable(f"holds more than {MAX_SOURCE_BYTES // MB} MB of code and text")
    if sum(cell.text.count("\n") + 1 for cell in kept if cell.is_code) > MAX_NOTEBOOK_LINES:
        raise Unreadable(f"has more than {MAX_NOTEBOOK_LINES:,} lines of code")
    return kept


def _has_too_many_values(text: str) -> bool:
    """Counts the commas and opening brackets that are outside strings, building nothing."""
    if sum(map(text.count, ",[{")) <= MAX_NOTEBOOK_VALUES:
        return False
    text = text.replace("\\\\", "").replace('\\"', "")
    values = quotes = 0
    for start in range(0, len(text), MB):
        parts = text[start : start + MB].split('"')
        values += sum(map("".join(parts[quotes % 2 :: 2]).count, ",[{"))
        quotes += len(parts) - 1
    return values > MAX_NOTEBOOK_VALUES


def _cell(number: int, cell: Any) -> Cell:
    source, is_code = "".join(cell["source"]), cell["cell_type"] == "code"
    lines = _LINE_END.split(source.encode(errors="replace").decode().rstrip(), MAX_NOTEBOOK_LINES)
    if not is_code:  # A pasted picture is one enormous line.
        lines = [line[:_PROSE_WIDTH] for line in lines[:_PROSE_LINES]]
    marks = cell.get("metadata", {}).get("nbgrader") or {}
    return Cell(
        number,
        "\n".join(lines),
        is_code,
        label=str(marks.get("grade_id", "")),
        supplied=_is_supplied(source, cell["cell_type"], marks),
        failed=any(each.get("output_type") == "error" for each in cell.get("outputs") or ()),
    )


def _is_supplied(source: str, kind: str, marks: Any) -> bool:
    """Whether nbgrader locked the cell, or its checksum is still the one it was released with."""
    grade, locked = bool(marks.get("grade")), bool(marks.get("locked"))
    if not marks.get("solution"):
        return grade or locked
    points = [float(marks.get("points", 0))] if grade else []
    summed = "".join(map(str, [source, kind, grade, True, False, marks.get("grade_id"), *points]))
    digest = hashlib.md5(summed.encode(errors="replace"), usedforsecurity=False)
    return bool(digest.hexdigest() == marks.get("checksum"))
