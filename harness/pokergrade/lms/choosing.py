"""Takes one whole attempt for each student, and accounts for the files of every attempt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from pokergrade.course.class_list import Entry, Receipt
from pokergrade.intake.formats import role_of
from pokergrade.intake.names import folded, safe_name, variations
from pokergrade.lms.attempt import Attempt, read_attempt
from pokergrade.lms.download import Download
from pokergrade.result.file_fate import FileFate

_OWN = "It is the LMS's own record of an attempt."


def choose(download: Download, attempts: Sequence[Attempt]) -> tuple[list[Entry], list[FileFate]]:
    """An entry for each student, and what became of each file."""
    entries: list[Entry] = []
    fates: dict[str, list[FileFate]] = {}
    for student, own in _by_student(attempts).items():
        *earlier, last = sorted(own, key=_order)
        graded = {name: download.account(name, "graded", student) for name in last.work}
        fates |= graded
        for attempt in own:
            for name, remark in attempt.own.items():
                fates[name] = download.account(name, "ignored", student, remark or _OWN)
        why = "A later attempt is graded."
        for name in (name for attempt in earlier for name in attempt.work):
            # Another member of a group may still be graded on it.
            fates.setdefault(name, download.account(name, "superseded", student, why))
        said = [last.receipt.attempt, _which(last.receipt, len(own)), *last.own.values()]
        receipt = Receipt.model_validate(
            {
                **dict(last.receipt),
                "student": student,
                "attempt": " ".join(filter(None, said)),
                "doubts": (*last.receipt.doubts, *_doubts(download, last, earlier)),
            }
        )
        entries.append(Entry(receipt, partial(read_attempt, download, last, student)))
    return entries, [each for handed in fates.values() for each in handed]


def _by_student(attempts: Sequence[Attempt]) -> dict[str, list[Attempt]]:
    """By an id that can name a folder. Two people never share one."""
    people: dict[tuple[bool, str, str], list[Attempt]] = defaultdict(list)
    for each in attempts:
        receipt = each.receipt
        # Only an LMS's id says that two attempts are one person's, and a name is no such id.
        apart = not receipt.origin or (receipt.student == receipt.name and not receipt.group)
        people[each.lone, receipt.student, "/".join(each.work) if apart else ""].append(each)
    taken: dict[str, tuple[str, list[Attempt]]] = {}
    for (_, student, _), own in sorted(people.items()):
        free = next(each for each in variations(safe_name(student)) if folded(each) not in taken)
        taken[folded(free)] = free, own
    return dict(taken.values())


def _order(attempt: Attempt) -> tuple[str, int]:
    time = attempt.receipt.submitted
    aware = time and time.tzinfo and f"{time.timestamp():020.6f}"
    return aware or (time.isoformat() if time else ""), attempt.rank


def _which(receipt: Receipt, count: int) -> str:
    time = f"{receipt.submitted:%Y-%m-%d %H:%M %Z}".strip() if receipt.submitted else ""
    if count == 1:
        return f"The only attempt, of {time}." if time and not receipt.attempt else ""
    return f"The latest of {count} attempts{f', of {time}' if time else ''}."


def _doubts(download: Download, last: Attempt, earlier: Sequence[Attempt]) -> Iterator[str]:
    if not earlier:
        return
    if not all(each.receipt.submitted for each in [last, *earlier]):
        yield (
            "The download holds files of more than one attempt, with no time that can be read. "
            "Check that the right ones were graded."
        )
    elif not read_attempt(download, last, "").sources:
        if any(read_attempt(download, each, "").sources for each in reversed(earlier)):
            yield "The latest attempt, which is graded, holds no code. An earlier one does."
    elif (now := _code(download, last)) and any(now < _code(download, each) for each in earlier):
        yield "The latest attempt, which is graded, lacks files of code that an earlier one has."


def _code(download: Download, attempt: Attempt) -> set[str]:
    """The names of its loose files of code."""
    names = {
        name if stored in download.top.files else each.path.rpartition("/")[2]
        for stored, name in attempt.work.items()
        for each in download.account(stored, "graded")
        if each.fate == "graded"
    }
    return set(filter(role_of, names))
