"""Blackboard's upload of grades."""

import re

from pokergrade.lms.upload import Column, Sheet, Upload, as_csv

_GRADE = re.compile(
    r"(?P<title>.+?)\s*(?:\[[^\[\]]*:\D*(?P<most>[\d.,]*)[^\[\]]*\])?\s*\|(?P<id>\d+)"
)
_CALCULATED = re.compile(r"(Weighted )?Total|Overall Grade")


def sheet(upload: Upload) -> Sheet:
    """Students are known by their usernames, and the column by the number after its `|`."""
    column = _column(upload)
    rows = [(upload.ids(mark)[1], mark) for mark in upload.marks]
    rows = [(username, mark) for username, mark in rows if upload.usable(mark, username)]
    cells = [[username, upload.grade(mark, column)] for username, mark in rows]
    text = as_csv([["Username", column.heading], *cells], quoted=True)
    return Sheet(text, column, [mark for _, mark in rows])


def _column(upload: Upload) -> Column:
    found = (_described(heading, place) for place, heading in enumerate(upload.header))
    columns = [each for each in found if each and not _CALCULATED.fullmatch(each.title)]
    origins = (mark.receipt.origin for mark in upload.marks)
    title = next((each["title"] for each in origins if each.get("title")), upload.title)
    if column := upload.choose(columns, title) or _described(upload.column or "", None):
        return column
    title = upload.column or title
    upload.say_once(
        f"Blackboard will make a new text column, worth no points, for `{title}`. To fill in the "
        "assignment's own, download the Grade Center and give that file as `--roster`."
    )
    return Column(title, title)


def _described(heading: str, place: int | None) -> Column | None:
    found = _GRADE.fullmatch(heading)
    if found is None:
        return None
    most = re.sub(r",(?=\d{3}\b)", "", found["most"] or "")
    return Column(heading, found["title"], found["id"], most, place)
