"""Picks out the files that a student wrote, and reads each beside the starter."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pokergrade.checks.style import python
from pokergrade.checks.style.facts import (
    CommentLine,
    Declaration,
    FileFacts,
    Function,
    Statement,
    indent_of,
)
from pokergrade.intake import Language, Layout, Source, plain_name
from pokergrade.intake.formats import is_header
from pokergrade.intake.matching import is_test
from pokergrade.intake.starter import is_supplied
from pokergrade.result import Finding, Kind, Location, Sentence

_MOST_FILES = 40
_MOST_IN_A_FILE = 60_000
_MOST_IN_ALL = 200_000
_LONGEST_LINE = 2_000
_MOST_COMMENT_LINES = 100
_LIBRARIES = ("catch", "catchamalgamated", "doctest", "gtest", "acutest", "stdafx", "pch")


@dataclass(frozen=True)
class StarterFacts:
    """What the starter holds, for which the student earns neither credit nor blame."""

    lines: frozenset[str]
    comments: frozenset[str]
    names: frozenset[str]
    uncommented: frozenset[tuple[str, str]]
    """The key of each function that it defines with no comment."""
    step: int
    """The width that it indents by."""


@dataclass(frozen=True)
class OwnFile:
    """A file that the student wrote or changed."""

    path: str
    lines: tuple[str, ...]
    facts: FileFacts
    starter: StarterFacts
    needs_opening: bool
    """False for a supplied header, and for the tests further down a notebook."""
    from_notebook: bool
    declared: Mapping[tuple[str, str], Sequence[CommentLine]]
    """The comments on each class and declaration, in any file of the submission."""

    @property
    def is_test(self) -> bool:
        """Whether it is a test program."""
        return is_test(self.path)

    def wrote(self, line: int) -> bool:
        """Whether a line is the student's, and not the starter's."""
        return self.lines[line - 1] not in self.starter.lines

    def own(self, comments: Iterable[CommentLine]) -> list[CommentLine]:
        """Those that are not the starter's."""
        return [comment for comment in comments if comment.text not in self.starter.comments]

    def code_of(self, function: Function) -> Sequence[Statement]:
        """The statements of a function, from its head on."""
        first, past = (
            bisect_left(self.facts.code, line, key=lambda each: each.line)
            for line in (function.line, function.end + 1)
        )
        return self.facts.code[first:past]

    def finding(self, line: int, message: Sentence | str) -> Finding:
        """A slip of style on one line, and what to do about it."""
        at = Location(file=self.path, line=line)
        return Finding(message=message, kind=Kind.STYLE, frames=(at,))


def own_files(layout: Layout) -> list[OwnFile]:
    """The files to judge, those that the assignment asks for first."""
    parsed = [_read(_beginning(source), layout.language) for source in layout.starter]
    lines_given = frozenset(line for source in layout.starter for line in source.text.split("\n"))
    starter = StarterFacts(
        lines=lines_given,
        comments=frozenset(comment.text for facts in parsed for comment in facts.comments),
        names=frozenset(name.text for facts in parsed for name in facts.names),
        uncommented=frozenset(
            each.key for facts in parsed for each in facts.functions if not each.comments
        ),
        step=min({len(indent_of(line).expandtabs(4)) for line in lines_given} - {0, 1}, default=0),
    )
    given = {each.path for each in layout.starter if is_header(each.path) and is_supplied(each)}
    headers = {each.source.path for name, each in layout.matches.items() if each and name in given}
    unsigned = headers | {each.path for each in layout.notebook.styled[1:]}
    own = [source for source in layout.own_files if plain_name(source.path) not in _LIBRARIES]
    own += layout.notebook.styled
    # A header is not among the student's own files if it is the starter's but for comments.
    others = [each for each in layout.sources if each.path in layout.untouched]
    declared: dict[tuple[str, str], list[CommentLine]] = {}
    for header in [each for each in others if is_header(each.path)][:_MOST_FILES]:
        _collect(_read(_beginning(header), layout.language).declarations, declared)
    files, room = [], _MOST_IN_ALL
    for source in own[:_MOST_FILES]:
        text = _beginning(source)
        if (room := room - len(text)) < 0:
            break
        lines, facts = tuple(text.split("\n")), _read(text, layout.language)
        signed, from_notebook = source.path not in unsigned, bool(source.places)
        _collect(facts.declarations, declared)
        files.append(OwnFile(source.path, lines, facts, starter, signed, from_notebook, declared))
    return files


def _collect(
    declarations: Iterable[Declaration], declared: dict[tuple[str, str], list[CommentLine]]
) -> None:
    for key, comments in declarations:
        known = declared.setdefault(key, [])
        known += comments[: _MOST_COMMENT_LINES - len(known)]


def _beginning(source: Source) -> str:
    """As much as is judged, which bounds the time that any file can take."""
    lines = source.text.split("\n", _MOST_IN_A_FILE)
    text = "\n".join(line[:_LONGEST_LINE] for line in lines)
    return text if len(text) <= _MOST_IN_A_FILE else text[:_MOST_IN_A_FILE].rpartition("\n")[0]


@lru_cache(maxsize=64)
def _read(text: str, language: Language) -> FileFacts:
    if language == "python":
        return python.read(text)
    from pokergrade.checks.style import cpp

    return cpp.read(text)
