"""What the rules of style know about a file, whatever its language."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

NameKind = Literal["class", "function", "variable", "member", "counter"]
COMPARISONS = frozenset({"==", "!=", "<=", ">="})
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "//=", "%="})

_DECORATION = " \t#/*=-_~+|!\\"
_LARGEST_GAP = 2
_LONGEST_COMMENT = 40


class CommentLine(NamedTuple):
    """One line of a comment or docstring, without the marks around it."""

    line: int
    text: str


class Function(NamedTuple):
    """A function's definition, with the comments above it, beside it and at its top."""

    name: str
    line: int
    comments: tuple[CommentLine, ...]


class Name(NamedTuple):
    """A name that the file declares."""

    text: str
    line: int
    kind: NameKind
    reach: int = 1
    """The number of lines from its declaration to its last use."""


class Indented(NamedTuple):
    """A line that begins a statement, and the white space before it."""

    line: int
    indent: str


class Block(NamedTuple):
    """Statements that belong at one level."""

    line: int
    """Where the statement that holds them begins."""
    margins: tuple[str, ...]
    """They are one level in from any of these. With none, they need only line up."""
    statements: tuple[Indented, ...]
    closing: Indented | None = None


class Operator(NamedTuple):
    """An assignment or a comparison, and whether there is white space on each side of it."""

    line: int
    text: str
    before: bool
    after: bool


@dataclass(frozen=True)
class FileFacts:
    """The facts of one file."""

    parses: bool
    """False when it has a syntax error, so that some facts are missing."""
    opening: tuple[CommentLine, ...]
    """The comments before any code but imports and the like."""
    comments: tuple[CommentLine, ...]
    functions: tuple[Function, ...]
    names: tuple[Name, ...]
    blocks: tuple[Block, ...]
    operators: tuple[Operator, ...]
    statements: dict[int, int]
    """For each line of code, how many statements end on it."""


def indent_of(line: str) -> str:
    """The white space that a line begins with."""
    return line[: len(line) - len(line.lstrip(" \t"))]


def comment_lines(whole: str, line: int) -> Iterator[CommentLine]:
    """Each line of a comment that begins on `line`."""
    for number, text in enumerate(whole.split("\n"), start=line):
        yield CommentLine(number, text.strip(_DECORATION))


class CommentIndex:
    """The remarks of a file, by line."""

    def __init__(self, comments: Iterable[CommentLine], code: Container[int]) -> None:
        self._code = code
        self._lines: dict[int, list[CommentLine]] = {}
        for comment in comments:
            self._lines.setdefault(comment.line, []).append(comment)

    def between(self, first: int, last: int) -> list[CommentLine]:
        """Those from one line to another, both included."""
        return [each for line in range(first, last + 1) for each in self._lines.get(line, ())]

    def above(self, line: int) -> list[CommentLine]:
        """The comment over a line. A file's first comment counts only if it touches the line."""
        last = line - 1
        while last >= line - _LARGEST_GAP and last not in self._lines and last not in self._code:
            last -= 1
        first = last + 1
        while first - 1 in self._lines and first - 1 not in self._code:
            if last - first >= _LONGEST_COMMENT:
                break
            first -= 1
        return [] if first == 1 and last < line - 1 else self.between(first, last)
