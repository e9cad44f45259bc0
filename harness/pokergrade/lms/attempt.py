"""One attempt in a download, as the reader of each system finds it."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from pokergrade.course.class_list import Receipt
from pokergrade.intake.formats import role_of
from pokergrade.intake.limits import Budget
from pokergrade.intake.names import variations
from pokergrade.intake.reading import read_folder
from pokergrade.intake.submission import Submission
from pokergrade.intake.tree import File, Folder
from pokergrade.lms.download import Download, metered

REMARK_BYTES = 64 * 1024
_MOST_QUOTED = 300
_UNSHOWN = re.compile(r"<(head|script|style)\b.*?(</\1>|\Z)|<[^<>]*>", re.I | re.S)
_ADDRESS = re.compile(r'href="([^"]+)"', re.I)
_ENDLESS_ENTITY = re.compile(r"&#\d{100,};?")
"""`html.unescape` fails on a number of thousands of digits."""
_GROUP_WORD = re.compile(
    r"\b(team|group|groupe|gruppe|grupo|gruppo|groep|equipo|équipe)(\b|\d|_)", re.I
)


@dataclass(frozen=True)
class Attempt:
    """What one student handed in at one time. Its keys are names at the top of the download."""

    receipt: Receipt
    work: dict[str, str] = field(default_factory=dict)
    """The student's own name for each. It is empty for a folder that the LMS made."""
    own: dict[str, str] = field(default_factory=dict)
    """The LMS's files about it, each with a sentence on any text, link or comment that it holds."""
    rename: Callable[[Mapping[str, File]], Mapping[str, File]] = dict
    """Undoes any renaming that only the contents of the files reveal."""
    rank: int = 0
    """The order of attempts that have no time."""
    lone: bool = False
    """True for a file that is named after its student."""


def read_attempt(download: Download, attempt: Attempt, student: str) -> Submission:
    """Read an attempt within one student's limits."""
    if not attempt.work:
        problem = "No file was handed in. Text entries, links and comments are not graded."
        return Submission(student, problem=problem)
    work = read_folder(partial(_top, download, attempt), "The submission", student)
    return replace(work, renamed=attempt.lone and any(map(role_of, attempt.work)))


def _top(download: Download, attempt: Attempt, budget: Budget) -> Folder:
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


def remark(kind: str, text: str) -> str:
    """A sentence that quotes a text entry, a link or a comment, unless that is empty."""
    words = " ".join(text.split())
    cut = f"{words[:_MOST_QUOTED]}..." if words[_MOST_QUOTED:] else words
    return f'A {kind} came with it, and was not graded: "{cut}".' if words else ""


def page_text(page: str) -> str:
    """The words of a small web page, then any address that it links to and does not show."""
    page = _ENDLESS_ENTITY.sub("\ufffd", page)
    words = html.unescape(_UNSHOWN.sub(" ", page))
    addresses = dict.fromkeys(map(html.unescape, _ADDRESS.findall(page)))
    return " ".join([words, *(each for each in addresses if each not in words)])


def shared_start(names: Sequence[str], joint: str) -> str:
    """The words with which all the names begin. No name's last word is among them."""
    words = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    return joint.join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, words))


def names_a_group(name: str) -> bool:
    """Whether a name says that it is a group's, where a download has no other sign of that."""
    return bool(_GROUP_WORD.search(name))
