"""Brightspace, whose download has a folder or files `<user>-<assignment> - <name> - <date>`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pokergrade.course.class_list import Receipt, RosterRules
from pokergrade.course.roster.lookup import bare_id
from pokergrade.course.roster.reading import IdColumn
from pokergrade.lms.attempts import Attempt, is_group_name
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import FeedbackFormat, System, UploadFormat
from pokergrade.lms.upload import GradeColumn, Sheet, StudentGrade, Upload, as_csv
from pokergrade.report.grades_csv import spreadsheet_cell
from pokergrade.rubric.dates import DateError, read_date

_WITHIN = r"(?:(?!- ).)*"
_DATE = rf"{_WITHIN}?\b20\d\d\b{_WITHIN}?\d\d{_WITHIN}"
_NAME = re.compile(
    rf"(?P<folder>(?P<user>[0-9]+)-[0-9]+ - (?P<who>.+?) ?- (?P<date>{_DATE}))"
    r"(?: - (?P<file>.+))?",
    re.S,
)
_TIME = re.compile(
    r"(?P<day>.+)\s(?P<hour>\d{1,2}?)[:_.h]?(?P<minute>\d\d)\s*(?P<half>[AP]\.?\s?M\.?)?", re.I
)
_NUMBER_LAST = re.compile(r"(?P<name>.+) (?P<number>[A-Za-z]{0,3}\d{4,})")
_LOGIN_FIRST = re.compile(r"(?P<login>[a-z][\w.@-]*|\S*\d\S*) (?P<name>\S+ .+)")
_ITEM = re.compile(
    r"(?P<title>.+) Points Grade(?: <[^<>]*?(?:MaxPoints:(?P<most>[\d.,]+)[^<>]*)?>)?"
)


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """Every attempt, each a folder or loose files that share a time."""
    named = {name: found for name in download.names if (found := _NAME.fullmatch(nfc(name)))}
    # One `van Dyke Anna` is a name, but a class of them has its usernames in front.
    people = {found["who"] for found in named.values()}
    has_logins = 2 * sum(bool(_LOGIN_FIRST.fullmatch(each)) for each in people) > len(people)
    by_folder: dict[str, Attempt] = {}
    for stored, found in named.items():
        if found["folder"] not in by_folder:
            by_folder[found["folder"]] = Attempt(_receipt(found, has_logins))
        by_folder[found["folder"]].work[stored] = found["file"] or ""
    return list(by_folder.values())


def _receipt(found: re.Match[str], has_logins: bool) -> Receipt:
    login, _, name = found["who"].rpartition(" - ")
    group = login if is_group_name(login) else name if is_group_name(name) else ""
    origin = {"folder": found["folder"], "username": "" if group else login}
    if not group and (split := _NUMBER_LAST.fullmatch(name)):
        name, origin["number"] = split["name"], split["number"]
    if has_logins and not (group or login) and (split := _LOGIN_FIRST.fullmatch(name)):
        name, origin["username"] = split["name"], split["login"]
    time = _time(found["date"])
    return Receipt(
        student=found["user"],
        name=name,
        aliases=tuple(filter(None, [origin["username"], origin.get("number")])),
        submitted=time,
        written_time="" if time else found["date"],
        group=group,
        origin=origin,
    )


def _time(date: str) -> datetime | None:
    """`105 PM` is five past one. A day in numbers is read only if the year comes first."""
    found = _TIME.fullmatch(date)
    if found and re.search(r"[A-Za-z]{3}|^\d{4}-", found["day"]):
        with suppress(DateError):
            half = re.sub(r"\W", "", found["half"] or "")
            return read_date(f"{found['day']} {found['hour']}:{found['minute']} {half}").clock
    return None


def _id_columns(columns: Sequence[IdColumn]) -> list[IdColumn]:
    """No roster has the id that the download uses."""
    return []


def _sheet(upload: Upload) -> Sheet:
    """Ids, grades and the mark that ends each line. Brightspace wants no names."""
    column = _column(upload)
    rows = [(_ids(upload, grade), grade) for grade in upload.grades]
    rows = [(ids, grade) for ids, grade in rows if upload.accepts(grade, ids[0] or ids[1])]
    used = [place for place in (0, 1) if any(ids[place] for ids, _ in rows)]
    header = [("OrgDefinedId", "Username")[place] for place in used]
    cells = [
        [*(ids[place] for place in used), upload.score(grade, column), "#"] for ids, grade in rows
    ]
    text = as_csv([[*header, column.heading, "End-of-Line Indicator"], *cells])
    return Sheet(text, column, [grade for _, grade in rows])


def _feedback_names(upload: Upload, grade: StudentGrade) -> list[str]:
    """The folder is named as that of the attempt which was graded."""
    folder = grade.receipt.origin.get("folder")
    return [f"{folder}/report.html"] if folder else []


def _ids(upload: Upload, grade: StudentGrade) -> list[str]:
    """Brightspace's own `#` before an id also keeps it from being read as a formula."""
    on_roster = [bare_id(upload.cell(grade, heading)) for heading in ("OrgDefinedId", "Username")]
    ids = on_roster if on_roster[0] else upload.ids(grade)
    return [each if spreadsheet_cell(each) == each else f"#{each}" for each in ids]


def _column(upload: Upload) -> GradeColumn:
    columns = [
        GradeColumn(
            f"{found['title']} Points Grade", found["title"], "", found["most"] or "", place
        )
        for place, heading in enumerate(upload.header)
        if (found := _ITEM.fullmatch(heading))
    ]
    if column := upload.find_column(columns, upload.title):
        return column
    title = (upload.column or upload.title).removesuffix(" Points Grade")
    upload.warnings.add(
        f"Brightspace will offer a new grade item unless one is named `{title}`. To fill in "
        "another, give its name as `--column`, or the exported grades as `--roster`."
    )
    return GradeColumn(f"{title} Points Grade", title)


SYSTEM = System(
    attempts=_attempts,
    own_files={"index.html": "It is Brightspace's own list. Students' comments are in it."},
    roster_rules=RosterRules(id_columns=_id_columns),
    internal_ids=True,
    upload=UploadFormat(
        sheet=_sheet,
        menu="Grades > Import",
        roster_name="the grades as Brightspace exports them",
        feedback=FeedbackFormat(names=_feedback_names, menu="the assignment's Add Feedback Files"),
    ),
)
