"""Chooses the lines of source that a page shows, keeping it small whatever was handed in."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from pokergrade.intake.submission import Language, Source
from pokergrade.report.highlight import Span, highlight
from pokergrade.result import Location, visible

_MOST_FILES = 30
_LONGEST_LINE = 300
_CONTEXT = 3
# Budgets are in characters. Each line is charged extra, for the markup around it.
_PAGE_BUDGET = 150_000
_FILE_BUDGET = 50_000
_LINE_COST = 15


@dataclass(frozen=True)
class Line:
    """One line of a listing."""

    number: int
    spans: Sequence[Span]
    cut: bool

    @property
    def depth(self) -> int:
        """How many steps of four columns the line is indented by."""
        text = "".join(text for _, text in self.spans).expandtabs(4)
        return (len(text) - len(text.lstrip())) // 4


@dataclass(frozen=True)
class Listing:
    """One file: its start, as far as there is room, and the lines around each marked one."""

    path: str
    anchor: str
    length: int
    lines: dict[int, Line]
    """The lines shown, in order, by number."""
    marked: frozenset[int]

    def around(self, number: int) -> list[Line]:
        """A marked line with its neighbours, less any blank ones at either end."""
        near = [self.lines[each] for each in _window(number) if each in self.lines]
        kept = [line.number for line in near if line.spans or line.number == number]
        return [line for line in near if kept[0] <= line.number <= kept[-1]]


def listings(sources: Sequence[Source], places: Iterable[Location]) -> dict[str, Listing]:
    """The files to show, by path. Those that hold one of `places` come first."""
    marks: dict[str, set[int]] = {}
    for place in places:
        marks.setdefault(place.file, set()).add(place.line)
    ordered = sorted(sources, key=lambda source: visible(source.path) not in marks)
    found = {}
    room = _PAGE_BUDGET
    for index, source in enumerate(ordered[:_MOST_FILES], start=1):
        path = visible(source.path)
        texts = source.text.removesuffix("\n").split("\n") if source.text else []
        # A syntax error at the end of a file can be reported on the line after its last.
        if len(texts) + 1 in marks.get(path, ()):
            texts.append("")
        marked = frozenset(number for number in marks.get(path, ()) if 1 <= number <= len(texts))
        count, cost = _opening(texts, min(room, _FILE_BUDGET))
        room -= cost
        numbers = set(range(1, count + 1)).union(*map(_window, marked))
        lines = _lines(texts, numbers, source.language)
        found[path] = Listing(path, f"file-{index}", len(texts), lines, marked)
    return found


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


def _lines(texts: Sequence[str], numbers: Collection[int], language: Language) -> dict[int, Line]:
    present = sorted(number for number in numbers if 1 <= number <= len(texts))
    lines = {}
    for _, pairs in groupby(enumerate(present), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        coloured = highlight([_shown(texts[number - 1]) for number in run], language)
        for number, spans in zip(run, coloured, strict=True):
            lines[number] = Line(number, spans, cut=len(texts[number - 1]) > _LONGEST_LINE)
    return lines
