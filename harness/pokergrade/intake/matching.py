"""Compares a student's files with the starter's: by name, however it is spelled, and by code."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from posixpath import basename, dirname

from pokergrade.intake.formats import role_of, split_ending
from pokergrade.intake.submission import Source, Submission

# What browsers, file managers and course sites add to a second file of one name.
_COPY_MARK = re.compile(r"^copy of |(?<=.)( ?\(\d+\)|[-_ ]+copy|[-_ ]\d{1,2})\Z")
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backups?|bak|copy|drafts?|starter)(?![a-z])", re.I)

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TEST = re.compile(r"((?<![a-z])|my|unit|poker|card|deck|hand)test|test(s|ers?|ing)?(?![a-z])")
# Words that end in "test" by chance. The short ones must begin a word, as `codetest` is a test.
_NOT_ABOUT_TESTS = re.compile(
    r"(la|grea|con|fas|shor|smar|nea|swee|stric|igh|quie)test"
    r"|(?<![a-z])(at|de|pro|cu|fit|hot|sof|whi)test"
)
_DEFINED = re.compile(r"^(?:class +|def +|(?=\w+ *=[^=]))(\w+)", re.M)

# A quoted string is matched only so that no comment is seen inside it.
_STRING = r"""(?P<kept>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
_NOT_CODE = {
    "python": re.compile(rf"\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|#[^\n]*|\s+|{_STRING}", re.S),
    "cpp": re.compile(rf"/\*.*?(?:\*/|\Z)|//[^\n]*|\s+|{_STRING}", re.S),
}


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
    return spellings(name)[-1]


def is_test(name: str) -> bool:
    """Whether the name of a file, a function or a class marks it as a test.

    Students run words together, as in `pokertest.py`, so "test" need not be a word of its own.
    """
    words = _CAMEL_HUMP.sub(" ", basename(name)).lower()
    return bool(_TEST.search(_NOT_ABOUT_TESTS.sub(" ", words)))


def is_set_aside(name: str) -> bool:
    """Whether the name of a file or a folder marks it as old, or as a spare copy."""
    return bool(_SET_ASIDE.search(name))


def top_level_names(text: str) -> set[str]:
    """The names that a Python file defines at its top level."""
    return set(_DEFINED.findall(text))


def match_file(submission: Submission, expected: str) -> Match | None:
    """The source to grade as `expected`, or `None` if there is none or no telling which."""
    wanted = spellings(expected)[0]
    candidates = [
        source
        for source in submission.sources
        if role_of(source.path) == role_of(expected) and wanted in spellings(source.path)
    ]
    if not candidates:
        return None
    exact = [source for source in candidates if basename(source.path) == expected]
    neighbours = Counter(dirname(source.path) for source in submission.sources)

    def distance(source: Source) -> tuple[int, bool, int, int]:
        """At one depth, `old/` loses to `src/`, a part of the work to all of it, a copy last."""
        folder = dirname(source.path)
        marks = spellings(source.path).index(wanted)
        return source.path.count("/"), is_set_aside(folder), -neighbours[folder], marks

    best, *rest = sorted(exact or candidates, key=lambda source: (distance(source), source.path))
    if not exact and any(distance(o) == distance(best) and o.text != best.text for o in rest):
        return None
    return Match(best, bool(exact), tuple(s.path for s in candidates if s is not best))


def spellings(name: str) -> list[str]:
    """The name's letters and digits, then the same with each mark of a copy taken off in turn.

    Every step is kept because the `-2` in `project-2.py` only looks like such a mark.
    """
    name = basename(name)
    stems = [(split_ending(name)[0] if role_of(name) else name).casefold().strip()]
    while (shorter := _COPY_MARK.sub("", stems[-1], count=1).strip()) != stems[-1]:
        stems.append(shorter)
    return ["".join(filter(str.isalnum, unicodedata.normalize("NFKD", stem))) for stem in stems]


@lru_cache(maxsize=64)
def uncommented(source: Source) -> str:
    """The code without its comments and docstrings."""
    return _NOT_CODE[source.language].sub(
        lambda match: match[0] if match["kept"] or match[0].isspace() else " ", source.text
    )


@lru_cache(maxsize=64)
def stripped_code(source: Source) -> str:
    """The code without its comments and white space, to be compared with a starter's."""
    return _NOT_CODE[source.language].sub(lambda match: match["kept"] or "", source.text)
