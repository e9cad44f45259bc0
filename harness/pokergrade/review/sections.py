"""The part of a class that one marker sees, and the order of their queue."""

import re
import threading
from collections.abc import Collection, Sequence

from pokergrade.course.gradebook import Gradebook, StudentRecord
from pokergrade.course.roster.lookup import normalised
from pokergrade.errors import UsageError
from pokergrade.result import Result, listed

_BETWEEN = re.compile(r"\s*(?:[,;|]\s*(?:and |& )?| and | & )")
"""Canvas writes `A, B, and C` for a student who is in several."""


class Share:
    """One section, or the whole class.

    Whoever has needed a person keeps their place until the server stops. Newcomers go last.
    """

    def __init__(self, book: Gradebook, section: str | None) -> None:
        self.section = section
        self._queued: dict[str, None] = {}
        self._lock = threading.Lock()
        if section is not None and not self.records(book):
            raise UsageError(_unknown(section, book.records()))
        self.queue(self.summaries(book))

    def records(self, book: Gradebook) -> dict[str, StudentRecord]:
        """By id, in order."""
        return {each.student: each for each in book.records() if self._holds(each)}

    def summaries(self, book: Gradebook) -> list[Result]:
        """In the same order."""
        own = self.records(book) if self.section is not None else None
        return [each for each in book.summaries() if own is None or each.student in own]

    def unassigned(self, book: Gradebook) -> int:
        """How many need a person and are in no section, so that no marker would see them."""
        if self.section is None:
            return 0
        both = zip(book.records(), book.summaries(), strict=True)
        return sum(bool(result.attention) for each, result in both if not each.receipt.section)

    def queue(self, results: Sequence[Result]) -> list[str]:
        """Add those who need a person. It gives the queue, less any who have left the class."""
        present = {each.student for each in results}
        with self._lock:
            self._queued |= {each.student: None for each in results if each.attention}
            return [each for each in self._queued if each in present]

    def _holds(self, record: StudentRecord) -> bool:
        if self.section is None:
            return True
        return normalised(self.section) in map(normalised, _sections(record))


def _sections(record: StudentRecord) -> Collection[str]:
    cell = record.receipt.section
    return {cell, *_BETWEEN.split(cell)} - {""}


def _unknown(section: str, records: Sequence[StudentRecord]) -> str:
    known = sorted({it for each in records for it in _BETWEEN.split(each.receipt.section)} - {""})
    if not known:
        return "Nobody has a section. Grade with a `--roster` that has a column `Section`."
    return f"There is no section `{section}`. The roster has {listed(known, 30, quoted=True)}."
