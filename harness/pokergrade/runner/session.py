"""A running driver, and the exchange of a request for its replies.

Both travel in the *exchange file*, which the driver maps into its memory. A reply costs it no
system call, yet survives a crash, so the place where the replies stop names the call at fault.
One byte on its standard input says "begin", and one on its standard output says "done". Whatever
the student prints goes to its standard error.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Protocol

from pokergrade.errors import GraderError
from pokergrade.runner.replies import FORBIDDEN, Crashed, Overran
from pokergrade.runner.workspace import WorkFolder, Workspace
from pokergrade.sandbox import Confinement, Ending, Process, Watcher
from pokergrade.sandbox.system import OUT_OF_SPACE, OUT_OF_TIME
from pokergrade.sandbox.watching import TICK

REQUEST_BYTES = 1 << 20
REPLY_BYTES = 1 << 24
OUTPUT_BYTES = 1 << 19
START_SECONDS = 20.0

Pace = Callable[[bytes, float], bool]
"""Given the replies and the seconds spent so far, says whether the child may go on."""

_SIGNALS = {
    "SIGSEGV": "crashed with a segmentation fault",
    "SIGBUS": "crashed with a segmentation fault",
    "SIGFPE": "crashed by dividing by zero",
    "SIGILL": "crashed on an illegal instruction",
    "SIGABRT": "aborted the program",
}
_MOST_AT_ONCE = 8


class DriverCannotStart(GraderError):
    """A driver ended, or stayed silent, before any of the student's code was asked to run."""

    def __init__(self, output: bytes) -> None:
        self.said = output.decode(errors="replace").strip()[-500:]
        super().__init__(f"The driver did not start. Run `pokergrade doctor`. It said: {self.said}")


@dataclass(frozen=True)
class Exchange:
    """What came of one request."""

    replies: bytes
    output: bytes
    ended: Crashed | Overran | None
    """Why the child is gone, when it is."""
    too_slow: bool = False
    """True when it was ended for its pace, and no single call passed a limit."""
    seconds: float = 0
    """Roughly what it cost of the budget."""


class Driver(Protocol):
    """What answers requests: a `Session`, or for a program without `fork`, a `Spawner`."""

    alive: bool

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Send a request, and wait for its replies."""

    def close(self) -> None:
        """End whatever still runs."""


class Session:
    """One driver process."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        workspace: Workspace,
        confinement: Confinement,
        memory_mb: int,
    ) -> None:
        self._watcher = Watcher(memory_mb, OUTPUT_BYTES, workspace.note_timeout, workspace.work)
        self._file = workspace.exchange_file.open("w+b", buffering=0)
        self._file.truncate(REQUEST_BYTES + REPLY_BYTES)
        self._written = 0
        self._workspace, self._forks = workspace, confinement.processes
        self._cpu, self._measured_at = 0.0, time.monotonic()
        self._process = Process(command, workspace.work, env, confinement)
        self.alive = True
        greeting = self.exchange(b"hello", START_SECONDS)
        if greeting.replies != b"true\n":
            self.close()
            raise DriverCannotStart(greeting.output)

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Send a request. The child is ended if it takes `seconds` over any one reply."""
        assert len(request) < REQUEST_BYTES
        if self._forks:
            self._workspace.folder.restore()
        self._write(REQUEST_BYTES, bytes(self._written))
        self._write(0, request + b"\0")
        self._process.send(b"\n")
        try:
            exchange = self._await(seconds, pace)
            self._workspace.budget.spend(exchange.seconds)
        except BaseException:
            self.close()
            raise
        self._written = len(exchange.replies)
        if exchange.ended:
            self.close()
        return exchange

    def close(self) -> None:
        """End the child."""
        if self.alive:
            self.alive = False
            self._process.close()
            self._file.close()

    def _await(self, seconds: float, pace: Pace | None) -> Exchange:
        replies = b""

        def progress() -> int:
            nonlocal replies
            replies += self._read(len(replies))
            return len(replies)

        def goes_on(spent: float) -> bool:
            return spent < self._workspace.budget.left and (not pace or pace(replies, spent))

        watched = self._watcher.wait(
            self._process, seconds, for_signal=True, progress=progress, goes_on=goes_on
        )
        spent = max(watched.seconds, self._cpu_since())
        # At a limit, replies that came since are left unread, so that the right call is blamed.
        if watched.ending is Ending.OVER_LIMIT:
            return Exchange(replies, watched.output, Overran(), False, spent)
        if watched.ending is Ending.FOLDER_FULL:
            self._workspace.filled |= not self._forks
            self.close()
            self._workspace.folder.restore()
            return Exchange(replies, watched.output, Overran(space="files"), False, spent)
        progress()
        if watched.ending is Ending.STOPPED:
            return Exchange(replies, watched.output, Overran(), True, spent)
        ended = None if watched.status is None else failure_of_status(watched.status)
        return Exchange(replies, watched.output, ended, False, spent)

    def _cpu_since(self) -> float:
        """Exchanges that are too short for the watcher to see add up, and are counted here."""
        if (now := time.monotonic()) - self._measured_at < TICK:
            return 0
        before, self._measured_at = self._cpu, now
        self._cpu = max(self._process.usage().seconds, before)
        return self._cpu - before

    def _write(self, offset: int, data: bytes) -> None:
        self._file.seek(offset)
        self._file.write(data)

    def _read(self, start: int) -> bytes:
        """The replies from `start` on. They end at the first zero byte."""
        self._file.seek(REQUEST_BYTES + start)
        parts: list[bytes] = []
        while start < REPLY_BYTES and (part := self._file.read(1 << 14)):
            before, zero, _ = part.partition(b"\0")
            parts.append(before)
            start += len(before)
            if zero:
                break
        return b"".join(parts)


class Spawner:
    """Runs a program's cases without `fork`: each in a new process, and several at once.

    It takes the place of a forking driver, with the same requests and replies. The child finds its
    case in `POKERGRADE_CASE`, and writes one byte to its standard output when the student's code is
    about to run. From then on its time counts. Each *lane* is a copy of the submission that one
    case uses at a time, as a program may write files.
    """

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        workspace: Workspace,
        confinement: Confinement,
        memory_mb: int,
    ) -> None:
        self._command, self._env, self._confinement = command, env, confinement
        self._work, self._budget = workspace.work, workspace.budget
        self._watcher = Watcher(memory_mb, OUTPUT_BYTES, workspace.note_timeout)
        count = min(os.cpu_count() or 1, _MOST_AT_ONCE)
        self._lanes = [
            WorkFolder(workspace.root / f"lane{number}", workspace.folder.files)
            for number in range(count)
        ]
        self.alive = True

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Run cases, up to the first that passes a limit. Each names its own limit."""
        cases = request.decode().split("\n")[1:]
        free: SimpleQueue[WorkFolder] = SimpleQueue()
        for lane in self._lanes:
            free.put(lane)
        unwanted = threading.Event()

        def run(case: str) -> tuple[int, bytes, float]:
            lane = free.get()
            try:
                lane.restore()
                return self._run(case, lane.path, unwanted)
            finally:
                free.put(lane)

        replies, spent, too_slow = b"", 0.0, False
        with ThreadPoolExecutor(len(self._lanes)) as threads:
            try:
                for status, printed, used in threads.map(run, cases):
                    replies += b"%d %s\n" % (status, printed.hex().encode())
                    spent += used
                    self._budget.spend(used)
                    too_slow = bool(used and pace and not pace(replies, spent))
                    if too_slow or status in (OUT_OF_TIME, OUT_OF_SPACE):
                        break
            finally:
                unwanted.set()
                threads.shutdown(cancel_futures=True)
        return Exchange(replies, b"", None, too_slow, spent)

    def close(self) -> None:
        """No process outlasts an exchange."""
        self.alive = False

    def _run(self, case: str, lane: Path, unwanted: threading.Event) -> tuple[int, bytes, float]:
        """The status, the transcript, and roughly the seconds spent."""
        fields = case.split(" ")
        seconds, most_bytes = int(fields[1]) / 1e6, int(fields[2])
        transcript, typed = lane.with_suffix(".out"), lane.with_suffix(".in")
        transcript.write_bytes(b"")
        typed.write_bytes(bytes.fromhex(fields[7]))
        env = {**self._env, "POKERGRADE_CASE": case, "POKERGRADE_LANE": f"../{lane.name}"}
        confinement = replace(self._confinement, write=(lane, transcript, typed))
        watcher = replace(self._watcher, folder=lane)

        def goes_on(spent: float) -> bool:
            return not unwanted.is_set() and transcript.stat().st_size <= most_bytes

        with closing(Process(self._command, lane, env, confinement)) as process:
            start = watcher.wait(process, START_SECONDS, for_signal=True, goes_on=goes_on)
            if start.ending is Ending.STOPPED:
                return OUT_OF_TIME, b"", 0
            if start.ending is Ending.FOLDER_FULL:  # It was quicker than our first look.
                return OUT_OF_SPACE, b"", 0
            if start.ending is not Ending.SIGNALLED:
                raise DriverCannotStart(start.output)
            run = watcher.wait(process, seconds, goes_on=goes_on)
        stopped = OUT_OF_SPACE if run.ending is Ending.FOLDER_FULL else OUT_OF_TIME
        status = stopped if run.status is None else run.status
        with transcript.open("rb") as file:
            printed = file.read(most_bytes)
            status = OUT_OF_SPACE if file.read(1) else status
        return status, printed.replace(os.fsencode(lane), os.fsencode(self._work)), run.seconds


def failure_of_status(status: int) -> Crashed | Overran:
    """What an exit status says about a child that should have gone on."""
    if status >= 0:
        return Crashed("ended the whole program")
    name = next((each.name for each in signal.Signals if each == -status), str(-status))
    if status == OUT_OF_SPACE:
        return Overran(space="files")
    if name == "SIGSYS":
        return FORBIDDEN
    return Crashed(_SIGNALS.get(name, f"was ended by the signal {name}"))
