"""Reads the names in Canvas's download: `<name>[_LATE]_<user>_<attachment>_<file>`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median_low

from pokergrade.course.class_list import Receipt
from pokergrade.lms.attempt import REMARK_BYTES, Attempt, page_text, remark
from pokergrade.lms.canvas_suffixes import asked_name, without_suffixes
from pokergrade.lms.download import Download, composed

_ID = r"[1-9][0-9]{0,19}"
_REST = rf"(?:(?P<attachment>{_ID})_(?P<file>.+)|(?P<entry>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_REST}", re.S)
_IDS = re.compile(rf"_(?P<user>{_ID})_{_REST}", re.S)
_WHO = re.compile(r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|[-_]late)?")
_GROUP = re.compile(r"^(team|group)|[0-9_]")
_COUNT_OR_DATE = re.compile(r"\d{1,4}|20\d{6}")


@dataclass(frozen=True)
class _Name:
    """One way to read a file's name."""

    stored: str
    who: str
    late: bool
    user: str
    attachment: int
    """0 for a text entry or a link."""
    file: str


def attempts(download: Download, asked: Sequence[str]) -> list[Attempt]:
    """Canvas sends each student's current attempt only."""
    readings = [found for name in download.top.files if (found := list(_readings(name)))]
    # Digits in the name of a group or a file allow several readings. One assignment's attachments
    # were uploaded within weeks, so the right reading has an id like the others'.
    sure = [each for each in readings if len(each) == 1 and each[0].attachment] or readings
    usual = median_low([max(name.attachment for name in each) for each in sure] or [0])
    names = [min(each, key=partial(_oddness, usual)) for each in readings]
    if _is_chance(names):
        return []
    handed: dict[tuple[str, bool], list[_Name]] = defaultdict(list)
    for name in sorted(names, key=lambda name: (name.attachment, name.stored)):
        handed[name.user, name.late].append(name)
    return [each for own in handed.values() for each in _attempts(download, own, asked)]


def _readings(stored: str) -> Iterator[_Name]:
    name = composed(stored)
    if found := _ANONYMOUS.fullmatch(name):
        yield _name(stored, "", bool(found["late"]), found)
        return
    for start in (each.start() for each in re.finditer("_", name)):
        if (found := _IDS.fullmatch(name, start)) and (who := _WHO.fullmatch(name[:start])):
            yield _name(stored, who["name"].replace("-", ""), bool(who["late"]), found)


def _name(stored: str, who: str, late: bool, found: re.Match[str]) -> _Name:
    attachment = int(found["attachment"] or 0)
    return _Name(stored, who, late, found["user"], attachment, found["file"] or found["entry"])


def _oddness(usual: int, name: _Name) -> tuple[bool, float]:
    low, high = sorted([name.attachment, usual])
    # Without an attachment, `team_3_4821_text.html` is a text entry, unless another reading fits.
    return not name.late, high / low if low else 2


def _is_chance(names: Sequence[_Name]) -> bool:
    """Names such as `quill_2026_3_hw.py` give several people one id, or one attachment."""
    users = {name.user for name in names}
    people = {(name.user, name.who) for name in names}
    numbered = {
        (n.attachment, n.user) for n in names if _COUNT_OR_DATE.fullmatch(str(n.attachment))
    }
    numbered = {each for each in numbered if each[0]}
    shared = len(numbered) - len({attachment for attachment, _ in numbered})
    return 4 * (len(people) - len(users) + shared) > len(people)


def _attempts(download: Download, names: Sequence[_Name], asked: Sequence[str]) -> list[Attempt]:
    """One attempt, unless a file is there twice, as when two downloads were unpacked together."""
    files = [name for name in names if name.attachment]
    last = {asked_name(name.file, asked) or name.file: name for name in files}
    kept, who = list(last.values()), names[-1]
    origin = {"user": who.user, "files": "/".join(composed(name.stored) for name in kept)}
    receipt = Receipt(
        student=who.user,
        name=who.who,
        marked_late=who.late,
        group=who.who if _GROUP.search(who.who) else "",
        origin=origin,
    )
    entries = {
        name.stored: remark(
            "link" if name.file == "link" else "text entry",
            page_text(download.text(name.stored, REMARK_BYTES)),
        )
        for name in names
        if not name.attachment
    }
    rename = partial(without_suffixes, asked)
    found = [Attempt(receipt, {n.stored: n.file for n in kept}, entries, rename, 2 * who.late + 1)]
    if older := {name.stored: name.file for name in set(files) - set(kept)}:
        found.append(Attempt(receipt, dict(sorted(older.items())), {}, rename, 2 * who.late))
    return found
