"""Sets a submission beside the starter: its language, its files, and what is the student's own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from posixpath import basename, dirname

from pokergrade.intake.matching import Match, match_file
from pokergrade.intake.submission import Language, Source, Submission

# A quoted string is matched only so that no comment is seen inside it.
_STRING = r"""(?P<kept>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
_NOT_CODE = {
    "python": re.compile(rf"\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|#[^\n]*|\s+|{_STRING}", re.S),
    "cpp": re.compile(rf"/\*.*?(?:\*/|\Z)|//[^\n]*|\s+|{_STRING}", re.S),
}


@dataclass(frozen=True)
class Layout:
    """The code of a submission that is graded."""

    language: Language
    starter: Sequence[Source]
    matches: Mapping[str, Match | None]
    """For each file of the starter, by its name."""
    sources: Sequence[Source]
    """Those that stand for a file of the starter come first. Old copies are left out."""
    untouched: frozenset[str]
    """The paths of files that are empty, or the starter's apart from comments and spacing."""


@lru_cache(maxsize=64)
def bare(source: Source) -> str:
    """The code without its comments and white space."""
    return _NOT_CODE[source.language].sub(lambda match: match["kept"] or "", source.text)


def lay_out(submission: Submission, starters: Mapping[Language, Sequence[Source]]) -> Layout:
    """Choose the language in which the student wrote most of the files asked for."""
    layouts = [_layout(submission, language, starter) for language, starter in starters.items()]
    return max(layouts, key=_own_work)


def _own_work(layout: Layout) -> tuple[int, int, int]:
    own = [source for source in layout.sources if source.path not in layout.untouched]
    asked_for = [match for match in layout.matches.values() if match and match.source in own]
    return len(asked_for), sum(len(source.text) for source in own), len(layout.sources)


def _layout(submission: Submission, language: Language, starter: Sequence[Source]) -> Layout:
    sources = [source for source in submission.sources if source.language == language]
    supplied = {"", *map(bare, starter)}
    untouched = frozenset(source.path for source in sources if bare(source) in supplied)
    own = replace(submission, sources=tuple(s for s in sources if s.path not in untouched))
    matches = {
        file.path: match_file(own, file.path) or match_file(submission, file.path)
        for file in starter
    }
    found = [match for match in matches.values() if match]
    first = [match.source for match in found]
    copies = {path for match in found for path in match.passed_over if _is_copy(path, match)}
    rest = [source for source in sources if source not in first and source.path not in copies]
    return Layout(language, starter, matches, [*first, *rest], untouched)


def _is_copy(path: str, match: Match) -> bool:
    """`card_2.py` beside `card.py` may be a module that it imports."""
    elsewhere = dirname(path) != dirname(match.source.path)
    return elsewhere or not basename(path).partition(".")[0].isidentifier()
