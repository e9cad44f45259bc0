"""The class's grades as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from pokergrade.report.wording import ResultState, late_penalty, penalty_total, states, total
from pokergrade.result import Result, points

# Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])')
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A criterion's id has no space, so that none can be taken for one of the last four.
_AFTER_CRITERIA = (
    "penalties",
    "status",
    "problem",
    "full name",
    "submitted at",
    "late penalty",
    "other states",
)
_IN_STATUS_COLUMN = {
    ResultState.MISSING,
    ResultState.NOTHING_TO_GRADE,
    ResultState.PROVISIONAL,
    ResultState.CUT_SHORT,
}


def render_grades(results: Sequence[Result]) -> str:
    """A header, then one row for each result in the order given. Lines end in `\\n`."""
    ids = list(dict.fromkeys(c.id for result in results for c in result.criteria))
    header = ["student", "score", "max_score", *map(spreadsheet_cell, ids), *_AFTER_CRITERIA]
    return csv_text([header, *(_row(result, ids) for result in results)])


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """The cells as they are, so any that a student wrote must go through `spreadsheet_cell`."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _row(result: Result, ids: Sequence[str]) -> list[str]:
    scores = {criterion.id: criterion.score for criterion in result.criteria}
    found = states(result)
    return [
        spreadsheet_cell(result.student),
        _number(total(result)),
        _number(result.max_score),
        *(_number(scores.get(each)) for each in ids),
        _number(penalty_total(result.penalties)),
        ", ".join(each.value for each in found if each in _IN_STATUS_COLUMN) or "graded",
        spreadsheet_cell(result.problem or ""),
        spreadsheet_cell(result.name),
        result.submitted.isoformat(" ", "seconds") if result.submitted else "",
        _number(late_penalty(result)),
        ", ".join(each.value for each in found if each not in _IN_STATUS_COLUMN),
    ]


def _number(value: float | None) -> str:
    return "" if value is None else points(value)


def spreadsheet_cell(text: str) -> str:
    """One line, with an apostrophe before anything a spreadsheet would run as a formula."""
    return _FORMULA_START.sub("'", _CONTROL.sub(" ", text))
