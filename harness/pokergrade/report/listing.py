"""Chooses the lines of source that a page shows, keeping it small whatever was handed in."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate, groupby

from markupsafe import Markup

from pokergrade.intake.submission import Cell, Source
from pokergrade.result import Location, visible

_MOST_FILES = 30
_LONGEST_LINE = 300
_CONTEXT = 3
_DEEPEST = 4
# Budgets are in characters. Each line is charged extra, for the markup around it.
_PAGE_BUDGET = 150_000
_FILE_BUDGET = 50_000
_LINE_COST = 15


@dataclass(frozen=True)
class Line:
    """One line of a listing."""

    number: int
    spans: Sequence[tuple[str, str]]
    """Each piece of its text, after the CSS class that colours it."""
    cut: bool
    cell: Cell | None = None
    above: int = 0
    """How many lines the earlier cells have."""

    @property
    def label(self) -> int:
        """Its number as the student sees it."""
        return self.number - self.above

    @property
    def markup(self) -> Markup:
        """The `code` element. A page has hundreds, and a template takes several times as long."""
        start = self.spans[0][1].expandtabs(4) if self.spans else ""
        depth = min((len(start) - len(start.lstrip())) // 4, _DEEPEST)
        text = "".join(
            f'<span class="{kind}">{escape(text, False)}</span>' if kind else escape(text, False)
            for kind, text in self.spans
        )
        cut = '<em class="cut">line cut</em>' if self.cut else ""
        return Markup(f'<code class="d{depth}">{text}{cut}</code>')


@dataclass(frozen=True)
class Listing:
    """One file: its start, as far as there is room, and the lines around each marked one."""

    path: str
    anchor: str
    length: int
    lines: dict[int, Line]
    """The lines shown, in order, by number."""
    marked: dict[int, str]
    """The anchor of the feedback that each marked line leads to, by its number."""
    source: Source

    def number_of(self, place: Location) -> int:
        """Where a place is in this listing."""
        return _number_of(place, self.source)

    def around(self, number: int) -> list[Line]:
        """A marked line with its neighbours, less any blank ones at either end."""
        near = [self.lines[each] for each in _window(number) if each in self.lines]
        near = [line for line in near if line.above == self.lines[number].above]
        kept = [line.number for line in near if line.spans or line.number == number]
        return [line for line in near if kept[0] <= line.number <= kept[-1]]


def listings(
    sources: Sequence[Source], links: Iterable[tuple[Location, str]], *, whole: bool = True
) -> dict[str, Listing]:
    """The files to show, by path, starting with those that have a marked line.

    `links` has each line to mark and the anchor that it leads to. A line's first link holds.
    Without `whole`, a file has only the lines around those.
    """
    marks: dict[str, list[tuple[Location, str]]] = {}
    for place, anchor in links:
        marks.setdefault(place.file, []).append((place, anchor))
    ordered = sorted(sources, key=lambda source: visible(source.path) not in marks)
    found = {}
    room = _PAGE_BUDGET if whole else 0
    for index, source in enumerate(ordered[:_MOST_FILES], start=1):
        path = visible(source.path)
        texts = source.text.removesuffix("\n").split("\n") if source.text else []
        wanted = {_number_of(at, source): anchor for at, anchor in reversed(marks.get(path, []))}
        # A syntax error at the end of a file can be reported on the line after its last.
        if len(texts) + 1 in wanted:
            texts.append("")
        marked = {number: anchor for number, anchor in wanted.items() if 1 <= number <= len(texts)}
        count, cost = _opening(texts, min(room, _FILE_BUDGET))
        room -= cost
        numbers = set(range(1, count + 1)).union(*map(_window, marked))
        lines = _lines(texts, numbers, source)
        found[path] = Listing(path, f"file-{index}", len(texts), lines, marked, source)
    return found


def _cells(source: Source) -> list[tuple[int, Cell]]:
    """Each cell of a notebook, after the count of the lines above it."""
    cells = source.cells or ()
    lengths = (cell.text.count("\n") + 1 for cell in cells)
    return list(zip(accumulate(lengths, initial=0), cells, strict=False))


def _number_of(place: Location, source: Source) -> int:
    above = (above for above, cell in _cells(source) if cell.number == place.cell)
    return next(above, 0) + place.line


def _window(number: int) -> range:
    return range(number - _CONTEXT, number + _CONTEXT + 1)


def _shown(text: str) -> str:
    return visible(text[:_LONGEST_LINE])


def _opening(texts: Sequence[str], budget: int) -> tuple[int, int]:
    """How many of the first lines fit in the budget, and what they cost."""
    spent = 0
    for count, text in enumerate(texts):
        cost = len(_shown(text)) + _LINE_COST
        if spent + cost > budget:
            return count, spent
        spent += cost
    return len(texts), spent


def _lines(texts: Sequence[str], numbers: Collection[int], source: Source) -> dict[int, Line]:
    # Pygments is slow to load, and many commands that import this module show no code.
    from pokergrade.report.highlight import highlight

    present = sorted(number for number in numbers if 1 <= number <= len(texts))
    cells = _cells(source)
    tops = [above for above, _ in cells]
    lines = {}
    runs = groupby(enumerate(present), key=lambda at: (at[1] - at[0], bisect_left(tops, at[1])))
    for (_, index), pairs in runs:
        run = [number for _, number in pairs]
        above, cell = cells[index - 1] if cells else (0, None)
        shown = [_shown(texts[number - 1]) for number in run]
        is_prose = cell and not cell.is_code
        coloured = [[("c", x)] for x in shown] if is_prose else highlight(shown, source.language)
        for number, spans in zip(run, coloured, strict=True):
            lines[number] = Line(number, spans, len(texts[number - 1]) > _LONGEST_LINE, cell, above)
    return lines
