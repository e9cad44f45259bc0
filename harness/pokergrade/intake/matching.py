"""Finds the file that stands for an expected name, however the student spelled it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename, dirname

from pokergrade.intake.formats import role_of, split_ending
from pokergrade.intake.submission import Source, Submission

# What browsers, file managers and course sites add to a second file of one name.
_COPY_MARK = re.compile(r"^copy of |(?<=.)( ?\(\d+\)|[-_ ]+copy|[-_ ]\d{1,2})\Z")
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backups?|bak|copy|drafts?|starter)(?![a-z])", re.I)


@dataclass(frozen=True)
class Match:
    """The source that is graded as one expected file."""

    source: Source
    exact: bool
    """Whether its name is exactly the expected one, in whichever folder."""
    passed_over: tuple[str, ...]
    """The paths of the other candidates."""


def plain_name(name: str) -> str:
    """A file's or module's name without folder, ending, case, punctuation or marks of a copy.

    `PokerHand (1).py.txt`, `poker_hand.py` and `poker_hand` all give `pokerhand`.
    """
    return _spellings(name)[-1]


def is_test(path: str) -> bool:
    """Whether a file's name marks it as a test."""
    return "test" in plain_name(path)


def program_of(starter: Sequence[Source]) -> Source:
    """The file of a starter that is its program."""
    main = [each for each in starter if "main" in each.text and not is_test(each.path)]
    return (main or starter)[-1]


def match_file(submission: Submission, expected: str) -> Match | None:
    """The source to grade as `expected`, or `None` if there is none or no telling which."""
    wanted = _spellings(expected)[0]
    candidates = [
        source
        for source in submission.sources
        if role_of(source.path) == role_of(expected) and wanted in _spellings(source.path)
    ]
    if not candidates:
        return None
    exact = [source for source in candidates if basename(source.path) == expected]
    neighbours = Counter(dirname(source.path) for source in submission.sources)

    def distance(source: Source) -> tuple[int, bool, int, int]:
        """At one depth, `old/` loses to `src/`, a part of the work to all of it, a copy last."""
        folder = dirname(source.path)
        marks = _spellings(source.path).index(wanted)
        return source.path.count("/"), bool(_SET_ASIDE.search(folder)), -neighbours[folder], marks

    best, *rest = sorted(exact or candidates, key=lambda source: (distance(source), source.path))
    if not exact and any(distance(o) == distance(best) and o.text != best.text for o in rest):
        return None
    return Match(best, bool(exact), tuple(s.path for s in candidates if s is not best))


def _spellings(name: str) -> list[str]:
    """The name's letters and digits, then the same with each mark of a copy taken off in turn.

    Every step is kept because the `-2` in `project-2.py` only looks like such a mark.
    """
    name = basename(name)
    stems = [(split_ending(name)[0] if role_of(name) else name).casefold().strip()]
    while (shorter := _COPY_MARK.sub("", stems[-1], count=1).strip()) != stems[-1]:
        stems.append(shorter)
    return ["".join(filter(str.isalnum, unicodedata.normalize("NFKD", stem))) for stem in stems]
