"""Runs a task in a process of its own, so that a platform's limits never end the whole run."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar, cast

import psutil

from pokergrade.errors import GraderError, UsageError
from pokergrade.sandbox.family import die_with_parent, kill_with_descendants

Outcome = TypeVar("Outcome")
_TICK = 0.05
_QUICK_TICK = 0.005
"""For when memory is scarce, since a loop can fill a megabyte in a millisecond."""


def supervised(task: Callable[[], Outcome], deadline: float, memory_mb: int | None) -> Outcome:
    """What the task returns, or a `GraderError` if it fails or `time.monotonic` passes `deadline`.

    Each child of the task has a limit of its own. `memory_mb` bounds them all together.
    """
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    reader, writer = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(task, writer))  # type: ignore[attr-defined]
    worker.start()
    writer.close()
    tick = _TICK
    try:
        while not reader.poll(tick):
            if time.monotonic() > deadline:
                raise GraderError("it ran out of time")
            if memory_mb:
                tick = _QUICK_TICK if _make_room(worker.pid, memory_mb << 20) > 0.7 else _TICK
        outcome = reader.recv()
    except EOFError:
        raise GraderError("its process was killed") from None
    finally:
        kill_with_descendants([worker.pid])
        worker.join()
        reader.close()
    if isinstance(outcome, GraderError):
        raise outcome
    return cast(Outcome, outcome)


def _work(task: Callable[[], object], writer: Connection) -> None:
    die_with_parent()
    try:
        writer.send(task())
    except (GraderError, UsageError) as error:
        writer.send(GraderError(str(error)))
    except Exception as error:
        writer.send(GraderError(f"{type(error).__name__}: {error}"))


def _make_room(worker: int, most_bytes: int) -> float:
    """Kill the worker's largest descendant if all are too big. Returns the share in use."""
    used = most_bytes
    with suppress(psutil.Error):
        ours = [psutil.Process(), psutil.Process(worker)]
        sizes = {each: each.memory_info().rss for each in ours[1].children(recursive=True)}
        used = sum(sizes.values()) + sum(each.memory_info().rss for each in ours)
        # The quick measure counts a shared page once for each process that has it.
        if used > most_bytes:
            used = sum(each.memory_full_info().pss for each in [*ours, *sizes])
        if sizes and used > most_bytes:
            max(sizes, key=sizes.__getitem__).kill()
    return used / most_bytes
