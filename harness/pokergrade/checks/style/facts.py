"""What the rules of style know about a file, whatever its language."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

NameKind = Literal["class", "function", "variable", "member", "counter"]
TokenKind = Literal["name", "text", "other"]
COMPARISONS = frozenset({"==", "!=", "<=", ">="})
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "//=", "%="})

_DECORATION = " \t#/*=-_~+|!\\"
_LARGEST_GAP = 2
_LONGEST_COMMENT = 40
_NUMBERING = re.compile(r"\d|one|two|first|second", re.I)


class CommentLine(NamedTuple):
    """One line of a comment or docstring, without the marks around it."""

    line: int
    text: str


class Function(NamedTuple):
    """A function's definition, with the comments above it, beside it and at its top."""

    name: str
    line: int
    comments: tuple[CommentLine, ...]
    owner: str = ""
    """The class that it is a member of."""
    end: int = 0
    """Its last line."""

    @property
    def short_name(self) -> str:
        """Its name without a class or a namespace."""
        return self.name.rpartition("::")[2]

    @property
    def key(self) -> tuple[str, str]:
        """What its definition shares with its declaration."""
        return self.owner, self.short_name

    @property
    def is_special(self) -> bool:
        """Whether the language gives it its meaning, as with a constructor or an operator."""
        name = self.short_name
        return name.lstrip("~") == self.owner or bool(re.fullmatch(r"__\w+__|operator\W+", name))


class Declaration(NamedTuple):
    """The comments on a class, or on a function where it is only declared."""

    key: tuple[str, str]
    """The class and the function, either of which may be empty."""
    comments: tuple[CommentLine, ...]


class Statement(NamedTuple):
    """A simple statement, or the head of one that holds others."""

    line: int
    shape: tuple[str, ...]
    """Its tokens, without what is changed in a pasted copy."""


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
    declarations: tuple[Declaration, ...]
    names: tuple[Name, ...]
    blocks: tuple[Block, ...]
    operators: tuple[Operator, ...]
    statements: dict[int, int]
    """For each line of code, how many statements end on it."""
    code: tuple[Statement, ...]
    """The statements in order, but for a bare `else` or `break`."""


def statement(line: int, tokens: Sequence[tuple[str, TokenKind]]) -> Iterator[Statement]:
    """The statement, if it does anything. Variables lose their names, and text its numbering."""
    texts = ["", *(text for text, _ in tokens), ""]
    if set(texts) <= {"", "else", "break", ":", ";"}:
        return
    shape = []
    for (text, kind), before, after in zip(tokens, texts, texts[2:], strict=False):
        fixed = before in (".", "::") or after == "(" or text.isupper()
        if kind == "name" and not fixed:
            shape.append("")
        else:
            shape.append(text if kind == "other" else _NUMBERING.sub("", text))
    yield Statement(line, tuple(shape))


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
