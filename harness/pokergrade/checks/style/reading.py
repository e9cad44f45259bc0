"""What the rules of style know about a file, whatever its language."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

NameKind = Literal["class", "function", "variable", "member", "counter"]


class Remark(NamedTuple):
    """One line of a comment or docstring, without the marks around it."""

    line: int
    text: str


class Function(NamedTuple):
    """A function's definition, with the comments above it, beside it and at its top."""

    name: str
    line: int
    remarks: tuple[Remark, ...]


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
class Reading:
    """The facts of one file."""

    intact: bool
    """False when it has a syntax error, so that some facts are missing."""
    opening: tuple[Remark, ...]
    """The comments before any code but imports and the like."""
    remarks: tuple[Remark, ...]
    functions: tuple[Function, ...]
    names: tuple[Name, ...]
    blocks: tuple[Block, ...]
    operators: tuple[Operator, ...]
    statements: dict[int, int]
    """For each line of code, how many statements end on it."""


COMPARISONS = frozenset({"==", "!=", "<=", ">="})
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "//=", "%="})


def indent_of(line: str) -> str:
    """The white space that a line begins with."""
    return line[: len(line) - len(line.lstrip(" \t"))]
