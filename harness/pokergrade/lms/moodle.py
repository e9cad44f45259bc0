"""Reads the names in Moodle's download: `<name>_<participant>_assignsubmission_<kind>`."""

import re
from collections import Counter
from collections.abc import Sequence

from pokergrade.course.class_list import Receipt
from pokergrade.lms.attempt import REMARK_BYTES, Attempt, names_a_group, page_text, remark
from pokergrade.lms.download import Download, composed

_NAME = re.compile(
    r"(?P<who>.*?)(?:_(?P<number>[0-9]*))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?",
    re.S,
)
_ANONYMOUS = "Participant"
_TEXT = "onlinetext.html"


def attempts(download: Download, asked: Sequence[str]) -> list[Attempt]:
    """Moodle sends each student's latest attempt only, as a folder or as loose files."""
    names = {name: m for name in download.names if (m := _NAME.fullmatch(composed(name)))}
    people = {(found["who"], found["number"] or "") for found in names.values()}
    # Before Moodle 4.1, a group's work is sent once for each member, as `<group>-<name>`.
    leads = Counter(who.partition("-")[0] for who, _ in people)
    in_groups = all("-" in who for who, _ in people) and len(leads) < len(people)
    anonymous = len(people) > 2 and len({who for who, _ in people}) == 1
    handed = {each: Attempt(_receipt(*each, in_groups, anonymous)) for each in sorted(people)}
    for stored, found in names.items():
        attempt = handed[found["who"], found["number"] or ""]
        if found["kind"] == "file":
            attempt.work[stored] = found["file"] or ""
        elif stored in download.top.files:
            attempt.own[stored] = _remark(download, stored) if found["file"] == _TEXT else ""
        else:
            attempt.own[stored] = _remark(download.inside(stored), _TEXT)
    return list(handed.values())


def _receipt(who: str, number: str, in_groups: bool, anonymous: bool) -> Receipt:
    group, hyphen, member = who.partition("-")
    origin = {"participant": number}
    if number and hyphen and (in_groups or (names_a_group(group) and " " in member.strip())):
        return Receipt(student=number, name=member, group=group, origin=origin)
    if not number or names_a_group(who):
        student = f"group-{number or 'default'}"
        return Receipt(student=student, name=who, group=who, origin={"group": number})
    name = "" if anonymous or who == _ANONYMOUS else who
    return Receipt(student=number, name=name, origin=origin)


def _remark(folder: Download, name: str) -> str:
    return remark("text entry", page_text(folder.text(name, REMARK_BYTES)))
