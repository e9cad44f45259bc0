"""The order in which a person goes through the students."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pokergrade.result import Result


class Queue:
    """Whoever has needed a person keeps their place until the server stops. Newcomers go last."""

    def __init__(self) -> None:
        self._students: dict[str, None] = {}
        self._lock = threading.Lock()

    def admit(self, results: Sequence[Result]) -> None:
        """Add those who need a person."""
        with self._lock:
            self._students |= {each.student: None for each in results if each.attention}

    def among(self, students: Collection[str]) -> list[str]:
        """The queue, less any who have left the class."""
        with self._lock:
            return [each for each in self._students if each in students]


@dataclass(frozen=True)
class Place:
    """Where a student is in a list."""

    number: int
    total: int
    previous: str | None
    next: str | None


def place_in(order: Sequence[str], student: str) -> Place:
    """The list has no one before its first student or after its last."""
    index = order.index(student)
    padded = [None, *order, None]
    return Place(index + 1, len(order), padded[index], padded[index + 2])
