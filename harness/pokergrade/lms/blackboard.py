"""Reads Blackboard's download: `<title>_<username>_attempt_<time>_<file>`, with receipts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from pokergrade.course.class_list import Receipt
from pokergrade.lms.attempt import REMARK_BYTES, Attempt, page_text, remark, shared_start
from pokergrade.lms.download import Download, composed

_NAME = re.compile(
    r"(?P<lead>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.S
)
_WHO = re.compile(r"[^:\n]+: *(?P<name>.*?)(?: ?\((?P<username>[^()\n]+)\))?\s*(\n|\Z)")
_FILE = re.compile(r"^[ \t][^:\n]+: (.+)\n(?=[ \t][^:\n]+: (.+))", re.M)
_SECTIONS = {
    "text entry": ("\nSubmission Field:", re.compile(r"(.*?)^Comments:", re.M | re.S)),
    "comment": ("\nComments:", re.compile(r"(.*)^Files:", re.M | re.S)),
}
"""The heading of each, and what follows it. Only the first such heading is tried."""
_STOCK = re.compile(r"\s*There (is|are) no (student )?(submission|comments?|text)\b[^.]*\.\s*")


def attempts(download: Download, asked: Sequence[str]) -> list[Attempt]:
    """Every attempt. A title or username may hold underscores, so receipts tell them apart."""
    handed: dict[tuple[str, datetime], dict[str, str]] = defaultdict(dict)
    for stored in sorted(download.top.files):
        if found := _NAME.fullmatch(composed(stored)):
            with suppress(ValueError):
                time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
                handed[found["lead"], time][stored] = found["file"] or ""
    people = {
        lead: (who["name"], who["username"] or "")
        for (lead, _), files in handed.items()
        if (who := _WHO.match(_receipt_text(download, files)))
    }
    title = _title([lead for lead, _ in handed], people)
    return [
        _attempt(download, _receipt(lead, time, title, *people.get(lead, ("", ""))), files)
        for (lead, time), files in handed.items()
    ]


def _receipt_text(download: Download, files: Mapping[str, str]) -> str:
    text = "".join(download.text(name, 16 * REMARK_BYTES) for name in files if not files[name])
    return composed(text.replace("\r\n", "\n"))


def _title(leads: Sequence[str], people: Mapping[str, tuple[str, str]]) -> str:
    told = Counter(
        lead.removesuffix(f"_{username}")
        for lead, (_, username) in people.items()
        if lead.endswith(f"_{username}")
    )
    if told:
        return told.most_common(1)[0][0]
    return shared_start(leads, "_")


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
        stored: re.split(r"[/\\]", original.get(composed(stored), ""))[-1] or name
        for stored, name in files.items()
        if name
    }
    said = " ".join(_remarks(text))
    return Attempt(receipt, work, {stored: said for stored in files if stored not in work})


def _remarks(receipt: str) -> Iterator[str]:
    for kind, (heading, section) in _SECTIONS.items():
        found = section.match(receipt.partition(heading)[2])
        if found and not _STOCK.fullmatch(found[1]):
            yield from filter(None, [remark(kind, page_text(found[1][:REMARK_BYTES]))])
