"""One driver process, and the exchange of a request for its replies.

Both travel on the *sheet*, a file that the driver maps into its memory. A reply costs it no
system call, yet survives a crash, so the place where the replies stop names the call at fault.
One byte on its standard input says "begin", and one on its standard output says "done". Whatever
the student prints goes to its standard error.
"""

import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from pokergrade.errors import GraderError
from pokergrade.runner.replies import Crashed, Overran
from pokergrade.runner.workspace import Workspace, overflowing
from pokergrade.sandbox import Confinement, Process
from pokergrade.sandbox.system import OUT_OF_SPACE
from pokergrade.sandbox.watch import TICK, Watch

REQUEST_BYTES = 1 << 20
REPLY_BYTES = 1 << 24
OUTPUT_BYTES = 1 << 19
START_SECONDS = 20.0

Pace = Callable[[bytes, float], bool]
"""Given the replies and the CPU seconds so far, says whether the child may go on."""

_SIGNALS = {
    "SIGSEGV": "crashed with a segmentation fault",
    "SIGBUS": "crashed with a segmentation fault",
    "SIGFPE": "crashed by dividing by zero",
    "SIGILL": "crashed on an illegal instruction",
    "SIGABRT": "aborted the program",
}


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
    """Roughly the CPU time that it took."""


class Driver(Protocol):
    """What answers requests: a `Session`, or for a program without `fork`, a `Relay`."""

    alive: bool

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Send a request, and wait for its replies."""

    def close(self) -> None:
        """End whatever still runs."""


class Session:
    """A running driver."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        workspace: Workspace,
        confinement: Confinement,
        memory_mb: int,
    ) -> None:
        self._workspace = workspace
        self._memory_mb = memory_mb
        self._sheet = workspace.sheet.open("w+b", buffering=0)
        self._sheet.truncate(REQUEST_BYTES + REPLY_BYTES)
        self._written = 0
        self._process = Process(command, workspace.work, env, confinement)
        self.alive = True
        greeting = self.exchange(b"hello", START_SECONDS)
        if greeting.replies != b"true\n":
            self.close()
            said = greeting.output.decode(errors="replace").strip()[-500:]
            raise GraderError(f"The driver did not start. Run `pokergrade doctor`. It said: {said}")

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Send a request. The child is ended if it takes `seconds` over any one reply."""
        assert len(request) < REQUEST_BYTES
        self._write(REQUEST_BYTES, bytes(self._written))
        self._write(0, request + b"\0")
        self._process.tell(b"\n")
        try:
            exchange = self._await(seconds, pace)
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
            self._process.end()
            self._sheet.close()

    def _await(self, seconds: float, pace: Pace | None) -> Exchange:
        replies, output = b"", bytearray()
        watch = Watch(seconds, self._workspace.note_timeout)
        ended: Crashed | Overran | None = None
        too_slow = False
        while True:
            status = self._process.status()
            done, printed = self._process.hear(TICK if status is None else 0)
            output += printed[: OUTPUT_BYTES - len(output)]
            if done:
                break
            if status is not None:
                ended = ending(status)
                break
            if not watch.due():
                continue
            usage = self._process.usage()
            replies += self._read(len(replies))
            overran = watch.overran(usage, len(replies))
            full = self._process.flooding() or overflowing(self._workspace.work)
            if overran or full or usage.memory_mb > self._memory_mb:
                # Replies that came since are left unread, so that the right call is blamed.
                return Exchange(replies, bytes(output), Overran())
            if too_slow := bool(pace and not pace(replies, watch.spent)):
                ended = Overran()
                break
        output += self._process.hear(0)[1][: OUTPUT_BYTES - len(output)]
        return Exchange(
            replies + self._read(len(replies)), bytes(output), ended, too_slow, watch.spent
        )

    def _write(self, offset: int, data: bytes) -> None:
        self._sheet.seek(offset)
        self._sheet.write(data)

    def _read(self, start: int) -> bytes:
        """The replies from `start` on. They end at the first zero byte."""
        self._sheet.seek(REQUEST_BYTES + start)
        parts: list[bytes] = []
        while start < REPLY_BYTES and (part := self._sheet.read(1 << 14)):
            before, zero, _ = part.partition(b"\0")
            parts.append(before)
            start += len(before)
            if zero:
                break
        return b"".join(parts)


def ending(status: int) -> Crashed | Overran:
    """What an exit status says about a child that should have gone on."""
    if status >= 0:
        return Crashed("ended the whole program")
    name = next((each.name for each in signal.Signals if each == -status), str(-status))
    if status == OUT_OF_SPACE:
        return Overran()
    return Crashed(_SIGNALS.get(name, f"was ended by the signal {name}"))
