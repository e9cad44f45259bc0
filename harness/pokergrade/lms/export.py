"""Exports a gradebook to an LMS, or as folders of code."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from pokergrade.course.gradebook import Gradebook
from pokergrade.course.policy import finished_course
from pokergrade.course.roster.roster import Roster
from pokergrade.errors import UsageError
from pokergrade.lms import blackboard_export as blackboard
from pokergrade.lms import brightspace_export as brightspace
from pokergrade.lms import canvas_export as canvas
from pokergrade.lms import moodle_export as moodle
from pokergrade.lms.delivery import deliver
from pokergrade.lms.feedback import feedback_archive
from pokergrade.lms.folders import source_folders
from pokergrade.lms.marks import Caveats, Mark, choose_marks, placed_on
from pokergrade.lms.upload import Sheet, Upload, number
from pokergrade.report.wording import counted
from pokergrade.result import points


@dataclass(frozen=True)
class _System:
    sheet: Callable[[Upload], Sheet]
    roster: str
    """What its own list of students is called."""
    grades_go: str
    feedback_names: Callable[[Upload, Mark], list[str]] | None = None
    feedback_goes: str = ""


_SYSTEMS = {
    "canvas": _System(
        canvas.sheet,
        "the gradebook as Canvas exports it",
        "Grades > Import",
        canvas.feedback_names,
        "the assignment's Re-Upload Submissions",
    ),
    "moodle": _System(
        moodle.sheet,
        "this assignment's grading worksheet",
        "the assignment's Upload grading worksheet",
        moodle.feedback_names,
        "Upload multiple feedback files in a zip",
    ),
    "blackboard": _System(
        blackboard.sheet, "the Grade Center's download", "Grade Center > Work Offline > Upload"
    ),
    "brightspace": _System(
        brightspace.sheet,
        "the grades as Brightspace exports them",
        "Grades > Import",
        brightspace.feedback_names,
        "the assignment's Add Feedback Files",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Request:
    """What an instructor asks of an export to an LMS."""

    system: str
    out: Path | None
    """A folder, or the sheet itself if it ends in `.csv`."""
    roster: Roster | None
    """By default, that which the class was graded with."""
    column: str | None
    skip_waiting: bool
    zero_missing: bool


def export_grades(book: Gradebook, request: Request, caveats: Caveats) -> list[str]:
    """Write the sheet and any feedback, and say what to do with them."""
    system, upload = _SYSTEMS[request.system], _upload(book, request, caveats)
    sheet = system.sheet(upload)
    if not sheet.marks:
        cure = f"Give {system.roster} as `--roster`." if upload.marks else ""
        raise UsageError(" ".join(["There is no grade to export.", *caveats.warnings(), cure]))
    for mark in (each for each in sheet.marks if each.waiting):
        why = "Exported, but waiting for a person (see `pokergrade review` and `--skip-waiting`)"
        caveats.name(mark.receipt, why)

    path = request.out or book.folder / "export"
    path = path if path.suffix.lower() == ".csv" else path / f"{request.system}.csv"
    files = {path.name: sheet.text.encode()}
    grades = counted(len(sheet.marks), "grade")
    said = [
        f"{grades} for `{sheet.column.heading}`, {_scale(upload, sheet)}.",
        f"Grades:   {path.absolute()}\n          Upload it at {system.grades_go}.",
    ]
    count = 0
    # Only Moodle's roster says all that an archive needs. The others go by the download's names.
    if system.feedback_names and request.system in ("moodle", upload.source):
        names = partial(system.feedback_names, upload)
        archive, count = feedback_archive(book, sheet.marks, names, caveats)
    if count:
        files[name := f"{path.stem}-feedback.zip"] = archive
        said += [f"Feedback: {path.with_name(name).absolute()}"]
        said += [f"          Upload it at {system.feedback_goes}."]
    else:
        said += [f"{request.system.title()} can take no archive of this class's feedback."]
        said += [f"Each student's report is in {(book.folder / 'students').absolute()}"]
    deliver(book.folder, path.name, path.parent, files)
    return said


def export_folders(book: Gradebook, out: Path | None, caveats: Caveats) -> list[str]:
    """Write a folder of code for each student, and say where."""
    folder, files = out or book.folder / "export" / "folders", source_folders(book, caveats)
    deliver(book.folder, "folders", folder, files)
    students = {path.partition("/")[0] for path in files}
    return [f"The code of {counted(len(students), 'student')}: {folder.absolute()}"]


def _upload(book: Gradebook, request: Request, caveats: Caveats) -> Upload:
    course, receipts = finished_course(book), [each.receipt for each in book.enrolments()]
    if request.roster and request.roster != course.roster:
        receipts = placed_on(request.roster, receipts, course.system)
    marks = choose_marks(
        book,
        receipts,
        caveats,
        skip_waiting=request.skip_waiting,
        zero_missing=request.zero_missing,
    )
    roster = request.roster or course.roster
    return Upload(
        marks=sorted(marks, key=lambda mark: (mark.receipt.row is None, mark.receipt.row or 0)),
        out_of=max((each.max_score for each in book.summaries()), default=0),
        title=course.title,
        source=course.system,
        roster=roster,
        column=request.column,
        caveats=caveats,
    )


def _scale(upload: Upload, sheet: Sheet) -> str:
    ours, theirs = points(upload.out_of), number(sheet.column.maximum)
    if not theirs or theirs == Decimal(ours):
        return f"out of {ours}"
    return f"scaled from the rubric's {ours} points to the sheet's {points(float(theirs))}"
