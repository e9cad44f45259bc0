"""Takes over time and chance, so that a run depends on its seed alone and never sleeps."""

import datetime
import os
import random
import time
from typing import Any

_START_NS = 1_700_000_000 * 10**9
_WRAP_NS = 2**32 * 10**9
_STEP_NS = 2**16 * 10**9


class Determinism:
    """The clock and the source of randomness that student code sees."""

    def __init__(self, seed: int) -> None:
        self._entropy = random.Random(seed)
        self._bits = self._entropy.getrandbits
        self._now = _START_NS
        self.clock_readings = 0

    def reseed(self, seed: int) -> None:
        self._entropy.seed(seed)
        random.seed()

    def now_ns(self) -> int:
        """Each reading jumps far ahead, or a shuffle seeded from the clock would look biased."""
        self.clock_readings += 1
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
            sleep=lambda seconds: None,
            localtime=lambda at=None: localtime(self.date() if at is None else at),
            gmtime=lambda at=None: gmtime(self.date() if at is None else at),
            ctime=lambda at=None: ctime(self.date() if at is None else at),
            strftime=lambda form, at=None: strftime(form, at or time.localtime()),
        )
        vars(os).update(urandom=self.random_bytes, getrandom=self.random_bytes)
        vars(os).update(getpid=lambda: 2 + self._bits(22))
        # Without a sandbox, `cls` or `pause` would run, and do on each system what it does there.
        vars(os).update(system=lambda command: 0)
        self._take_over_random()
        self._take_over_datetime()

    def _take_over_random(self) -> None:
        seed_from = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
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
