"""Runs the tasks of a class on a Dask cluster. Only this process touches the gradebook."""

import logging
import pickle
import sys
import uuid
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pokergrade.course import worker as deputy
from pokergrade.course.job import ClassJob
from pokergrade.course.task import Done, Task
from pokergrade.errors import UsageError

_CONNECT_SECONDS = 30
_LOOK_SECONDS = 1.0
_TASKS_A_THREAD = 2


def run_on_cluster(
    address: str, commission: ClassJob, tasks: Iterable[Task]
) -> Generator[tuple[Task, Done | None], None, None]:
    """An `Executor`. Dask gives a lost worker's tasks to another, and workers may join late."""
    run, waiting = uuid.uuid4().hex, iter(tasks)
    terms = pickle.dumps(commission.packed())
    running: dict[Any, Task] = {}
    told = False
    with _connected(address) as client:
        try:
            while True:
                threads = sum(client.nthreads().values())
                if running and not (threads or told):
                    print(f"Waiting for a worker to join {address}.", file=sys.stderr)
                    told = True
                room = _TASKS_A_THREAD * max(threads, 1) - len(running)
                for _, task in zip(range(room), waiting, strict=False):
                    arguments = (run, terms, pickle.dumps(task))
                    running[client.submit(deputy.delegate, *arguments, pure=False)] = task
                if not running:
                    return
                for future in _some_finished(running):
                    yield running.pop(future), _outcome(future, address)
        finally:
            with suppress(Exception):
                client.cancel(list(running))
                client.run(deputy.dismiss, run, on_error="ignore")


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "`--scheduler` needs the `cluster` extra. In your clone of pokergrade, run "
            '`pip install ".[cluster]"`.'
        ) from None
    logging.disable()  # Dask logs a traceback for each mishap that is reported here in words.
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of versions, which each worker checks for itself.
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(
            f"No Dask scheduler answers at `{address}` ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    try:
        yield client
    except OSError as error:
        raise _lost(address, error) from None
    finally:
        with suppress(Exception):
            client.close(timeout=5)


def _some_finished(running: Iterable[Any]) -> list[Any]:
    from distributed import wait

    with suppress(Exception):  # The time ran out, or a future was cancelled, which it shows.
        wait(list(running), timeout=_LOOK_SECONDS, return_when="FIRST_COMPLETED")
    return [future for future in running if future.done()]


def _outcome(future: Any, address: str) -> Done | None:
    from distributed import KilledWorker

    try:
        outcome = pickle.loads(future.result())
    except KilledWorker:
        return None
    except Exception as error:
        raise _lost(address, error) from None
    if isinstance(outcome, UsageError):
        raise outcome
    assert outcome is None or isinstance(outcome, Done)
    return outcome


def _lost(address: str, error: BaseException) -> UsageError:
    return UsageError(
        f"The cluster at `{address}` failed ({type(error).__name__}: {error}). See that the "
        "scheduler runs, and that it and every worker have this pokergrade installed. Then grade "
        "again: what was graded is kept."
    )
