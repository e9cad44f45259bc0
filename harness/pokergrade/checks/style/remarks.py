"""Turns comments into remarks, and finds those that belong to a function."""

from collections.abc import Container, Iterable, Iterator

from pokergrade.checks.style.reading import Remark

_DECORATION = " \t#/*=-_~+|!\\"
_LARGEST_GAP = 2
_LONGEST_COMMENT = 40


def remarks_in(comment: str, line: int) -> Iterator[Remark]:
    """Each line of a comment that begins on `line`."""
    for number, text in enumerate(comment.split("\n"), start=line):
        yield Remark(number, text.strip(_DECORATION))


class Margin:
    """The remarks of a file, by line."""

    def __init__(self, remarks: Iterable[Remark], code: Container[int]) -> None:
        self._code = code
        self._lines: dict[int, list[Remark]] = {}
        for remark in remarks:
            self._lines.setdefault(remark.line, []).append(remark)

    def between(self, first: int, last: int) -> list[Remark]:
        """Those from one line to another, both included."""
        return [each for line in range(first, last + 1) for each in self._lines.get(line, ())]

    def above(self, line: int) -> list[Remark]:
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
