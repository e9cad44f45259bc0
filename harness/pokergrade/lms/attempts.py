"""The attempts in a download: which is graded, and how it is read."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from itertools import takewhile

from pokergrade.course.class_list import Entry, Receipt, StudentIds
from pokergrade.intake import Submission
from pokergrade.intake.formats import role_of
from pokergrade.intake.limits import Budget
from pokergrade.intake.names import variations
from pokergrade.intake.reading import read_folder
from pokergrade.intake.tree import File, Folder
from pokergrade.lms.download import Download, metered
from pokergrade.lms.pieces import combined, completes
from pokergrade.result import listed
from pokergrade.result.file_fate import FileFate

MAX_QUOTED_BYTES = 64 * 1024
_MOST_QUOTED = 300
_MOST_PIECES = 12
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
    download: Download, attempts: Sequence[Attempt], expected: Sequence[str]
) -> tuple[list[Entry], list[FileFate]]:
    """An entry for each student's latest work, and what became of each file.

    `expected` holds the names of the starter's files.
    """
    entries: list[Entry] = []
    fates: dict[str, list[FileFate]] = {}
    for student, own in _by_student(attempts).items():
        own.sort(key=_order)
        graded, receipt = _choose(download, own, expected) if own[1:] else (own, _only(own[0]))
        for name in (name for attempt in graded for name in attempt.work):
            fates[name] = download.fates(name, "graded", student)
        for attempt in own:
            for name, note in attempt.lms_files.items():
                fates[name] = download.fates(name, "ignored", student, note or _LMS_FILE)
        why = "A later attempt is graded."
        for name in (name for attempt in own[:-1] for name in attempt.work):
            # Another member of a group may still be graded on it.
            fates.setdefault(name, download.fates(name, "superseded", student, why))
        notes = " ".join(filter(None, [receipt.attempt, *own[-1].lms_files.values()]))
        receipt = receipt.updated(student=student, attempt=notes)
        entries.append(Entry(receipt, partial(_read_pieces, download, graded, student)))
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


def _shown(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M}{' UTC' if when.utcoffset() == timedelta(0) else ''}"


def _only(attempt: Attempt) -> Receipt:
    receipt = attempt.receipt
    if receipt.attempt or not receipt.submitted:
        return receipt
    said = f"The only attempt, of {_shown(receipt.submitted)}."
    return receipt.model_copy(update={"attempt": said})


def _choose(
    download: Download, own: Sequence[Attempt], expected: Sequence[str]
) -> tuple[list[Attempt], Receipt]:
    """The latest attempt, then each earlier one that it needs, and the receipt for them all."""
    *earlier, last = own
    work, graded = read_attempt(download, last, ""), [last]
    code = [(last, _code_in(work))]
    timed = all(each.receipt.submitted for each in own)
    for attempt in reversed(earlier):
        piece = read_attempt(download, attempt, "")
        code.insert(0, (attempt, _code_in(piece)))
        if timed and len(graded) < _MOST_PIECES and completes(piece, work, expected):
            work = combined(piece, work)
            graded.append(attempt)
    whole = _code_in(work)
    # The work came when the last of its code first did, however often it was sent again.
    firsts = [next((n for n, (_, c) in enumerate(code) if text in c), 0) for text in whole]
    same = [n for n, (_, texts) in enumerate(code) if texts == whole]
    first = len(own) - 1 if not (whole and timed) else same[0] if same else max(firsts)
    came, latest = own[first].receipt.submitted, last.receipt.submitted
    said = f"The latest of {len(own)} attempts{f', of {_shown(latest)}' if latest else ''}."
    if graded[1:]:
        said += f" The files of {len(graded)} attempts were graded together."
    if came and came != latest:
        said += f" Its code had come by {_shown(came)}, which is the time that counts."
    others = [each.receipt.submitted for each, texts in code if texts - whole]
    of = listed([_shown(each) for each in others if each], 3)
    passed_over = (
        "Points were lost, and an earlier attempt holds other code, which was not graded"
        f"{f' ({of})' if of else ''}."
    )
    before = [each.receipt.submitted for each, texts in code[:first] if texts]
    changes = {
        "attempt": f"{last.receipt.attempt} {said}".strip(),
        "submitted": came,
        "earlier": (*last.receipt.earlier, *filter(None, before)),
        "passed_over": (passed_over,) if others else (),
        "doubts": (
            *last.receipt.doubts,
            *_doubts(download, own, graded, [bool(c) for _, c in code]),
        ),
    }
    return graded, last.receipt.model_copy(update=changes)


def _code_in(work: Submission) -> set[bytes]:
    """A digest of each file, so that many attempts need not be held in memory."""
    return {sha256(each.text.encode()).digest() for each in work.sources}


def _doubts(
    download: Download, own: Sequence[Attempt], graded: Sequence[Attempt], has_code: Sequence[bool]
) -> Iterator[str]:
    *earlier, last = own
    code_names = partial(_code_names, download)
    if not all(each.receipt.submitted for each in own):
        yield (
            "The download holds files of more than one attempt, with no time that can be read. "
            "Check that the right ones were graded."
        )
    elif graded[1:]:
        return
    elif any(has_code) and not has_code[-1]:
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


def _read_pieces(download: Download, latest_first: Sequence[Attempt], student: str) -> Submission:
    work = read_attempt(download, latest_first[0], student)
    for attempt in latest_first[1:]:
        work = combined(read_attempt(download, attempt, student), work)
    return work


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
