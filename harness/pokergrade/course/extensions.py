"""Reads the table of students who have a deadline of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from pokergrade.course.roster.lookup import normalised
from pokergrade.course.roster.reading import ID_KINDS, ColumnKind, kind_of
from pokergrade.course.roster.tables import Row, read_table
from pokergrade.errors import UsageError
from pokergrade.result import visible
from pokergrade.rubric.dates import EXAMPLE, DateError, infer_day_first, read_date
from pokergrade.rubric.late import LatePolicy

_HEADINGS = {
    "new deadline": "(new|extended|revised|extension)(deadline|due)?(date)?(time)?(?<!extension)"
    "|extend(ed)?(to|until)",
    "deadline": "(deadline|due)(date)?(time)?|until|(neue)?frist|datelimite|fechalimite",
    "days": "(extra|extension|extended|numberof|late|additional)?days?(extra|extension|extended"
    "|granted)?|extension(indays)?|tage|jours|dias",
    "hours": "(extra|extension|additional)?hours",
    "submitted": "(submitted|submission|handedin|received)(at|on|date)?(time(stamp)?)?"
    "|(date|time)submitted",
    "time": "time",
    "zone": "(time)?zone",
}
_SPAN = re.compile(r"\+?(\d{1,4}(?:[.,]\d\d?)?) ?(?:([dhw])(?:ays?|ours?|rs?|eeks?)?)?")
_HOURS = {"h": 1, "d": 24, "w": 168}
_LONGEST = timedelta(days=366)
_NOTHING = ("", "-", "n/a", "na", "none", "null")
_OUR_IDS = {"", "student", "id", "downloadid", "name"}
_CURE = "Head its columns `student`, and `deadline` or `days`."


@dataclass(frozen=True)
class Extension:
    """One row of the table."""

    line: int
    student: tuple[str, ...]
    """Each way in which the row names them."""
    due: datetime | None
    """The last second that is on time."""
    submitted: datetime | None
    our_ids: bool = True
    """False when a heading names some other kind of id than that of `grades.csv`."""

    @property
    def blank(self) -> bool:
        """Whether it only names a student."""
        return not (self.due or self.submitted)


def read_extensions(policy: LatePolicy) -> list[Extension]:
    """The rows that name a student. Raises `UsageError`, with a line for each mistake."""
    if policy.extensions is None:
        return []
    path = Path(policy.extensions)
    table = read_table(path, lambda cell: _role(cell) is not None)
    roles = _roles(path, table.header)
    dated = [place for place, role in enumerate(roles) if role in _HEADINGS]
    day_first = infer_day_first(row.cells[place] for row in table.rows for place in dated)
    extensions, mistakes = [], []
    for row in table.rows:
        try:
            extensions.append(_extension(row, roles, policy, day_first))
        except DateError as why:
            mistakes.append(visible(f"`{path}`, line {row.line}: {why}"))
    if mistakes:
        raise UsageError("\n".join(mistakes[:10]))
    columns = zip(table.header, roles, strict=True)
    our_ids = all(normalised(heading) in _OUR_IDS for heading, role in columns if role == "student")
    return [replace(each, our_ids=our_ids) for each in extensions if each.student]


def _role(heading: str) -> str | None:
    key = normalised(heading)
    role = next((role for role, names in _HEADINGS.items() if re.fullmatch(names, key)), None)
    if role is None and (kind := kind_of(heading)):
        if kind in (*ID_KINDS, ColumnKind.NAME):
            return "student"
        return kind.value if kind in (ColumnKind.FIRST, ColumnKind.LAST, ColumnKind.GROUP) else None
    return role


def _roles(path: Path, header: Sequence[str]) -> list[str | None]:
    if len(header) == 2 and not any(header):
        return ["student", "days"]
    roles = list(map(_role, header))
    if "new deadline" in roles:
        roles = [{"deadline": None, "new deadline": "deadline"}.get(r or "", r) for r in roles]
    if not {"student", "first", "last", "group"} & set(roles):
        raise UsageError(f"`{path}` has no column of students. {_CURE}")
    if not {"deadline", "days", "hours", "submitted"} & set(roles):
        raise UsageError(f"`{path}` has no column of deadlines or of days. {_CURE}")
    if twice := next((role for role in _HEADINGS if roles.count(role) > 1), None):
        both = [f"`{h.strip()}`" for h, role in zip(header, roles, strict=True) if role == twice]
        raise UsageError(f"`{path}` has both {' and '.join(both)}. Remove or rename one.")
    return roles


def _extension(
    row: Row, roles: Sequence[str | None], policy: LatePolicy, day_first: bool | None
) -> Extension:
    filled = [(role, " ".join(cell.split())) for role, cell in zip(roles, row.cells, strict=True)]
    given = {role: cell for role, cell in filled if role and cell.lower() not in _NOTHING}
    name = " ".join(given[part] for part in ("first", "last") if part in given)
    student = [cell for role, cell in filled if role == "student" and cell] + [name] * bool(name)
    student = student or [given[role] for role in given.keys() & {"group"}]
    if "deadline" in given:
        parts = (given[part] for part in ("deadline", "time", "zone") if part in given)
        given["deadline"] = " ".join(parts)
    times: dict[str, datetime] = {}
    for role in ("deadline", "days", "hours", "submitted"):
        try:
            if role in given:
                times[role] = _time(given[role], role, policy, day_first)
        except DateError as why:
            raise DateError(f"`{given[role][:100]}` {why}") from None
    submitted = times.pop("submitted", None)
    if len({each.date() for each in times.values()}) > 1:
        both = " and ".join(f"`{given[role]}`" for role in times)
        raise DateError(f"{both} give different deadlines. Remove one.")
    if (times or submitted) and not student:
        raise DateError("the row names no student. Add an id, or remove the row.")
    return Extension(row.line, tuple(student), next(iter(times.values()), None), submitted)


def _time(text: str, role: str, policy: LatePolicy, day_first: bool | None) -> datetime:
    span = _SPAN.fullmatch(text.lower()) if role != "submitted" else None
    if span and (span[2] or role != "deadline"):
        hours = float(span[1].replace(",", ".")) * _HOURS[span[2] or role[0]]
        if timedelta(hours=hours) <= _LONGEST:
            return policy.due() + timedelta(hours=hours)
    if role in ("days", "hours") and (span or len(re.findall(r"\d+", text)) < 2):
        raise DateError(f"is not a number of {role} within a year. Write one such as `3`.")
    written, zone = read_date(text, day_first=day_first), policy.zone()
    if role != "submitted":
        return written.last_second(zone).astimezone(zone)
    if written.whole_day:
        raise DateError(f"has no time of day. {EXAMPLE}")
    return written.in_zone(zone)
