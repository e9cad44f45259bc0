"""Canvas's gradebook import, and the names in its "Re-upload submissions" archive."""

import re

from pokergrade.course.roster.people import bare_id
from pokergrade.errors import UsageError
from pokergrade.lms.marks import Mark
from pokergrade.lms.upload import Column, Sheet, Upload, as_csv

_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")


def sheet(upload: Upload) -> Sheet:
    """It has no `Points Possible` row, which would change the assignment's maximum."""
    column, rows, marks = _column(upload), [], []
    for mark in upload.marks:
        user, (number, login) = _user(upload, mark), upload.ids(mark)
        if upload.cell(mark, column.place).upper() == "EX":
            upload.caveats.name(mark.receipt, "Left out, as they are excused in Canvas")
        elif upload.usable(mark, user or number or login):
            name = upload.cell(mark, "Student") or mark.receipt.name or mark.receipt.student
            section = upload.cell(mark, "Section")
            rows.append([name, user, number, login, section, upload.grade(mark, column)])
            marks.append(mark)
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column.heading]
    return Sheet(as_csv([header, *rows], ";" if "," in column.maximum else ","), column, marks)


def feedback_names(upload: Upload, mark: Mark) -> list[str]:
    """Canvas attaches a file to the submission whose name it has, and gives it that name."""
    names = mark.receipt.origin.get("files", "").split("/") if upload.source == "canvas" else []
    return [name for name in names if name and not name.rpartition("_")[2].startswith("link")]


def _column(upload: Upload) -> Column:
    possible = upload.roster.points_possible if upload.roster else None
    columns = [
        Column(heading, found[1], found[2], possible[place].strip() if possible else "", place)
        for place, heading in enumerate(upload.header)
        if (found := _ASSIGNMENT.fullmatch(heading))
    ]
    if column := upload.choose(columns, upload.title):
        return column
    title = upload.column or upload.title
    if _TOTAL.search(title):
        raise UsageError(f"Canvas ignores a column named `{title}`. Give `--column` another title.")
    if not _ASSIGNMENT.fullmatch(title):
        upload.say_once(
            f"Canvas will offer a new assignment unless one is titled exactly `{title}`. To fill "
            "in another, give its title as `--column`, or the exported gradebook as `--roster`."
        )
    return Column(title, title)


def _user(upload: Upload, mark: Mark) -> str:
    """The members of a group all have the origin of the one who handed in."""
    is_gradebook = upload.has("Section") and (
        upload.has("SIS Login ID") or any(map(_ASSIGNMENT.fullmatch, upload.header))
    )
    if is_gradebook and (listed := upload.cell(mark, "ID")):
        return bare_id(listed)
    own = mark.receipt.origin.get("user", "") if upload.source == "canvas" else ""
    if own.isdecimal() and mark.receipt.group and mark.receipt.row is None:
        why = "Only one member is graded, as the roster has no `Group` column that lists the rest"
        upload.caveats.name(mark.receipt, why)
    return own if own == mark.receipt.student and own.isdecimal() else ""
