"""Waits on a child within limits, and tells work that will not end from a machine that is busy."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from pokergrade.sandbox.process import Process, Usage

TICK = 0.05
IDLE_SECONDS = 3.0
FOLDER_MB = 100
"""Less than one file may hold, so that it is the watcher who stops a log that keeps growing."""
FOLDER_ENTRIES = 5000


class Ending(Enum):
    """Why a wait was over. Unless the child exited, it still runs."""

    SIGNALLED = auto()
    """It wrote to its standard output, as was awaited."""
    EXITED = auto()
    OVER_LIMIT = auto()
    """It passed a limit of time or memory, or printed without end."""
    FOLDER_FULL = auto()
    STOPPED = auto()
    """The caller did not want it to go on."""


@dataclass(frozen=True)
class Watched:
    """What came of one wait."""

    ending: Ending
    status: int | None
    """The exit status, once it has exited."""
    output: bytes
    """The start of what it printed, apart from a signal."""
    seconds: float
    """Roughly the CPU time that it took, and the time in which it only waited."""


@dataclass(frozen=True)
class Watcher:
    """The limits to which a child is held, by a look at it once every `TICK`."""

    memory_mb: int
    output_bytes: int
    timed_out: Callable[[], None]
    """Called when it is the clock on the wall that ends a wait."""
    folder: Path | None = None
    """One that the child must not fill."""

    def wait(
        self,
        process: Process,
        seconds: float,
        *,
        for_signal: bool = False,
        progress: Callable[[], int] = lambda: 0,
        goes_on: Callable[[float], bool] = lambda seconds: True,
    ) -> Watched:
        """Wait until it exits or, with `for_signal`, until it writes to its standard output.

        It may use `seconds` of CPU time between one change of `progress` and the next. At each
        look, `goes_on` is given the seconds spent so far. The caller ends the process.
        """
        output, timer = bytearray(), _Timer(seconds, self.timed_out)

        def keep(printed: bytes) -> None:
            output.extend(printed[: self.output_bytes - len(output)])

        def ended(ending: Ending, status: int | None = None) -> Watched:
            return Watched(ending, status, bytes(output), timer.spent)

        while True:
            status = process.status()
            out, errors = process.receive(TICK if status is None else 0)
            if for_signal and out:
                keep(errors + process.receive(0)[1])
                return ended(Ending.SIGNALLED)
            keep(out + errors)
            if status is not None:
                # What it printed last may still be in the pipes.
                while (out or errors) and len(output) < self.output_bytes:
                    out, errors = process.receive(0)
                    keep(out + errors)
                return ended(Ending.EXITED, status)
            if not timer.due():
                continue
            usage = process.usage()
            if timer.overran(usage, progress()) or self._too_large(process, usage):
                return ended(Ending.OVER_LIMIT)
            if self.folder and _is_full(self.folder):
                return ended(Ending.FOLDER_FULL)
            if not goes_on(timer.spent):
                if timer.mostly_waited():
                    self.timed_out()
                keep(process.receive(0)[1])
                return ended(Ending.STOPPED)

    def _too_large(self, process: Process, usage: Usage) -> bool:
        return usage.memory_mb > self.memory_mb or process.flooding()


class _Timer:
    """Allows some CPU seconds between one sign of progress and the next."""

    def __init__(self, seconds: float, timed_out: Callable[[], None]) -> None:
        self._timed_out = timed_out
        self._limit = seconds
        self._looked = self._moved_at = time.monotonic()
        self._progress = -1
        self._first: float | None = None
        self._moved_cpu = self._cpu = self._idle = self._waited = self._moved_waited = 0.0
        self.spent = 0.0
        """Seconds of CPU time and of waiting, since the first look."""

    def due(self) -> bool:
        return time.monotonic() - self._looked >= TICK

    def mostly_waited(self) -> bool:
        """Whether waiting, and more than a moment of it, makes up most of what was spent."""
        return self._waited > max(self.spent / 2, 4 * TICK)

    def overran(self, usage: Usage, progress: int) -> bool:
        now, cpu = time.monotonic(), usage.seconds
        self._first = cpu if self._first is None else self._first
        # Counting looks, not the clock, forgives a laptop that was suspended.
        idle = TICK if usage.asleep and cpu == self._cpu else 0
        self._idle, self._waited = idle and self._idle + idle, self._waited + idle
        self._looked, self._cpu, self.spent = now, cpu, cpu - self._first + self._waited
        if progress != self._progress:
            self._progress, self._moved_cpu, self._moved_at, self._idle = progress, cpu, now, 0
            self._moved_waited = self._waited
        # A loop of short waits is never idle for long, and would take minutes to use its CPU time.
        polling = self._waited - self._moved_waited > 3 * (IDLE_SECONDS + self._limit)
        if self._idle > IDLE_SECONDS or polling or now - self._moved_at > 60 + 60 * self._limit:
            self._timed_out()
            return True
        return cpu - self._moved_cpu > self._limit


def _is_full(top: Path) -> bool:
    entries, size, folders = 0, 0, [str(top)]
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entries > FOLDER_ENTRIES or size > FOLDER_MB << 20:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True
    return False
