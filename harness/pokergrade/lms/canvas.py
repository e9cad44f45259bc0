"""Canvas, whose download names each file `<name>[_LATE]_<user>_<attachment>_<file>`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import median_low

from pokergrade.course.class_list import Receipt, RosterRules
from pokergrade.course.roster.lookup import bare_id, normalised
from pokergrade.course.roster.reading import IdColumn
from pokergrade.decoding import decode
from pokergrade.errors import UsageError
from pokergrade.intake.formats import language_of, split_ending
from pokergrade.intake.limits import MAX_SOURCE_BYTES, MAX_SOURCES
from pokergrade.intake.tree import File, Unreadable
from pokergrade.lms.attempts import MAX_QUOTED_BYTES, Attempt, page_text, quote_ungraded
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import FeedbackFormat, System, UploadFormat
from pokergrade.lms.upload import GradeColumn, Sheet, StudentGrade, Upload, as_csv

_ID = r"[1-9][0-9]{0,19}"
_REST = rf"(?:(?P<attachment>{_ID})_(?P<file>.+)|(?P<entry>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_REST}", re.S)
_IDS = re.compile(rf"_(?P<user>{_ID})_{_REST}", re.S)
_WHO = re.compile(r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|[-_]late)?")
_GROUP = re.compile(r"^(team|group)|[0-9_]")
_COUNT_OR_DATE = re.compile(r"\d{1,4}|20\d{6}")
_SUFFIX = re.compile(r"(?<=.)-([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9][0-9]?)\Z")
_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")


@dataclass(frozen=True)
class _FileName:
    """One way to read a file's name."""

    stored: str
    who: str
    late: bool
    user: str
    attachment: int
    """0 for a text entry or a link."""
    file: str


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """Canvas sends each student's current attempt only."""
    readings = [found for name in download.top.files if (found := list(_readings(name)))]
    # Digits in the name of a group or a file allow several readings. One assignment's attachments
    # were uploaded within weeks, so the right reading has an id like the others'.
    sure = [each for each in readings if len(each) == 1 and each[0].attachment] or readings
    usual = median_low([max(name.attachment for name in each) for each in sure] or [0])
    names = [min(each, key=partial(_oddness, usual)) for each in readings]
    if _is_chance(names):
        return []
    by_user: dict[tuple[str, bool], list[_FileName]] = defaultdict(list)
    for name in sorted(names, key=lambda name: (name.attachment, name.stored)):
        by_user[name.user, name.late].append(name)
    return [each for own in by_user.values() for each in _student_attempts(download, own, expected)]


def _readings(stored: str) -> Iterator[_FileName]:
    name = nfc(stored)
    if found := _ANONYMOUS.fullmatch(name):
        yield _reading(stored, "", bool(found["late"]), found)
        return
    for start in (each.start() for each in re.finditer("_", name)):
        if (found := _IDS.fullmatch(name, start)) and (who := _WHO.fullmatch(name[:start])):
            yield _reading(stored, who["name"].replace("-", ""), bool(who["late"]), found)


def _reading(stored: str, who: str, late: bool, found: re.Match[str]) -> _FileName:
    attachment = int(found["attachment"] or 0)
    return _FileName(stored, who, late, found["user"], attachment, found["file"] or found["entry"])


def _oddness(usual: int, name: _FileName) -> tuple[bool, float]:
    low, high = sorted([name.attachment, usual])
    # Without an attachment, `team_3_4821_text.html` is a text entry, unless another reading fits.
    return not name.late, high / low if low else 2


def _is_chance(names: Sequence[_FileName]) -> bool:
    """Names such as `quill_2026_3_hw.py` give several people one id, or one attachment."""
    users = {name.user for name in names}
    people = {(name.user, name.who) for name in names}
    numbered = {
        (n.attachment, n.user) for n in names if _COUNT_OR_DATE.fullmatch(str(n.attachment))
    }
    numbered = {each for each in numbered if each[0]}
    shared = len(numbered) - len({attachment for attachment, _ in numbered})
    return 4 * (len(people) - len(users) + shared) > len(people)


def _student_attempts(
    download: Download, names: Sequence[_FileName], expected: Sequence[str]
) -> list[Attempt]:
    """One attempt, unless a file is there twice, as when two downloads were unpacked together."""
    files = [name for name in names if name.attachment]
    last = {_expected_name(name.file, expected) or name.file: name for name in files}
    kept, who = list(last.values()), names[-1]
    origin = {"user": who.user, "files": "/".join(nfc(name.stored) for name in kept)}
    receipt = Receipt(
        student=who.user,
        name=who.who,
        marked_late=who.late,
        group=who.who if _GROUP.search(who.who) else "",
        origin=origin,
    )
    entries = {
        name.stored: quote_ungraded(
            "link" if name.file == "link" else "text entry",
            page_text(download.text(name.stored, MAX_QUOTED_BYTES)),
        )
        for name in names
        if not name.attachment
    }
    rename = partial(_without_suffixes, expected)
    found = [Attempt(receipt, {n.stored: n.file for n in kept}, entries, rename, 2 * who.late + 1)]
    if older := {name.stored: name.file for name in set(files) - set(kept)}:
        found.append(Attempt(receipt, dict(sorted(older.items())), {}, rename, 2 * who.late))
    return found


def _expected_name(name: str, expected: Sequence[str]) -> str | None:
    """The name less as many suffixes as make it one that was asked for, spelling aside."""
    wanted = set(map(_letters, expected))
    return next((each for each in _shortenings(name) if _letters(each) in wanted), None)


def _without_suffixes(expected: Sequence[str], files: Mapping[str, File]) -> dict[str, File]:
    """Take off the `-1` or `-<uuid>` that Canvas adds to a name which a student has used before.

    A real `part-1.h` keeps its name if the code uses it, or if there is also a `part-2.h`.
    """
    if all(len(_shortenings(name)) == 1 for name in files):
        return dict(files)
    code = "\n".join(_source_text(name, files[name]) for name in list(files)[:MAX_SOURCES])
    quoted = set(re.findall(r"""["'<](?:\./)?([^"'<>\n]{1,200})(?=["'>])""", code))

    def original(name: str) -> str:
        shortened = _shortenings(name)
        used = next((each for each in shortened if each in quoted), None)
        return _expected_name(name, expected) or used or shortened[-1]

    names = {name: original(name) for name in files}
    claims = Counter(names.values())
    return {new if claims[new] == 1 else old: files[old] for old, new in names.items()}


def _shortenings(name: str) -> list[str]:
    """The name, then the same with each suffix taken off in turn."""
    stem, ending = split_ending(name)
    if ending.count(".") > 1 and not _SUFFIX.search(stem):
        stem, ending = name.rpartition(".")[0], ending[ending.rindex(".") :]
    shortened = [name]
    while (shorter := _SUFFIX.sub("", stem)) != stem:
        shortened.append((stem := shorter) + ending)
    return shortened


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _source_text(name: str, file: File) -> str:
    if language_of(name):
        with suppress(Unreadable):
            return decode(file.read(MAX_SOURCE_BYTES)) or ""
    return ""


def _id_columns(columns: Sequence[IdColumn]) -> list[IdColumn] | None:
    """`ID`, but only in Canvas's own gradebook."""
    headings = {normalised(each.heading): each for each in reversed(columns)}
    is_gradebook = "id" in headings and headings.keys() & {"sisuserid", "sisloginid"}
    return [headings["id"]] if is_gradebook else None


def _sheet(upload: Upload) -> Sheet:
    """It has no `Points Possible` row, which would change the assignment's maximum."""
    column, rows, grades = _column(upload), [], []
    for grade in upload.grades:
        user, (number, login) = _user_id(upload, grade), upload.ids(grade)
        if upload.cell(grade, column.place).upper() == "EX":
            upload.warnings.about(grade.receipt, "Left out, as they are excused in Canvas")
        elif upload.accepts(grade, user or number or login):
            name = upload.cell(grade, "Student") or grade.receipt.name or grade.receipt.student
            section = upload.cell(grade, "Section")
            rows.append([name, user, number, login, section, upload.score(grade, column)])
            grades.append(grade)
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column.heading]
    return Sheet(as_csv([header, *rows], ";" if "," in column.maximum else ","), column, grades)


def _feedback_names(upload: Upload, grade: StudentGrade) -> list[str]:
    """Canvas attaches a file to the submission whose name it has, and gives it that name."""
    names = grade.receipt.origin.get("files", "").split("/")
    return [name for name in names if name and not name.rpartition("_")[2].startswith("link")]


def _column(upload: Upload) -> GradeColumn:
    possible = upload.roster.points_possible if upload.roster else None
    columns = [
        GradeColumn(heading, found[1], found[2], possible[place].strip() if possible else "", place)
        for place, heading in enumerate(upload.header)
        if (found := _ASSIGNMENT.fullmatch(heading))
    ]
    if column := upload.find_column(columns, upload.title):
        if ignored := _TOTAL.search(column.title):
            upload.warnings.add(
                f"Canvas's import ignores a column with `{ignored[0]}` in its heading, so it would "
                f"take none of these grades. Rename the assignment `{column.title}` in Canvas, "
                "export its gradebook again, and give that as `--roster`."
            )
        return column
    title = upload.column or upload.title
    if _TOTAL.search(title):
        raise UsageError(f"Canvas ignores a column named `{title}`. Give `--column` another title.")
    if not _ASSIGNMENT.fullmatch(title):
        upload.warnings.add(
            f"Canvas will offer a new assignment unless one is titled exactly `{title}`. To fill "
            "in another, give its title as `--column`, or the exported gradebook as `--roster`."
        )
    return GradeColumn(title, title)


def _user_id(upload: Upload, grade: StudentGrade) -> str:
    """The members of a group all have the origin of the one who handed in."""
    is_gradebook = upload.has("Section") and (
        upload.has("SIS Login ID") or any(map(_ASSIGNMENT.fullmatch, upload.header))
    )
    if is_gradebook and (listed := upload.cell(grade, "ID")):
        return bare_id(listed)
    own = grade.receipt.origin.get("user", "") if upload.source is SYSTEM else ""
    if own.isdecimal() and grade.receipt.group and grade.receipt.row is None:
        why = "Only one member is graded, as the roster has no `Group` column that lists the rest"
        upload.warnings.about(grade.receipt, why)
    return own if own == grade.receipt.student and own.isdecimal() else ""


SYSTEM = System(
    attempts=_attempts,
    roster_rules=RosterRules(id_columns=_id_columns),
    internal_ids=True,
    upload=UploadFormat(
        sheet=_sheet,
        menu="Grades > Import",
        roster_name="the gradebook as Canvas exports it",
        feedback=FeedbackFormat(
            names=_feedback_names, menu="the assignment's Re-Upload Submissions"
        ),
    ),
)
