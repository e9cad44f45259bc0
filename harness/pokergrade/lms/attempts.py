"""The attempts in a download: which is graded, and how it is read."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import takewhile

from pokergrade.course.class_list import Entry, Receipt, StudentIds
from pokergrade.intake import Submission
from pokergrade.intake.formats import role_of
from pokergrade.intake.limits import Budget
from pokergrade.intake.names import variations
from pokergrade.intake.reading import read_folder
from pokergrade.intake.tree import File, Folder
from pokergrade.lms.download import Download, metered
from pokergrade.result.file_fate import FileFate

MAX_QUOTED_BYTES = 64 * 1024
_MOST_QUOTED = 300
_MARKUP = re.compile(r"<(head|script|style)\b.*?(</\1>|\Z)|<[^<>]*>", re.I | re.S)
_ADDRESS = re.compile(r'href="([^"]+)"', re.I)
_ENDLESS_ENTITY = re.compile(r"&#\d{100,};?")
"""`html.unescape` fails on a number of thousands of digits."""
_GROUP_WORD = re.compile(
    r"\b(team|group|groupe|gruppe|grupo|gruppo|groep|equipo|équipe)(\b|\d|_)", re.I
)
_LMS_FILE = "It is the LMS's own record of an attempt."


@dataclass(frozen=True)
class Attempt:
    """What one student handed in at one time. Its keys are names at the top of the download."""

    receipt: Receipt
    work: dict[str, str] = field(default_factory=dict)
    """The student's own name for each. It is empty for a folder that the LMS made."""
    lms_files: dict[str, str] = field(default_factory=dict)
    """The LMS's files about it, each with a sentence on any text, link or comment that it holds."""
    rename: Callable[[Mapping[str, File]], Mapping[str, File]] = dict
    """Undoes any renaming that only the contents of the files reveal."""
    rank: int = 0
    """The order of attempts that have no time."""
    named_after_student: bool = False
    """True for a lone file, whose name is then not the student's choice."""


def latest_attempts(
    download: Download, attempts: Sequence[Attempt]
) -> tuple[list[Entry], list[FileFate]]:
    """An entry for each student's latest attempt, taken whole, and what became of each file."""
    entries: list[Entry] = []
    fates: dict[str, list[FileFate]] = {}
    for student, own in _by_student(attempts).items():
        *earlier, last = sorted(own, key=_order)
        fates |= {name: download.fates(name, "graded", student) for name in last.work}
        for attempt in own:
            for name, note in attempt.lms_files.items():
                fates[name] = download.fates(name, "ignored", student, note or _LMS_FILE)
        why = "A later attempt is graded."
        for name in (name for attempt in earlier for name in attempt.work):
            # Another member of a group may still be graded on it.
            fates.setdefault(name, download.fates(name, "superseded", student, why))
        notes = [last.receipt.attempt, _describe(last.receipt, len(own)), *last.lms_files.values()]
        receipt = Receipt.model_validate(
            {
                **dict(last.receipt),
                "student": student,
                "attempt": " ".join(filter(None, notes)),
                "doubts": (*last.receipt.doubts, *_doubts(download, last, earlier)),
            }
        )
        entries.append(Entry(receipt, partial(read_attempt, download, last, student)))
    return entries, [each for group in fates.values() for each in group]


def _by_student(attempts: Sequence[Attempt]) -> dict[str, list[Attempt]]:
    """By an id that can name a folder. Two people never share one."""
    people: dict[tuple[bool, str, str], list[Attempt]] = defaultdict(list)
    for each in attempts:
        receipt = each.receipt
        # Only an LMS's id says that two attempts are one person's, and a name is no such id.
        apart = not receipt.origin or (receipt.student == receipt.name and not receipt.group)
        key = each.named_after_student, receipt.student, "/".join(each.work) if apart else ""
        people[key].append(each)
    ids = StudentIds()
    return {ids.allocate(student): own for (_, student, _), own in sorted(people.items())}


def _order(attempt: Attempt) -> tuple[str, int]:
    time = attempt.receipt.submitted
    aware = time and time.tzinfo and f"{time.timestamp():020.6f}"
    return aware or (time.isoformat() if time else ""), attempt.rank


def _describe(receipt: Receipt, count: int) -> str:
    time = ""
    if when := receipt.submitted:
        time = f"{when:%Y-%m-%d %H:%M}{' UTC' if when.utcoffset() == timedelta(0) else ''}"
    if count == 1:
        return f"The only attempt, of {time}." if time and not receipt.attempt else ""
    return f"The latest of {count} attempts{f', of {time}' if time else ''}."


def _doubts(download: Download, last: Attempt, earlier: Sequence[Attempt]) -> Iterator[str]:
    if not earlier:
        return
    code_names = partial(_code_names, download)
    if not all(each.receipt.submitted for each in [last, *earlier]):
        yield (
            "The download holds files of more than one attempt, with no time that can be read. "
            "Check that the right ones were graded."
        )
    elif not read_attempt(download, last, "").sources:
        if any(read_attempt(download, each, "").sources for each in reversed(earlier)):
            yield "The latest attempt, which is graded, holds no code. An earlier one does."
    elif (now := code_names(last)) and any(now < code_names(each) for each in earlier):
        yield "The latest attempt, which is graded, lacks files of code that an earlier one has."


def _code_names(download: Download, attempt: Attempt) -> set[str]:
    """The names of its loose files of code."""
    names = {
        name if stored in download.top.files else each.path.rpartition("/")[2]
        for stored, name in attempt.work.items()
        for each in download.fates(stored, "graded")
        if each.fate == "graded"
    }
    return set(filter(role_of, names))


def read_attempt(download: Download, attempt: Attempt, student: str) -> Submission:
    """Read an attempt within one student's limits."""
    if not attempt.work:
        problem = "No file was handed in. Text entries, links and comments are not graded."
        return Submission(student, problem=problem)
    work = read_folder(partial(_attempt_folder, download, attempt), "The submission", student)
    return replace(work, renamed=attempt.named_after_student and any(map(role_of, attempt.work)))


def _attempt_folder(download: Download, attempt: Attempt, budget: Budget) -> Folder:
    files: dict[str, File] = {}
    folders: dict[str, Callable[[], Folder]] = {}
    for stored, name in attempt.work.items():
        if stored in download.top.files:
            free = next(each for each in variations(name or stored) if each not in files)
            files[free] = download.top.files[stored]
        elif name:
            folders[name] = download.top.folders[stored]
        else:
            inner = download.top.folders[stored]()
            files |= inner.files
            folders |= inner.folders
    top = metered(Folder(files, folders), budget)
    return Folder(attempt.rename(top.files), top.folders)


def quote_ungraded(kind: str, text: str) -> str:
    """A sentence that quotes a text entry, a link or a comment, unless that is empty."""
    words = " ".join(text.split())
    cut = f"{words[:_MOST_QUOTED]}..." if words[_MOST_QUOTED:] else words
    return f'A {kind} came with it, and was not graded: "{cut}".' if words else ""


def page_text(page: str) -> str:
    """The words of a small web page, then any address that it links to and does not show."""
    page = _ENDLESS_ENTITY.sub("\ufffd", page)
    words = html.unescape(_MARKUP.sub(" ", page))
    addresses = dict.fromkeys(map(html.unescape, _ADDRESS.findall(page)))
    return " ".join([words, *(each for each in addresses if each not in words)])


def common_prefix(names: Sequence[str], separator: str) -> str:
    """The words with which all the names begin. No name's last word is among them."""
    words = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    return separator.join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, words))


def is_group_name(name: str) -> bool:
    """Whether a name says that it is a group's, where a download has no other sign of that."""
    return bool(_GROUP_WORD.search(name))
