"""Two ways to wait on a child's standard output and error at once."""

import os
import queue
import select
import threading
import time
from contextlib import suppress
from typing import IO

Pipes = tuple[IO[bytes], IO[bytes]]
_PART = 1 << 16
_DRAIN_SECONDS = 2.0


class SelectedPipes:
    """For a system on which `select` takes pipes."""

    def __init__(self, pipes: Pipes) -> None:
        self._pipes = pipes
        self._open = list(pipes)

    def receive(self, seconds: float, *, ended: bool) -> tuple[bytes, bytes]:
        """Some of each, after this long at most."""
        ready, _, _ = select.select(self._open, [], [], seconds if self._open else 0.001)
        received = {pipe: os.read(pipe.fileno(), _PART) for pipe in ready}
        self._open = [pipe for pipe in self._open if received.get(pipe) != b""]
        return received.get(self._pipes[0], b""), received.get(self._pipes[1], b"")

    def close(self) -> None:
        """Stop reading."""
        for pipe in self._pipes:
            pipe.close()


class ThreadedPipe:
    """For any system. A thread does the reading, which cannot be given a time limit."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._parts: queue.Queue[bytes] = queue.Queue(16)
        self._open = True
        threading.Thread(target=self._read, args=(pipe,), daemon=True).start()

    def receive(self, seconds: float, *, ended: bool) -> bytes:
        """Some of it. The thread may lag behind a child that has `ended`, and is waited for."""
        if not self._open:
            time.sleep(min(seconds, 0.001))
            return b""
        try:
            part = self._parts.get(timeout=_DRAIN_SECONDS if ended else seconds)
        except queue.Empty:
            return b""
        self._open = bool(part)
        return part

    def close(self) -> None:
        """Let the thread finish."""
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self._open and time.monotonic() < deadline:
            self.receive(0, ended=True)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(OSError):
            while part := pipe.read(_PART):
                self._parts.put(part)
        self._parts.put(b"")


class PipeAndFile:
    """Standard error goes to a file, so all that was printed before a signal is there with it."""

    def __init__(self, pipe: IO[bytes], path: str) -> None:
        self._pipe = ThreadedPipe(pipe)
        self._file = open(path, "rb", buffering=0)  # noqa: SIM115

    def receive(self, seconds: float, *, ended: bool) -> tuple[bytes, bytes]:
        """Some of the output, after this long at most, and the start of the errors since."""
        received = self._pipe.receive(seconds, ended=ended)
        printed = self._file.read(_PART << 4)
        if len(printed) == _PART << 4:
            self._file.seek(0, os.SEEK_END)
        return received, printed

    def written(self) -> int:
        """The size of the file."""
        return os.fstat(self._file.fileno()).st_size

    def close(self) -> None:
        """Stop reading."""
        self._pipe.close()
        self._file.close()
        with suppress(OSError):
            os.unlink(self._file.name)
