"""Reads the names in Brightspace's download: `<user>-<assignment> - <name> - <date>`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pokergrade.course.class_list import Receipt
from pokergrade.lms.attempt import Attempt, names_a_group
from pokergrade.lms.download import Download, composed

_WITHIN = r"(?:(?! - ).)*"
_DATE = rf"{_WITHIN}?\b20\d\d\b{_WITHIN}?\d\d{_WITHIN}"
_NAME = re.compile(
    rf"(?P<folder>(?P<user>[0-9]+)-[0-9]+ - (?P<who>.+?) - (?P<date>{_DATE}))(?: - (?P<file>.+))?",
    re.S,
)
_TIME = re.compile(r"(?P<day>.+)\s(?P<hour>\d{1,2}?)[:_]?(?P<minute>\d\d)\s*(?P<half>[AP]M)?", re.I)


def attempts(download: Download, asked: Sequence[str]) -> list[Attempt]:
    """Every attempt, each a folder or loose files that share a time."""
    handed: dict[str, Attempt] = {}
    for stored in download.names:
        if found := _NAME.fullmatch(composed(stored)):
            if found["folder"] not in handed:
                handed[found["folder"]] = Attempt(_receipt(found))
            handed[found["folder"]].work[stored] = found["file"] or ""
    return list(handed.values())


def _receipt(found: re.Match[str]) -> Receipt:
    login, _, name = found["who"].rpartition(" - ")
    group = login if names_a_group(login) else name if names_a_group(name) else ""
    username = "" if group else login
    return Receipt(
        student=found["user"],
        name=name,
        aliases=(username,) if username else (),
        submitted=_time(found["date"]),
        group=group,
        origin={"folder": found["folder"], "username": username},
    )


def _time(date: str) -> datetime | None:
    """`105 PM` is five past one. A day that is not written in English is not guessed at."""
    from dateutil.parser import parse

    found = _TIME.fullmatch(date)
    if found and re.search(r"[A-Za-z]{3}|^\d{4}-", found["day"]):
        with suppress(ValueError, OverflowError):
            return parse(f"{found['day']} {found['hour']}:{found['minute']} {found['half'] or ''}")
    return None
