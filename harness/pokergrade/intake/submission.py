"""What one student handed in, read into memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Language = Literal["python", "cpp"]
MADE_PREFIX = "notebook-part-"
"""Begins the path of each file that is cut from a notebook's cells. No report shows one."""


def is_cut_from_cells(path: str) -> bool:
    """Whether the grader made this file from a notebook."""
    return path.startswith(MADE_PREFIX)


class CellLine(NamedTuple):
    """A line of a notebook."""

    notebook: str
    cell: int
    line: int


Line = tuple[str, CellLine]
"""A line of code, and where in a notebook it came from."""


@dataclass(frozen=True)
class Cell:
    """One cell of a notebook, as it was typed."""

    number: int
    """Its position among all the cells, counted from 1."""
    text: str
    is_code: bool
    label: str = ""
    """Its id in nbgrader."""
    supplied: bool = False
    """Whether it is the instructor's, as nbgrader released it."""
    failed: bool = False
    """Whether it was saved showing an error."""


@dataclass(frozen=True)
class Source:
    """One file of code, or a notebook."""

    path: str
    """As handed in, relative to the unwrapped top folder, with forward slashes."""
    text: str
    """Decoded, with no byte order mark and with `\\n` ending each line."""
    language: Language
    cells: tuple[Cell, ...] | None = None
    """Those of a notebook, whose `text` is one after another. `lay_out` makes files of them."""
    places: tuple[CellLine, ...] = field(default=(), compare=False)
    """For a file made from a notebook, where each line came from."""
    is_program: bool = field(default=False, compare=False)
    """For a file of a starter, whether the rubric names it as the program."""


def source_of(path: str, lines: Sequence[Line], language: Language = "python") -> Source:
    """A file made of lines of a notebook, which remembers where each came from."""
    text = "".join(f"{line}\n" for line, _ in lines)
    return Source(path, text, language, places=tuple(place for _, place in lines))


@dataclass(frozen=True)
class Submission:
    """One student's files."""

    student: str
    sources: tuple[Source, ...] = ()
    """Nearest to the top first, then by name."""
    data: Mapping[str, bytes] = field(default_factory=dict)
    """Files that are not code, which the code may open."""
    found: tuple[str, ...] = ()
    """The path of everything handed in, litter aside."""
    notes: tuple[str, ...] = ()
    """What the student should know about files that were passed over."""
    problem: str | None = None
    """Why there is no code to grade. It is set exactly when `sources` is empty."""
    renamed: bool = False
    """True for a lone file that bears its student's id, so that its own name is not known."""
    passed_over: tuple[str, ...] = ()
    """The paths of what may hold work or be needed by it, and was not read or was left out."""
