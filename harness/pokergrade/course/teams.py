"""Shares work within the roster's teams, where the LMS took it as one member's own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pokergrade.course.class_list import ClassList, Entry
from pokergrade.course.copies import code_of
from pokergrade.course.roster.lookup import normalised
from pokergrade.course.roster.reading import Roster, parse_roster
from pokergrade.result import listed

_LARGEST_TEAM = 6
_ENOUGH_TO_TELL = 3
_NO_TEAM = re.compile(
    r"(default|no|without)(group|team)|no(ne)?|na|null|0|unassigned|individual|solo|"
)


def with_teams(students: ClassList, roster: Roster) -> ClassList:
    """A column `Group` may instead list tutorials, so it counts only if it is used as teams are."""
    cells = parse_roster(roster).groups
    groups: dict[str, list[Entry]] = defaultdict(list)
    for each in students.entries:
        if each.receipt.row is not None and not each.receipt.group:
            groups[normalised(cells[each.receipt.row])].append(each)
    teams = [each for name, each in groups.items() if each[1:] and not _NO_TEAM.fullmatch(name)]
    if not teams or max(map(len, teams)) > _LARGEST_TEAM:
        return students
    versions = [len(set(filter(None, map(_version, team)))) for team in teams]
    if len(teams) >= _ENOUGH_TO_TELL and 2 * sum(each > 1 for each in versions) > len(teams):
        return students
    changed, given = {}, []
    for team, count in zip(teams, versions, strict=True):
        for member in _as_team(team, cells[team[0].receipt.row or 0], differs=count > 1):
            changed[member.receipt.student] = member
        given += [it.receipt.student for it in team if it.receipt.missing and count == 1]
    told = (
        f"By the groups of `{roster.file}`, these are graded on a teammate's work: "
        f"{listed(given, 8)}. If those groups are not teams, remove that column."
    )
    return replace(
        students,
        entries=tuple(changed.get(each.receipt.student, each) for each in students.entries),
        warnings=(*students.warnings, *[told] * bool(given)),
    )


def _version(member: Entry) -> tuple[str, ...]:
    return tuple(sorted(map(code_of, member.read().sources)))


def _as_team(team: Sequence[Entry], name: str, *, differs: bool) -> list[Entry]:
    senders = [each for each in team if not each.receipt.missing and _version(each)]
    names = listed([each.receipt.student for each in senders], _LARGEST_TEAM, quoted=True)
    doubt = f"One team, {name}, handed in more than one version: {names}. Decide which counts."
    members = []
    for member in team:
        own, read = member.receipt, member.read
        changes: dict[str, object] = {"group": name}
        if differs:
            changes["doubts"] = (*own.doubts, doubt)
        elif own.missing and senders:
            sent = senders[0].receipt
            changes |= sent.model_dump(include={"submitted", "written_time", "marked_late"})
            said = f"The team's work, as {sent.name or sent.student} handed it in."
            changes |= {"missing": False, "attempt": said}
            read = partial(senders[0].read_as, own.student)
        members.append(Entry(own.updated(**changes), read))
    return members
