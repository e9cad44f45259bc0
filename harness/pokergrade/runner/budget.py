"""The time that one submission may take in all."""

import math
from collections.abc import Iterator
from contextlib import contextmanager


class BudgetSpent(Exception):
    """No more of this submission's code is run. What is left untried must not be charged."""


class Budget:
    """Counts the CPU time of the student's code, and the time in which it did nothing but wait."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.left = seconds

    def spend(self, seconds: float = 0) -> None:
        """Raise `BudgetSpent` if that leaves nothing."""
        self.left -= seconds
        if self.left <= 0:
            raise BudgetSpent

    @contextmanager
    def halved(self) -> Iterator[None]:
        """Keep half of what is left from some work that can be done without."""
        kept = self.left / 2 if math.isfinite(self.left) else 0
        self.left -= kept
        try:
            yield
        finally:
            self.left += kept
