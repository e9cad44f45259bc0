"""Runs the grader's own work in worker processes, so that no task can take down the run."""

import multiprocessing
import os
import pickle
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, suppress
from multiprocessing.connection import wait
from typing import IO, Any, Generic, TypeVar

import psutil

from pokergrade.errors import GraderError
from pokergrade.sandbox.process_tree import die_with_parent, kill_with_descendants
from pokergrade.sandbox.system import portable

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_MOST_ON_WINDOWS = 61
_IDLE_SECONDS = 300
_TICK = 0.05
_QUICK_TICK = 0.005
"""For when memory is scarce, since a loop can fill a megabyte in a millisecond."""
_BROKEN = (OSError, EOFError, ValueError, pickle.UnpicklingError)


class WorkerLost(GraderError):
    """A worker ended, or was ended, before it answered."""


class WorkerNotStarted(GraderError):
    """A new interpreter could not load its work."""


class Worker(Generic[Item, Answer]):
    """A process that calls `work` on one item at a time. It is started whenever there is none.

    It is a fork of this process where that is possible, and so shares the hands and libraries
    that are loaded. A caller with threads must ask for a `new_interpreter`, as a sandbox can
    only be started from a process that has none.
    """

    def __init__(self, work: Callable[[Item], Answer], *, new_interpreter: bool = False) -> None:
        self._work = work
        self._kind: type[_Fork | _Interpreter] = _Interpreter if new_interpreter else _Fork
        self._process: _Fork | _Interpreter | None = None
        self.channel: Any = None

    def send(self, item: Item) -> None:
        """Begin on an item."""
        if self._process is None or not self._process.is_alive():
            self.close()
            self._process = self._kind(self._work)
            self.channel = self._process.channel
        with suppress(OSError):  # It has just died, which `receive` will tell.
            self.channel.send(item)

    def receive(self) -> Answer:
        """Wait for what `work` returns, or raise what it raised."""
        answer: Answer
        try:
            answer, error = self.channel.recv()
        except _BROKEN:
            self.close()
            raise WorkerLost("its process was killed") from None
        if error:
            raise error
        return answer

    def run(self, item: Item, *, deadline: float, memory_mb: int | None = None) -> Answer:
        """The answer, unless `time.monotonic` passes `deadline` first.

        Each child of the worker has a limit of its own. `memory_mb` bounds them all together.
        """
        self.send(item)
        tick = _TICK
        while not self.channel.poll(tick):
            if time.monotonic() > deadline:
                self.close()
                raise WorkerLost("it ran out of time")
            if memory_mb and self._process:
                scarce = _make_room(self._process.pid, memory_mb << 20) > 0.7
                tick = _QUICK_TICK if scarce else _TICK
        return self.receive()

    def close(self) -> None:
        """End the process, and all that it started."""
        process, self._process = self._process, None
        if process:
            process.stop()


def run_all(
    work: Callable[[Item], Answer], items: Iterable[Item], jobs: int
) -> Generator[tuple[Item, Answer | None], None, None]:
    """Each item with its answer, as they finish. None means that its worker died, twice.

    Items are taken only as workers come free, so few are in memory at once.
    """
    jobs = min(jobs, _MOST_ON_WINDOWS) if portable() else jobs
    lost: list[Item] = []
    yield from _run_once(work, items, jobs, lost)
    # A worker may have died for want of the memory that the others held, so these run alone.
    lost_again: list[Item] = []
    yield from _run_once(work, lost, 1, lost_again)
    yield from ((item, None) for item in lost_again)


def _run_once(
    work: Callable[[Item], Answer], items: Iterable[Item], jobs: int, lost: list[Item]
) -> Generator[tuple[Item, Answer], None, None]:
    busy: dict[Worker[Item, Answer], Item] = {}

    def collect() -> list[tuple[Item, Answer]]:
        """Wait until a worker comes free."""
        ready = wait([worker.channel for worker in busy])
        worker = next(each for each in busy if each.channel in ready)
        item = busy.pop(worker)
        idle.append(worker)
        try:
            return [(item, worker.receive())]
        except WorkerLost:
            lost.append(item)
            return []

    with ExitStack() as stack:
        idle = [stack.enter_context(closing(Worker(work))) for _ in range(jobs)]
        for item in items:
            finished = [] if idle else collect()
            # The worker has its next item before the caller spends time on the last.
            worker = idle.pop()
            worker.send(item)
            busy[worker] = item
            yield from finished
        while busy:
            yield from collect()


def _serve(work: Callable[[Any], object], channel: Any, idle_seconds: float | None) -> None:
    with suppress(EOFError, ConnectionError):
        while channel.poll(idle_seconds):
            item = channel.recv()
            reply: tuple[object, Exception | None]
            try:
                reply = (work(item), None)
            except Exception as error:
                reply = (None, error)
            channel.send(reply)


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


class _Fork:
    """It dies with its parent, who tidies up after it."""

    def __init__(self, work: Callable[[Any], object]) -> None:
        context: Any = multiprocessing.get_context("spawn" if portable() else "fork")
        self.channel, theirs = context.Pipe()
        self._process = context.Process(target=_serve_parent, args=(work, theirs))
        with closing(theirs):
            self._process.start()
        self.pid: int = self._process.pid

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def stop(self) -> None:
        if self.is_alive():
            kill_with_descendants([self.pid])
        self._process.join()
        self.channel.close()


def _serve_parent(work: Callable[[Any], object], channel: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent()
    _serve(work, channel, None)


class _Interpreter:
    """It tidies up after itself, when it is stopped, loses its parent or is long left idle."""

    def __init__(self, work: Callable[[Any], object]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", f"import {__name__} as workers; workers._serve_stdin()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            # Python would import from the current folder, which may hold anything.
            cwd=os.path.abspath(os.sep),
        )
        assert self._process.stdin and self._process.stdout
        self.pid, self.channel = (
            self._process.pid,
            _Pipes(self._process.stdout, self._process.stdin),
        )
        try:
            self.channel.send(work)
            self.channel.recv()
        except _BROKEN:
            self.stop()
            raise WorkerNotStarted("its process did not start") from None

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.terminate()


def _serve_stdin() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with suppress(BrokenPipeError, KeyboardInterrupt), open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        channel = _Pipes(sys.stdin.buffer, replies)
        work = channel.recv()
        channel.send("ready")
        _serve(work, channel, _IDLE_SECONDS)


class _Pipes:
    """A process's standard streams, used as one of `multiprocessing`'s connections."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer

    def send(self, message: object) -> None:
        pickle.dump(message, self._writer)
        self._writer.flush()

    def recv(self) -> Any:
        return pickle.load(self._reader)

    def poll(self, seconds: float | None) -> bool:
        """Windows cannot wait on a pipe, so there `recv` does the waiting."""
        return os.name != "posix" or bool(select.select([self._reader], [], [], seconds)[0])
