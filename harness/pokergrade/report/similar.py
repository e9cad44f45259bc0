"""The pairs of submissions that are most alike, as a page and as a sheet. Both are for staff."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pokergrade.report.grades_csv import csv_text, spreadsheet_cell
from pokergrade.report.page import render_page

ALARM = 0.9
"""The share from which a pair is worth reading."""
_MOST_SHOWN = 30
_MOST_LINES = 600


@dataclass(frozen=True)
class FalseAlarms:
    """How alike the unlike correct samples are. A test measures it again."""

    pairs: int
    alarms: int
    highest: float


MEASURED = FalseAlarms(pairs=247, alarms=0, highest=0.71)


@dataclass(frozen=True)
class Side:
    """One student of a pair."""

    student: str
    name: str
    text: str
    spans: Sequence[tuple[int, int]]
    """Where the text matches the other's."""

    def lines(self) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it is part of a match."""
        start = 0
        for line in self.text.split("\n")[:_MOST_LINES]:
            middle = start + len(line) - len(line.lstrip()) // 2
            yield line[:300], any(first <= middle <= last for first, last in self.spans)
            start += len(line) + 1


@dataclass(frozen=True)
class Pair:
    """Two students, and the larger of the shares that each has of the other's code."""

    one: Side
    other: Side
    share: float


def render_pairs(pairs: Sequence[Pair], *, title: str, compared: int) -> str:
    """The page. The pairs come most alike first."""
    return render_page(
        "similar",
        title=title,
        compared=compared,
        shown=pairs[:_MOST_SHOWN],
        alarms=sum(each.share >= ALARM for each in pairs),
        alarm=ALARM,
        measured=MEASURED,
    )


def render_sheet(pairs: Sequence[Pair]) -> str:
    """The text of `similar.csv`."""
    rows = ([*map(spreadsheet_cell, (it.one.student, it.other.student)), it.share] for it in pairs)
    return csv_text([["student", "other", "share"], *rows])
