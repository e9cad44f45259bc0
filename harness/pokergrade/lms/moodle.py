"""Moodle, whose download has a folder or files `<name>_<participant>_assignsubmission_<kind>`."""

import re
from collections import Counter
from collections.abc import Sequence

from pokergrade.course.class_list import Receipt, RosterRules
from pokergrade.course.roster.lookup import normalised
from pokergrade.course.roster.reading import ColumnKind, IdColumn, Roster
from pokergrade.errors import UsageError
from pokergrade.intake.names import safe_name
from pokergrade.lms.attempts import (
    MAX_QUOTED_BYTES,
    Attempt,
    is_group_name,
    page_text,
    quote_ungraded,
)
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import FeedbackFormat, System, UploadFormat
from pokergrade.lms.upload import GradeColumn, Sheet, StudentGrade, Upload, as_csv, number

_NAME = re.compile(
    r"(?P<who>.*?)(?:_(?P<number>[0-9]*))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?",
    re.S,
)
_ANONYMOUS = "Participant"
_TEXT = "onlinetext.html"
_PARTICIPANT = re.compile(r"\D+(\d+)")
_CHANGED = re.compile(r".+[(\uff08].+[)\uff09]")
_CURE = (
    "In the assignment's settings, turn on the feedback type `Offline grading worksheet`. Then "
    "choose `Download grading worksheet`, and give that file as `--roster`."
)


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """Moodle sends each student's latest attempt only, as a folder or as loose files."""
    names = {name: m for name in download.names if (m := _NAME.fullmatch(nfc(name)))}
    people = {(found["who"], found["number"] or "") for found in names.values()}
    # Before Moodle 4.1, a group's work is sent once for each member, as `<group>-<name>`.
    leads = Counter(who.partition("-")[0] for who, _ in people)
    in_groups = all("-" in who for who, _ in people) and len(leads) < len(people)
    anonymous = len(people) > 2 and len({who for who, _ in people}) == 1
    by_person = {each: Attempt(_receipt(*each, in_groups, anonymous)) for each in sorted(people)}
    for stored, found in names.items():
        attempt = by_person[found["who"], found["number"] or ""]
        if found["kind"] == "file":
            attempt.work[stored] = found["file"] or ""
        elif stored in download.top.files:
            is_text = found["file"] == _TEXT
            attempt.lms_files[stored] = _text_entry(download, stored) if is_text else ""
        else:
            attempt.lms_files[stored] = _text_entry(download.inside(stored), _TEXT)
    return list(by_person.values())


def _receipt(who: str, digits: str, in_groups: bool, anonymous: bool) -> Receipt:
    group, hyphen, member = who.partition("-")
    origin = {"participant": digits}
    if digits and hyphen and (in_groups or (is_group_name(group) and " " in member.strip())):
        return Receipt(student=digits, name=member, group=group, origin=origin)
    if not digits or is_group_name(who):
        student = f"group-{digits or 'default'}"
        return Receipt(student=student, name=who, group=who, origin={"group": digits})
    name = "" if anonymous or who == _ANONYMOUS else who
    return Receipt(student=digits, name=name, origin=origin)


def _text_entry(folder: Download, name: str) -> str:
    return quote_ungraded("text entry", page_text(folder.text(name, MAX_QUOTED_BYTES)))


def _id_columns(columns: Sequence[IdColumn]) -> list[IdColumn]:
    """A participant's number is in the worksheet, and in no other list."""
    headings = {normalised(each.heading): each for each in reversed(columns)}
    named = [each for key, each in headings.items() if key in ("identifier", "participantid")]
    return [each for each in columns if each.participants] or named


def _sheet(upload: Upload) -> Sheet:
    """The worksheet's own headings, as Moodle reads them only in the uploader's language.

    Its comments stay behind, since an empty or outdated cell would replace the one in Moodle.
    """
    if upload.roster is None:
        raise UsageError(f"Moodle takes grades only in its own worksheet. {_CURE}")
    if upload.is_repeat:
        upload.warnings.add(
            "Moodle skips a row that it has graded since the worksheet was downloaded. If you "
            "uploaded an earlier export, download a fresh worksheet and give it as `--roster`."
        )
    header, column = upload.header, _column(upload.roster, upload.header)
    times = [place for place, heading in enumerate(header) if _CHANGED.fullmatch(heading)]
    last = max(
        times[-1] if times else len(header) - 2, (column.place or 0) + 1, _identifier(upload)
    )
    kept = [place for place in range(last + 1) if header[place] != "Feedback comments"]
    grades = [each for each in upload.grades if upload.accepts(each, _participant(upload, each))]

    def cell(grade: StudentGrade, place: int) -> str:
        text = upload.score(grade, column) if place == column.place else upload.cell(grade, place)
        return "" if text == "-" else text

    rows = [[cell(grade, place) for place in kept] for grade in grades]
    return Sheet(as_csv([[header[place] for place in kept], *rows]), column, grades)


def _feedback_names(upload: Upload, grade: StudentGrade) -> list[str]:
    """A group's work takes feedback under the number in its download, and not under a member's."""
    who, digits = grade.receipt.name, _participant(upload, grade)
    origin = grade.receipt.origin if upload.source is SYSTEM else {}
    if "group" in origin or origin.get("participant", digits) not in (digits, ""):
        who = grade.receipt.group or upload.cell(grade, ColumnKind.GROUP)
        digits = origin.get("group", origin.get("participant", ""))
    name = safe_name(who).replace("_", " ").lstrip(".~ ") or _ANONYMOUS
    return [f"{name}_{digits}_assignsubmission_file_/report.html"] if digits else []


def _identifier(upload: Upload) -> int:
    return upload.header.index("Identifier") if "Identifier" in upload.header else 0


def _participant(upload: Upload, grade: StudentGrade) -> str:
    found = _PARTICIPANT.fullmatch(upload.cell(grade, _identifier(upload)))
    return found[1] if found else ""


def _column(roster: Roster, header: Sequence[str]) -> GradeColumn:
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
            return GradeColumn(header[grade], header[grade], maximum=min(cells[most]), place=grade)
    raise UsageError(
        f"`{roster.file}` is not the worksheet of a Moodle assignment graded in points. {_CURE}"
    )


SYSTEM = System(
    attempts=_attempts,
    roster_rules=RosterRules(id_columns=_id_columns, participant_numbers=True),
    internal_ids=True,
    upload=UploadFormat(
        sheet=_sheet,
        menu="the assignment's Upload grading worksheet",
        roster_name="this assignment's grading worksheet",
        takes_column=False,
        feedback=FeedbackFormat(
            names=_feedback_names,
            menu="Upload multiple feedback files in a zip",
            needs_own_download=False,
        ),
    ),
)
