"""What a check is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pokergrade.intake import Layout
from pokergrade.rubric import Criterion, Rubric
from pokergrade.runner.student import Student

T = TypeVar("T")


@dataclass(frozen=True)
class Exam:
    """One submission, under some of a rubric's criteria."""

    student: Student
    layout: Layout
    rubric: Rubric
    criteria: Sequence[Criterion]
    seed: int
    exhaustive: bool
    cores: int
    _done: dict[Callable[["Exam"], Any], Any] = field(default_factory=dict)

    def once(self, work: Callable[["Exam"], T]) -> T:
        """The result of work that several checks share."""
        if work not in self._done:
            self._done[work] = work(self)
        result: T = self._done[work]
        return result
