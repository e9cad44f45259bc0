"""Reads nbgrader's `submitted/<student>/<assignment>/`, which is a course and not a download."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

from pokergrade.course.class_list import ClassList, Entry, Receipt, StudentIds
from pokergrade.decoding import decode
from pokergrade.errors import UsageError
from pokergrade.intake import Submission
from pokergrade.intake.litter import is_litter
from pokergrade.intake.names import safe_name
from pokergrade.intake.reading import read_entry
from pokergrade.intake.tree import Unreadable, disk_file, is_folder
from pokergrade.rubric.dates import DateError, read_timestamp

TIMESTAMP = "timestamp.txt"
_SIGNS_OF_A_COURSE = ("nbgrader_config.py", "gradebook.db")
_SAMPLED = 3

Collected = dict[str, Path]
"""The folder of each student who handed in one assignment, by nbgrader's id for them."""


def find_tree(folder: Path, *, certain: bool = False) -> Path | None:
    """The tree, given itself or its course. Given `certain`, its shape alone is enough."""
    for tree in (folder / "submitted", folder):
        in_course = tree.absolute().name == "submitted" and any(
            os.path.exists(tree.absolute().parent / sign) for sign in _SIGNS_OF_A_COURSE
        )
        students = [_folders(student) for student in _folders(tree)]
        stamped = sum(any(os.path.lexists(a / TIMESTAMP) for a in each) for each in students)
        loose = any(_has_files(student) for student in _folders(tree))
        if 2 * stamped > len(students) or (certain and any(students)):
            return tree
        if in_course and not loose and (tree != folder or any(students)):
            return tree
    return None


def assignments_in(tree: Path) -> dict[str, Collected]:
    """What was handed in, by assignment."""
    found: dict[str, Collected] = {}
    for student in _folders(tree):
        for work in _folders(student):
            found.setdefault(work.name, {})[student.name] = work
    return dict(sorted(found.items()))


def student_ids(collected: Collected) -> dict[str, str]:
    """nbgrader's id for each of ours. They differ only where ours could not name a folder."""
    ids, names = StudentIds(), sorted(collected, key=lambda name: (safe_name(name) != name, name))
    return dict(sorted((ids.allocate(name), name) for name in names))


def list_tree(tree: Path, assignment: str | None, fits: Callable[[Submission], bool]) -> ClassList:
    """One assignment's class: that named, or the only one, or the only one whose work `fits`."""
    found = assignments_in(tree.absolute())
    if not found:
        raise UsageError(f"`{tree}` holds no submissions. Run `nbgrader collect` first.")
    if assignment is None:
        likely = [name for name in found if len(found) == 1 or _fits(found[name], fits)]
        assignment = likely[0] if len(likely) == 1 else None
    if assignment not in found:
        cause = f"no assignment `{assignment}`" if assignment else "several assignments"
        names = ", ".join(f"`{name}`" for name in found)
        raise UsageError(f"`{tree}` holds {cause}. Give `--assignment` one of {names}.")
    collected, ids = found[assignment], student_ids(found[assignment])
    works = {ours: collected[name] for ours, name in ids.items()}
    entries = [
        Entry(_receipt(ours, work), partial(read_entry, work, ours)) for ours, work in works.items()
    ]
    absent = [each.name for each in _folders(tree) if each.name not in collected]
    skipped = [f"`{safe_name(each)}` handed in no `{safe_name(assignment)}`." for each in absent]
    skipped += [
        f"The `{TIMESTAMP}` of `{each.student}` holds no time that can be read. Write it like "
        "`2026-03-04 21:05:09 UTC`."
        for each in (entry.receipt for entry in entries)
        if each.written_time and not names_a_zone(works[each.student])
    ]
    return ClassList(tuple(entries), tuple(skipped), system="nbgrader")


def _receipt(student: str, work: Path) -> Receipt:
    if (time := submitted_at(work)) or not os.path.lexists(work / TIMESTAMP):
        return Receipt(student=student, submitted=time)
    return Receipt(student=student, written_time=_timestamp(work) or f"an empty {TIMESTAMP}")


def submitted_at(work: Path) -> datetime | None:
    """When a folder was handed in, in UTC. A time without a zone is in UTC already."""
    with suppress(DateError):
        if time := read_timestamp(_timestamp(work)).definite:
            return time.replace(tzinfo=time.tzinfo or timezone.utc).astimezone(timezone.utc)
    return None


def names_a_zone(work: Path) -> bool:
    """Whether its time is in a zone such as `PST`, which only a rubric's late policy can place."""
    with suppress(DateError):
        return bool(read_timestamp(_timestamp(work)).abbreviation)
    return False


def _timestamp(work: Path) -> str:
    with suppress(Unreadable, OSError):
        return " ".join((decode(disk_file(work / TIMESTAMP).read(200)) or "").split())
    return ""


def _fits(collected: Collected, fits: Callable[[Submission], bool]) -> bool:
    return any(fits(read_entry(path, name)) for name, path in list(collected.items())[:_SAMPLED])


def _inside(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not is_litter(name)]
    except (OSError, ValueError):
        return []


def _folders(folder: Path) -> list[Path]:
    return list(filter(is_folder, _inside(folder)))


def _has_files(folder: Path) -> bool:
    return not all(map(is_folder, _inside(folder)))
