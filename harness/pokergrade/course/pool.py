"""Runs one task for each student in parallel, so that none can take another down with it."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from pokergrade.sandbox.family import die_with_parent, kill_with_descendants
from pokergrade.sandbox.system import portable

_MOST_ON_WINDOWS = 61
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def run_all(
    task: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[tuple[Item, Outcome | None], None, None]:
    """Each item with its outcome, as they finish. None means that its worker died, twice.

    Items are taken only as workers come free, so few are in memory at once.
    """
    waiting = iter(items)
    while first := list(islice(waiting, jobs)):
        suspects: list[Item] = []
        unstarted = chain(first, waiting)
        yield from _until_broken(task, unstarted, len(first), suspects)
        waiting = unstarted
        # A dead worker fails all that was under way. Alone, only the one at fault fails again.
        for suspect in suspects:
            alone = list(_until_broken(task, iter([suspect]), 1, []))
            yield alone[0] if alone else (suspect, None)


def _until_broken(
    task: Callable[[Item], Outcome], waiting: Iterator[Item], jobs: int, suspects: list[Item]
) -> Iterator[tuple[Item, Outcome]]:
    running: dict[Future[Outcome], Item] = {}
    with _executor(jobs) as executor:
        try:
            while True:
                for item in islice(waiting, 2 * jobs - len(running)):
                    suspects.append(item)
                    future = executor.submit(task, item)
                    running[future] = suspects.pop()
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    outcome = future.result()
                    yield running.pop(future), outcome
        except BrokenExecutor:
            suspects += running.values()


@contextmanager
def _executor(jobs: int) -> Iterator[ProcessPoolExecutor]:
    # Forked workers share the hands and the libraries that this process has already loaded.
    context = multiprocessing.get_context("spawn" if portable() else "fork")
    jobs = min(jobs, _MOST_ON_WINDOWS) if portable() else jobs
    others = multiprocessing.active_children()
    executor = ProcessPoolExecutor(jobs, context, initializer=_become_a_worker)
    try:
        yield executor
    except BaseException:
        workers = [each for each in multiprocessing.active_children() if each not in others]
        kill_with_descendants(worker.pid for worker in workers if worker.pid)
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent()
