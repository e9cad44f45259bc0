"""Stands in for threads. Each is an ordinary call, made when the code that started it waits.

A call cannot be suspended. So a thread that keeps waiting, as a spinner does, is set aside, and is
begun again when something waits for it. By then its flag is set, and it runs to its end.
"""

import errno
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

_WAITS = 200
"""How often a thread may wait before it is set aside."""
_WAITS_WHEN_JOINED = 5000
_LONG_SECONDS = 5
_POLLS = 100


class _SetAside(BaseException):
    """Unwinds a thread that cannot go on until other code has run."""


class Scheduler:
    """The threads that have not ended, and a clock that only waiting moves."""

    def __init__(self) -> None:
        self.now = 0.0
        self._due: dict[Any, float] = {}
        self._aside: list[Any] = []
        self._running: list[Any] = []
        self._waits_left = self._polls = 0

    def start(self, thread: Any) -> None:
        if thread._started.is_set():
            raise RuntimeError("threads can only be started once")
        thread._started.set()
        delay = thread.interval if isinstance(thread, threading.Timer) else 0
        self._due[thread] = self.now + delay

    def is_alive(self, thread: Any) -> bool:
        """To keep asking is to wait for it."""
        self._polls += 1
        if self._polls % _POLLS == 0 and thread not in self._running:
            self.join(thread)
        return thread is threading.main_thread() or not self._ended(thread)

    def join(self, thread: Any, timeout: float | None = None) -> None:
        self.wait(timeout, lambda: self._ended(thread), thread if timeout is None else None)

    def finish(self) -> None:
        while thread := next((t for t in (*self._due, *self._aside) if not t.daemon), None):
            self.join(thread)
        self.wait(0)

    def wait(
        self, seconds: float | None, over: Callable[[], Any] = bool, joined: Any = None
    ) -> bool:
        """Run other threads for this long, or until the wait is `over`. Says whether it is."""
        if self._running and seconds is not None:
            # A thread that sleeps long is a time limit, which a prompt player does not meet.
            self._waits_left -= _WAITS if seconds >= _LONG_SECONDS else 1
            if self._waits_left <= 0 and not over():
                raise _SetAside
            return bool(over())
        end = self.now + (_LONG_SECONDS if seconds is None else seconds)
        self._run_due(end, over, joined)
        for thread in [] if over is bool else self._aside.copy():
            if thread in self._aside and joined in (None, thread) and not over():
                self._aside.remove(thread)
                self._run(thread, joined)
        if seconds is None:
            self._run_due(math.inf, over, joined)
        if over():
            return True
        if seconds is None:
            self._wait_for_ever()
        self.now = max(self.now, end)
        return False

    def _ended(self, thread: Any) -> bool:
        return not (thread in self._due or thread in self._aside or thread in self._running)

    def _run_due(self, end: float, over: Callable[[], Any], joined: Any) -> None:
        while self._due and not over():
            thread = min(self._due, key=self._due.__getitem__)
            if self._due[thread] > end:
                return
            self.now = max(self.now, self._due.pop(thread))
            self._run(thread, joined)

    def _run(self, thread: Any, joined: Any) -> None:
        active, ident = vars(threading)["_active"], threading.get_ident()
        outer = threading.current_thread(), self._waits_left
        active[ident], self._waits_left = thread, _WAITS_WHEN_JOINED if thread is joined else _WAITS
        self._running.append(thread)
        members = vars(thread).copy()
        if isinstance(thread, threading.Timer):
            self._waits_left += _WAITS * (thread.interval >= _LONG_SECONDS)  # That wait is over.
        try:
            with suppress(SystemExit):
                thread.run()
        except _SetAside:
            vars(thread).update(members | vars(thread))  # `run` deletes its target.
            self._aside.append(thread)
        finally:
            self._running.pop()
            active[ident], self._waits_left = outer

    def _wait_for_ever(self) -> None:
        if self._running:
            raise _SetAside
        if self._aside:
            raise PermissionError(errno.EPERM, "The grader cannot run these threads side by side")
        with (lock := threading.Lock()):
            lock.acquire()


SCHEDULER = Scheduler()


def _await_notice(condition: Any, timeout: float | None = None) -> bool:
    """Events, queues, semaphores and futures all wait through `Condition.wait`."""
    waiter = threading.Lock()
    waiter.acquire()
    condition._waiters.append(waiter)
    state = condition._release_save()
    try:
        return SCHEDULER.wait(timeout, lambda: not waiter.locked())
    finally:
        condition._acquire_restore(state)
        with suppress(ValueError):
            condition._waiters.remove(waiter)


def _take_over_threading() -> None:
    import queue

    thread: Any = threading.Thread
    thread.start = lambda self: SCHEDULER.start(self)
    thread.is_alive = lambda self: SCHEDULER.is_alive(self)
    thread.join = lambda self, timeout=None: SCHEDULER.join(self, timeout)
    threading.Condition.wait = _await_notice  # type: ignore[method-assign, assignment]
    vars(threading).update(_time=lambda: SCHEDULER.now)
    vars(queue).update(time=lambda: SCHEDULER.now, SimpleQueue=vars(queue)["_PySimpleQueue"])


def _take_over_pools() -> None:
    from concurrent.futures import Future, ThreadPoolExecutor

    def submit(pool: Any, function: Any, /, *arguments: Any, **named: Any) -> Any:
        future: Future[Any] = Future()

        def work() -> None:
            try:
                if not future.cancelled():
                    future.set_result(function(*arguments, **named))
            except Exception as error:
                future.set_exception(error)

        thread = threading.Thread(target=work)
        pool._threads = [*pool._threads, thread]  # `shutdown` joins them.
        thread.start()
        return future

    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


def _take_over_asyncio() -> None:
    import asyncio

    class Loop(asyncio.BaseEventLoop):
        """The usual loop needs a pair of sockets."""

        def __init__(self) -> None:
            super().__init__()
            ready = vars(self)["_ready"].__len__
            self._selector = SimpleNamespace(select=lambda seconds: SCHEDULER.wait(seconds, ready))
            self._process_events = self._write_to_self = lambda *events: None

        def time(self) -> float:
            return SCHEDULER.now

    policy = getattr(asyncio.events, "_get_event_loop_policy", None)
    vars((policy or asyncio.get_event_loop_policy)())["_loop_factory"] = Loop


def take_over(name: str) -> None:
    """Make ready the module of this name."""
    _take_over_threading()
    if name in ("concurrent", "asyncio"):
        _take_over_pools()
    if name == "asyncio":
        _take_over_asyncio()
