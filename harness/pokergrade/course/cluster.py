"""Runs the tasks of a class on a Dask cluster. Only the coordinator touches the gradebook.

Dask runs tasks in threads, so each thread hands its tasks to a process of its own. Dask's own
processes import this module, and load no more of the grader than it takes to start that one.
"""

import atexit
import logging
import pickle
import socket
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from pokergrade.errors import UsageError
from pokergrade.sandbox.workers import Worker, WorkerLost, WorkerNotStarted

if TYPE_CHECKING:
    from pokergrade.course.job import ClassJob, PortableJob, Task, TaskResult

_CONNECT_SECONDS = 30
_LOOK_SECONDS = 1.0
_PAUSE_SECONDS = 0.02
_TASKS_A_THREAD = 2
_TRIES = 2
_workers: dict[tuple[str, int], Worker[bytes, bytes]] = {}
"""By run and Dask's thread. Each lives as long as its run, and so loads the hands once."""


def run_on_cluster(
    address: str, job: "ClassJob", tasks: Iterable["Task"]
) -> Generator[tuple["Task", "TaskResult | None"], None, None]:
    """An `Executor`. Dask gives a lost worker's tasks to another, and workers may join late."""
    run, waiting = uuid.uuid4().hex, iter(tasks)
    packed = pickle.dumps(job.packed())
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
                    arguments = (run, packed, pickle.dumps(task))
                    running[client.submit(_run_task, *arguments, pure=False)] = task
                if not running:
                    return
                for future in _some_finished(running):
                    yield running.pop(future), _answer(future, address)
        finally:
            with suppress(Exception):
                client.cancel(list(running))
                client.run(_end_run, run, on_error="ignore")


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


def _some_finished(running: Collection[Any]) -> list[Any]:
    """Dask's own `wait` returns at once for a client that is not the default one."""
    deadline = time.monotonic() + _LOOK_SECONDS
    while not (done := [each for each in running if each.done()]) and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
    return done


def _answer(future: Any, address: str) -> "TaskResult | None":
    from distributed import KilledWorker

    try:
        answer = pickle.loads(future.result())
    except KilledWorker:
        return None
    except Exception as error:
        raise _lost(address, error) from None
    if isinstance(answer, UsageError):
        raise answer
    return cast("TaskResult | None", answer)


def _lost(address: str, error: BaseException) -> UsageError:
    return UsageError(
        f"The cluster at `{address}` failed ({type(error).__name__}: {error}). See that the "
        "scheduler runs, and that it and every worker have this pokergrade installed. Then grade "
        "again: what was graded is kept."
    )


def _run_task(run: str, packed: bytes, task: bytes) -> bytes:
    """In Dask's thread: a pickled result or `UsageError`, or None if its process died twice."""
    key = (run, threading.get_ident())
    worker = _workers.setdefault(key, Worker(partial(_perform, packed), new_interpreter=True))
    for _ in range(_TRIES):
        try:
            worker.send(task)
            return worker.receive()
        except WorkerNotStarted:
            return _refusal("pokergrade does not start. See the worker's log.")
        except UsageError as error:
            return _refusal(error)
        except WorkerLost:
            if key not in _workers:  # The run is over.
                break
    return pickle.dumps(None)


def _end_run(run: str) -> None:
    for key in [each for each in list(_workers) if each[0] == run]:
        _workers.pop(key).close()


def _refusal(cause: object) -> bytes:
    return pickle.dumps(UsageError(f"On the worker `{socket.gethostname()}`: {cause}"))


def _perform(packed: bytes, pickled_task: bytes) -> bytes:
    """In the process that the thread started."""
    from pokergrade.course.job import perform

    (portable, job), task = _unpacked(packed), pickle.loads(pickled_task)
    portable.confirm_compiler(task.submission)
    return pickle.dumps(perform(job, task))


@cache
def _unpacked(packed: bytes) -> tuple["PortableJob", "ClassJob"]:
    from pokergrade.runner.scratch import scratch_folder

    until_exit, portable = ExitStack(), pickle.loads(packed)
    atexit.register(until_exit.close)
    return portable, portable.unpacked(until_exit.enter_context(scratch_folder()))
