"""Sets each cell of a notebook beside the starter, and says what kind of cell it is."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from pokergrade.intake.bare import bare
from pokergrade.intake.notebooks.magics import python_of
from pokergrade.intake.notebooks.steps import IMPORTS, Step, steps_of
from pokergrade.intake.submission import Cell, Place, Source

_DEFINED = re.compile(r"^(?:class +|def +|(?=\w+ *=[^=]))(\w+)", re.M)
_STUB = re.compile(r"raiseNotImplementedError(\(\))?")
_TEST_NAME = re.compile(r"(?<![a-z])test|Test")


@dataclass(frozen=True, eq=False)
class Passage:
    """One cell, as Python. Prose has become comments."""

    notebook: str
    cell: Cell
    lines: tuple[tuple[str, Place], ...]
    steps: tuple[Step, ...] = ()
    error: SyntaxError | None = None
    own: bool = False
    """Whether it holds code that the student wrote."""

    @cached_property
    def names(self) -> set[str]:
        """What it defines, or would but for a syntax error."""
        if self.error:
            return names_in("\n".join(line for line, _ in self.lines))
        return {n for step in self.steps if not isinstance(step.node, IMPORTS) for n in step.sets}

    @property
    def is_test_file(self) -> bool:
        """Whether it was released as the place for the student's tests."""
        return self.cell.label.startswith("_test")

    @cached_property
    def is_test(self) -> bool:
        """Whether it is plainly a test, and does not merely print something."""
        if self.is_test_file:
            return True
        return any(
            any(map(_TEST_NAME.search, step.sets)) or "TestCase" in step.lines[0][0]
            if step.defines and "main" not in step.sets
            else "assert" in step.text
            and any(isinstance(node, ast.Assert) for node in ast.walk(step.node))
            for step in self.steps
        )


def names_in(text: str) -> set[str]:
    """The names that a Python file defines at its top level."""
    return set(_DEFINED.findall(text))


def label_of(path: str) -> str:
    """The nbgrader id of the cell that stands for a file of the starter.

    No criterion's id can begin with `_`, so the two never clash.
    """
    return "_" + re.sub(r"[^A-Za-z0-9_-]", "_", basename(path))


def passages_of(notebook: Source, starter: Sequence[Source]) -> list[Passage]:
    """Every cell of a notebook."""
    supplied = {"", *(_without_stubs(each.text) for each in starter)}
    return [_passage(notebook.path, cell, supplied) for cell in notebook.cells or ()]


def prose_of(notebook: str, cell: Cell, mark: str = "#") -> tuple[tuple[str, Place], ...]:
    """A cell of prose as comments, less Markdown's own marks."""
    plain = (re.sub(r"<[^<>]*>|[*`\\\x00-\x1f]|^[#> ]+", "", x) for x in cell.text.split("\n"))
    return tuple(
        (f"{mark} {line.strip()}", Place(notebook, cell.number, number))
        for number, line in enumerate(plain, start=1)
        if line.strip()
    )


def _passage(notebook: str, cell: Cell, supplied: set[str]) -> Passage:
    if not cell.is_code:
        return Passage(notebook, cell, prose_of(notebook, cell))
    texts = python_of(cell.text)
    lines = tuple((text, Place(notebook, cell.number, n)) for n, text in enumerate(texts, start=1))
    own = not cell.supplied and _without_stubs("\n".join(texts)) not in supplied
    try:
        steps = tuple(steps_of(texts, notebook, cell.number))
    except SyntaxError as error:
        return Passage(notebook, cell, lines, error=error, own=own)
    return Passage(notebook, cell, lines, steps, own=own)


def _without_stubs(text: str) -> str:
    return _STUB.sub("", bare(Source("", text, "python")))
