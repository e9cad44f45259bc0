"""What a worker of a cluster does: it hands each task to a process of its own, its deputy.

Dask runs tasks in threads, and a sandbox must be started from a process that has none.
"""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pokergrade.errors import UsageError

_TRIES = 2
_READY = b"ready"
_IDLE_SECONDS = 300
_deputies: dict[tuple[str, int], "subprocess.Popen[bytes]"] = {}
"""By run and thread. Each lives as long as its run, and so loads the hands once."""


def delegate(run: str, terms: bytes, task: bytes) -> bytes:
    """A pickled `Done` or `UsageError`, or None if the task ended its deputy twice."""
    place = (run, threading.get_ident())
    if place in _deputies and _deputies[place].poll() is not None:
        _end(place)
    for _ in range(_TRIES):
        messages = [task] if place in _deputies else [terms, task]
        if (deputy := _deputies.get(place) or _start()) is None:
            return pickle.dumps(_on_this_worker("pokergrade does not start. See the worker's log."))
        _deputies[place] = deputy
        assert deputy.stdin and deputy.stdout
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            deputy.stdin.write(pickle.dumps(messages))
            deputy.stdin.flush()
            return bytes(pickle.load(deputy.stdout))
        if place not in _deputies:  # The run is over.
            break
        _end(place)
    return pickle.dumps(None)


def dismiss(run: str) -> None:
    """End this worker's deputies of a run."""
    for place in [each for each in list(_deputies) if each[0] == run]:
        _end(place)


def _start() -> "subprocess.Popen[bytes] | None":
    command = [sys.executable, "-m", __name__]
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    # Python would import from the worker's folder, which may hold anything.
    pipe, root = subprocess.PIPE, os.path.abspath(os.sep)
    deputy = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, cwd=root)
    assert deputy.stdout
    if deputy.stdout.read(len(_READY)) == _READY:
        return deputy
    with deputy:
        deputy.kill()
    return None


def _on_this_worker(cause: object) -> UsageError:
    return UsageError(f"On the worker `{socket.gethostname()}`: {cause}")


def _end(place: tuple[str, int]) -> None:
    if deputy := _deputies.pop(place, None):
        deputy.terminate()
        with suppress(OSError), deputy:
            pass


def _serve() -> None:
    """Perform tasks until the worker goes. Leaving by an exception tidies everything away."""
    from pokergrade.course.job import ClassJob
    from pokergrade.course.task import perform
    from pokergrade.runner.workspace import scratch_folder

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    os.write(replies.fileno(), _READY)
    messages = _messages()
    with scratch_folder() as scratch:
        packed = next(messages)
        commission: ClassJob | None = None
        for task in messages:
            outcome: object
            try:
                commission = commission or packed.unpacked(scratch)
                packed.confirm_compiler(task.submission)
                outcome = perform(commission, task)
            except UsageError as error:
                outcome = _on_this_worker(error)
            pickle.dump(pickle.dumps(outcome), replies)
            replies.flush()


def _messages() -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            # A coordinator that was killed dismisses nobody.
            if os.name == "posix" and not select.select([0], [], [], _IDLE_SECONDS)[0]:
                return
            yield from map(pickle.loads, pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        _serve()
