"""Takes over time and chance, so that a run depends on its seed alone and never sleeps."""

import datetime
import os
import random
import time
from typing import Any

_START_NS = 1_700_000_000 * 10**9
_WRAP_NS = 2**32 * 10**9
_STEP_NS = 2**16 * 10**9
_QUICK_READINGS = 500
_READINGS_TO_DOUBLE = 50
_MOST_DOUBLINGS = 16


class Determinism:
    """The clock and the source of randomness that student code sees."""

    def __init__(self, seed: int) -> None:
        self._entropy = random.Random(seed)
        self._bits = self._entropy.getrandbits
        self._now = _START_NS
        self.clock_readings = 0
        self._real = False
        self._last_pause = 0
        self.on_sleep: Any = None

    def reseed(self, seed: int) -> None:
        self._entropy.seed(seed)
        random.seed()

    def use_real_clock(self, real: bool) -> None:
        """A real clock starts at a moment that the seed decides, and ticks in microseconds."""
        self._real = real
        if real:
            self._now = _START_NS
            self.pause(self._bits(28))

    def pause(self, seconds: int | None = None) -> None:
        """Move a real clock on by so many seconds, or by very many, to early in a second."""
        if self._real:
            seconds = 60 + self._bits(16) if seconds is None else seconds
            self._now = (self._now // 10**9 + seconds) * 10**9 + self._bits(26)
            self._last_pause = self.clock_readings

    def sleep(self, seconds: float) -> None:
        if self._real:
            self._now += int(seconds * 1e9)
        if self.on_sleep:
            self.on_sleep(seconds)

    def now_ns(self) -> int:
        """Unless the clock is real it jumps far ahead, so that any seed taken from it is new."""
        self.clock_readings += 1
        if self._real:
            # The step grows, so that a loop that waits for the clock soon ends.
            beyond = max(self.clock_readings - self._last_pause - _QUICK_READINGS, 0)
            doublings = min(beyond // _READINGS_TO_DOUBLE, _MOST_DOUBLINGS)
            self._now += (1000 + self._bits(11)) << doublings
        else:
            self._now += 10**9 + self._bits(64) % _STEP_NS
        return self._now

    def now(self) -> float:
        return self.now_ns() / 1e9

    def date(self) -> float:
        """A reading that a calendar can hold, however many came before it."""
        return self.now_ns() % _WRAP_NS / 1e9

    def random_bytes(self, size: int, flags: int = 0) -> bytes:
        return self._bits(8 * size).to_bytes(size, "little")

    def take_over(self) -> None:
        """Replace every way that the standard library offers to sleep, tell time or be random."""
        for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
            setattr(time, name, self.now)
            setattr(time, f"{name}_ns", self.now_ns)
        localtime, gmtime, ctime, strftime = time.localtime, time.gmtime, time.ctime, time.strftime
        vars(time).update(
            sleep=self.sleep,
            localtime=lambda at=None: localtime(self.date() if at is None else at),
            gmtime=lambda at=None: gmtime(self.date() if at is None else at),
            ctime=lambda at=None: ctime(self.date() if at is None else at),
            strftime=lambda form, at=None: strftime(form, at or time.localtime()),
        )
        vars(os).update(urandom=self.random_bytes, getrandom=self.random_bytes)
        vars(os).update(getpid=lambda: 2 + self._bits(22))
        self._take_over_random()
        self._take_over_datetime()

    def _take_over_random(self) -> None:
        seed_from = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            a = hash(a) if isinstance(a, datetime.date) else a  # As Python did until 3.10.
            seed_from(generator, self._bits(128) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        vars(random).update(_urandom=self.random_bytes, seed=vars(random)["_inst"].seed)
        random.seed()

    def _take_over_datetime(self) -> None:
        date = self.date

        def now(cls: type[datetime.datetime], tz: Any = None) -> datetime.datetime:
            return cls.fromtimestamp(date(), tz)

        readings = {"now": classmethod(now), "utcnow": classmethod(now), "today": classmethod(now)}
        vars(datetime)["datetime"] = type("datetime", (datetime.datetime,), readings)
