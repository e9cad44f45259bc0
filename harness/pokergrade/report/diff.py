"""Reads a unified diff into numbered lines for a page."""

import re
from dataclasses import dataclass, field
from typing import Literal

from pokergrade.report.wording import clip

_MOST_LINES = 400
_LONGEST_LINE = 300
# Any label is dropped, so a diff that was stored under other words reads the same.
_FILE_HEADING = re.compile(r"\+\+\+ (.*?)(?: \([^()]*\))?")
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


@dataclass(frozen=True)
class DiffLine:
    """One line of a diff. A `gap` stands for the unchanged lines between two changes."""

    kind: Literal["added", "removed", "same", "gap"]
    number: int = 0
    """In the file as it was graded or, for a removed line, as it was handed in."""
    text: str = ""


@dataclass(frozen=True)
class ChangedFile:
    """The changes to one file."""

    path: str
    lines: list[DiffLine] = field(default_factory=list)


def changed_files(diff: str) -> tuple[list[ChangedFile], int]:
    """The files as far as there is room, and how many lines of the diff that leaves out."""
    lines = diff.removesuffix("\n").split("\n")
    files: list[ChangedFile] = []
    old = new = old_end = new_end = 0
    for line in lines[:_MOST_LINES]:
        # Only a hunk's length tells an added `++ i;` from the heading of the next file.
        if old < old_end or new < new_end:
            sign, text = line[:1], clip(line[1:], _LONGEST_LINE)
            if sign == "-":
                files[-1].lines.append(DiffLine("removed", old, text))
            else:
                files[-1].lines.append(DiffLine("added" if sign == "+" else "same", new, text))
            old, new = old + (sign != "+"), new + (sign != "-")
        elif heading := _FILE_HEADING.fullmatch(line):
            files.append(ChangedFile(heading[1]))
        elif files and (hunk := _HUNK.match(line)):
            old, old_length, new, new_length = map(int, hunk.groups("1"))
            old_end, new_end = old + old_length, new + new_length
            if files[-1].lines:
                files[-1].lines.append(DiffLine("gap"))
    return files, len(lines[_MOST_LINES:])
