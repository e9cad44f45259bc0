"""Blackboard, whose download names each file `<title>_<username>_attempt_<time>_<file>`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from pokergrade.course.class_list import Receipt
from pokergrade.lms.attempts import (
    MAX_QUOTED_BYTES,
    Attempt,
    common_prefix,
    page_text,
    quote_ungraded,
)
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import System, UploadFormat
from pokergrade.lms.upload import GradeColumn, Sheet, Upload, as_csv
from pokergrade.rubric.dates import DateError, read_date

_NAME = re.compile(
    r"(?P<lead>.+?_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:\.txt|_(?P<file>.+))",
    re.S,
)
_WHO = re.compile(r"[^:\n]+: *(?P<name>.*?)(?: ?\((?P<username>[^()\n]+)\))?\s*(\n|\Z)")
_FILE = re.compile(r"^[ \t][^:\n]+: (.+)\n(?=[ \t][^:\n]+: (.+))", re.M)
_SECTIONS = {
    "text entry": ("\nSubmission Field:", re.compile(r"(.*?)^Comments:", re.M | re.S)),
    "comment": ("\nComments:", re.compile(r"(.*)^Files:", re.M | re.S)),
}
"""The heading of each, and what follows it. Only the first such heading is tried."""
_STOCK = re.compile(r"\s*There (is|are) no (student )?(submission|comments?|text)\b[^.]*\.\s*")
_GRADE = re.compile(
    r"(?P<title>.+?)\s*(?:\[[^\[\]]*:\D*(?P<most>[\d.,]*)(?P<shown>[^\[\]]*)\])?"
    r"\s*\|(?P<id>\d+)"
)
_PERCENTAGE = re.compile(r"p(er|or|our|ro)[cz]ent", re.I)
_NOT_POINTS = re.compile(r"letter|text|complete", re.I)
_ULTRA = (
    "This sheet follows Blackboard's Original view, and we cannot confirm that Ultra reads it "
    "alike. In Ultra, check the upload's preview: a column with no id becomes a new item worth 100."
)
_CALCULATED = re.compile(r"(Weighted )?Total|Overall Grade")


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """Every attempt. A title or username may hold underscores, so receipts tell them apart."""
    by_attempt: dict[tuple[str, datetime], dict[str, str]] = defaultdict(dict)
    for stored in sorted(download.top.files):
        if found := _NAME.fullmatch(nfc(stored)):
            with suppress(DateError):
                time = read_date(f"{found['day']} {found['time'].replace('-', ':')}").clock
                by_attempt[found["lead"], time][stored] = found["file"] or ""
    people = {
        lead: (who["name"], who["username"] or "")
        for (lead, _), files in by_attempt.items()
        if (who := _WHO.match(_receipt_text(download, files)))
    }
    title = _title([lead for lead, _ in by_attempt], people)
    return [
        _attempt(download, _receipt(lead, time, title, *people.get(lead, ("", ""))), files)
        for (lead, time), files in by_attempt.items()
    ]


def _receipt_text(download: Download, files: Mapping[str, str]) -> str:
    text = "".join(download.text(name, 16 * MAX_QUOTED_BYTES) for name in files if not files[name])
    return nfc(text.replace("\r\n", "\n"))


def _title(leads: Sequence[str], people: Mapping[str, tuple[str, str]]) -> str:
    titles = Counter(
        lead.removesuffix(f"_{username}")
        for lead, (_, username) in people.items()
        if lead.endswith(f"_{username}")
    )
    if titles:
        return titles.most_common(1)[0][0]
    return common_prefix(leads, "_")


def _receipt(lead: str, time: datetime, title: str, name: str, username: str) -> Receipt:
    named = lead[len(title) + 1 :] if lead.startswith(f"{title}_") else lead.rpartition("_")[2]
    # A receipt that gives a name and no username is a group's.
    group = name if name and not username else ""
    origin = {"title": title} if group else {"title": title, "username": username or named}
    return Receipt(student=username or named, name=name, submitted=time, group=group, origin=origin)


def _attempt(download: Download, receipt: Receipt, files: Mapping[str, str]) -> Attempt:
    text = _receipt_text(download, files)
    listed = text.rpartition("\nFiles:")[2]
    original = {stored.strip(): name.strip() for name, stored in _FILE.findall(listed)}
    work = {
        stored: re.split(r"[/\\]", original.get(nfc(stored), ""))[-1] or name
        for stored, name in files.items()
        if name
    }
    quoted_text = " ".join(_quotes(text))
    return Attempt(receipt, work, {stored: quoted_text for stored in files if stored not in work})


def _quotes(receipt: str) -> Iterator[str]:
    for kind, (heading, section) in _SECTIONS.items():
        found = section.match(receipt.partition(heading)[2])
        if found and not _STOCK.fullmatch(found[1]):
            yield from filter(None, [quote_ungraded(kind, page_text(found[1][:MAX_QUOTED_BYTES]))])


def _sheet(upload: Upload) -> Sheet:
    """Students are known by their usernames, and the column by the number after its `|`."""
    column = _as_shown(_column(upload), upload)
    upload.warnings.add(_ULTRA)
    rows = [(upload.ids(grade)[1], grade) for grade in upload.grades]
    rows = [(username, grade) for username, grade in rows if upload.accepts(grade, username)]
    cells = [[username, upload.score(grade, column)] for username, grade in rows]
    text = as_csv([["Username", column.heading], *cells], quoted=True)
    return Sheet(text, column, [grade for _, grade in rows])


def _as_shown(column: GradeColumn, upload: Upload) -> GradeColumn:
    """A column may show something other than points, and what it then takes is not documented."""
    found = _GRADE.fullmatch(column.heading)
    shown = (found["shown"] or "").strip() if found else ""
    cure = "Check one grade after the upload, or set its primary display to Score and export again"
    if _PERCENTAGE.match(shown):
        upload.warnings.add(
            f"`{column.title}` shows a percentage and not points, so that is written. {cure}."
        )
        return replace(column, maximum="100,0" if "," in column.maximum else "100")
    if _NOT_POINTS.match(shown):
        upload.warnings.add(f"`{column.title}` shows {shown}, but points are written. {cure}.")
    return column


def _column(upload: Upload) -> GradeColumn:
    found = (_parse_heading(heading, place) for place, heading in enumerate(upload.header))
    columns = [each for each in found if each and not _CALCULATED.fullmatch(each.title)]
    origins = (grade.receipt.origin for grade in upload.grades)
    title = next((each["title"] for each in origins if each.get("title")), upload.title)
    if column := upload.find_column(columns, title) or _parse_heading(upload.column or "", None):
        return column
    title = upload.column or title
    upload.warnings.add(
        f"Blackboard will make a new text column, worth no points, for `{title}`. To fill in the "
        "assignment's own, download the Grade Center and give that file as `--roster`."
    )
    return GradeColumn(title, title)


def _parse_heading(heading: str, place: int | None) -> GradeColumn | None:
    found = _GRADE.fullmatch(heading)
    if found is None:
        return None
    most = re.sub(r",(?=\d{3}\b)", "", found["most"] or "")
    return GradeColumn(heading, found["title"], found["id"], most, place)


SYSTEM = System(
    attempts=_attempts,
    internal_ids=True,
    upload=UploadFormat(
        sheet=_sheet,
        menu="Grade Center > Work Offline > Upload",
        roster_name="the Grade Center's download",
    ),
)
