"""The class's grades as CSV."""

import csv
import io
import re
from collections.abc import Sequence

from pokergrade.report.wording import late_penalty, penalty_total, states, total
from pokergrade.result import Result, points

# Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])')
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
_UNSETTLED = {"missing", "nothing to grade", "provisional", "cut short"}


def render_grades(results: Sequence[Result]) -> str:
    """A header, then one row for each result in the order given. Lines end in `\\n`."""
    ids = list(dict.fromkeys(c.id for result in results for c in result.criteria))
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(["student", "score", "max_score", *map(sheet_cell, ids), *_AFTER_CRITERIA])
    writer.writerows(_row(result, ids) for result in results)
    return sheet.getvalue()


def _row(result: Result, ids: Sequence[str]) -> list[str]:
    scores = {criterion.id: criterion.score for criterion in result.criteria}
    found = states(result)
    return [
        sheet_cell(result.student),
        _number(total(result)),
        _number(result.max_score),
        *(_number(scores.get(each)) for each in ids),
        _number(penalty_total(result.penalties)),
        ", ".join(each for each in found if each in _UNSETTLED) or "graded",
        sheet_cell(result.problem or ""),
        sheet_cell(result.name),
        result.submitted.isoformat(" ", "seconds") if result.submitted else "",
        _number(late_penalty(result)),
        ", ".join(each for each in found if each not in _UNSETTLED),
    ]


def _number(value: float | None) -> str:
    return "" if value is None else points(value)


def sheet_cell(text: str) -> str:
    """One line, with an apostrophe before anything a spreadsheet would run as a formula."""
    return _FORMULA_START.sub("'", re.sub(r"[\t\r\n]", " ", text))
