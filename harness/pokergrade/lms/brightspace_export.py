"""Brightspace's import of grades, and the names in its archive of feedback files."""

import re

from pokergrade.course.roster.people import bare_id
from pokergrade.lms.marks import Mark
from pokergrade.lms.upload import Column, Sheet, Upload, as_csv
from pokergrade.report.grades_csv import sheet_cell

_ITEM = re.compile(
    r"(?P<title>.+) Points Grade(?: <[^<>]*?(?:MaxPoints:(?P<most>[\d.,]+)[^<>]*)?>)?"
)


def sheet(upload: Upload) -> Sheet:
    """Ids, grades and the mark that ends each line. Brightspace wants no names."""
    column = _column(upload)
    rows = [(_ids(upload, mark), mark) for mark in upload.marks]
    rows = [(ids, mark) for ids, mark in rows if upload.usable(mark, ids[0] or ids[1])]
    used = [place for place in (0, 1) if any(ids[place] for ids, _ in rows)]
    header = [("OrgDefinedId", "Username")[place] for place in used]
    cells = [[*(ids[place] for place in used), upload.grade(m, column), "#"] for ids, m in rows]
    text = as_csv([[*header, column.heading, "End-of-Line Indicator"], *cells])
    return Sheet(text, column, [mark for _, mark in rows])


def feedback_names(upload: Upload, mark: Mark) -> list[str]:
    """The folder is named as that of the attempt which was graded."""
    folder = mark.receipt.origin.get("folder") if upload.source == "brightspace" else None
    return [f"{folder}/report.html"] if folder else []


def _ids(upload: Upload, mark: Mark) -> list[str]:
    """Brightspace's own `#` before an id also keeps it from being read as a formula."""
    listed = [bare_id(upload.cell(mark, heading)) for heading in ("OrgDefinedId", "Username")]
    ids = listed if listed[0] else upload.ids(mark)
    return [each if sheet_cell(each) == each else f"#{each}" for each in ids]


def _column(upload: Upload) -> Column:
    columns = [
        Column(f"{found['title']} Points Grade", found["title"], "", found["most"] or "", place)
        for place, heading in enumerate(upload.header)
        if (found := _ITEM.fullmatch(heading))
    ]
    if column := upload.choose(columns, upload.title):
        return column
    title = (upload.column or upload.title).removesuffix(" Points Grade")
    upload.say_once(
        f"Brightspace will offer a new grade item unless one is named `{title}`. To fill in "
        "another, give its name as `--column`, or the exported grades as `--roster`."
    )
    return Column(f"{title} Points Grade", title)
