"""Moodle's offline grading worksheet, and the names in its archive of feedback files."""

import re
from collections.abc import Sequence

from pokergrade.course.roster.roster import Roster
from pokergrade.errors import UsageError
from pokergrade.intake.names import safe_name
from pokergrade.lms.marks import Mark
from pokergrade.lms.upload import Column, Sheet, Upload, as_csv, number

_PARTICIPANT = re.compile(r"\D+(\d+)")
_CHANGED = re.compile(r".+[(\uff08].+[)\uff09]")
_CURE = (
    "In the assignment's settings, turn on the feedback type `Offline grading worksheet`. Then "
    "choose `Download grading worksheet`, and give that file as `--roster`."
)


def sheet(upload: Upload) -> Sheet:
    """The worksheet's own headings, as Moodle reads them only in the uploader's language.

    Its comments stay behind, since an empty or outdated cell would replace the one in Moodle.
    """
    if upload.roster is None:
        raise UsageError(f"Moodle takes grades only in its own worksheet. {_CURE}")
    header, column = upload.header, _column(upload.roster, upload.header)
    times = [place for place, heading in enumerate(header) if _CHANGED.fullmatch(heading)]
    last = max(
        times[-1] if times else len(header) - 2, (column.place or 0) + 1, _identifier(upload)
    )
    kept = [place for place in range(last + 1) if header[place] != "Feedback comments"]
    marks = [mark for mark in upload.marks if upload.usable(mark, _participant(upload, mark))]

    def cell(mark: Mark, place: int) -> str:
        text = upload.grade(mark, column) if place == column.place else upload.cell(mark, place)
        return "" if text == "-" else text

    rows = [[cell(mark, place) for place in kept] for mark in marks]
    return Sheet(as_csv([[header[place] for place in kept], *rows]), column, marks)


def feedback_names(upload: Upload, mark: Mark) -> list[str]:
    """Each member of a group gets a folder of their own."""
    name = safe_name(mark.receipt.name).replace("_", " ").lstrip(".~ ") or "Participant"
    return [f"{name}_{_participant(upload, mark)}_assignsubmission_file_/report.html"]


def _identifier(upload: Upload) -> int:
    return upload.header.index("Identifier") if "Identifier" in upload.header else 0


def _participant(upload: Upload, mark: Mark) -> str:
    found = _PARTICIPANT.fullmatch(upload.cell(mark, _identifier(upload)))
    return found[1] if found else ""


def _column(roster: Roster, header: Sequence[str]) -> Column:
    """In any language, the grade comes just before a column that holds one number throughout."""
    cells = [{cell.strip() for cell in each} for each in zip(*roster.rows, strict=True)]
    if {"Grade", "Maximum Grade"} <= set(header):
        pairs = [(header.index("Grade"), header.index("Maximum Grade"))]
    else:
        pairs = [(place - 1, place) for place in range(len(header) - 1, 1, -1)]
    is_worksheet = "Identifier" in header or all(map(_PARTICIPANT.fullmatch, cells[0]))
    for grade, most in pairs if is_worksheet else ():
        grades = cells[grade] - {"", "-"}
        if len(cells[most]) == 1 and number(min(cells[most])) and None not in map(number, grades):
            return Column(header[grade], header[grade], maximum=min(cells[most]), place=grade)
    raise UsageError(
        f"`{roster.file}` is not the worksheet of a Moodle assignment graded in points. {_CURE}"
    )
