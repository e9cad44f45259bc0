"""Tells work that will not end from a machine that is busy."""

import time
from collections.abc import Callable

from pokergrade.sandbox import Usage

TICK = 0.05
IDLE_SECONDS = 3.0


class Watch:
    """Allows some CPU seconds between one sign of progress and the next.

    `timed_out` is called when it is the clock on the wall that ends the work.
    """

    def __init__(self, seconds: float, timed_out: Callable[[], None]) -> None:
        self._timed_out = timed_out
        self._limit = seconds
        self._looked = self._moved_at = time.monotonic()
        self._progress = -1
        self._first: float | None = None
        self._moved_cpu = self._cpu = self._idle = 0.0
        self.spent = 0.0
        """CPU seconds since the first look."""

    def due(self) -> bool:
        """Whether it is time for another look."""
        return time.monotonic() - self._looked >= TICK

    def overran(self, usage: Usage, progress: int = 0) -> bool:
        """Take a look. `progress` is any number that changes as work gets done."""
        now, cpu = time.monotonic(), usage.seconds
        self._first = cpu if self._first is None else self._first
        # Counting looks, not the clock, forgives a laptop that was suspended.
        self._idle = self._idle + TICK if usage.asleep and cpu == self._cpu else 0
        self._looked, self._cpu, self.spent = now, cpu, cpu - self._first
        if progress != self._progress:
            self._progress, self._moved_cpu, self._moved_at, self._idle = progress, cpu, now, 0
        if self._idle > IDLE_SECONDS or now - self._moved_at > 60 + 60 * self._limit:
            self._timed_out()
            return True
        return cpu - self._moved_cpu > self._limit
