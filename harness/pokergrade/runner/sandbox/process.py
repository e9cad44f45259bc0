"""A confined child process: starting it, hearing it, measuring it and ending it."""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pokergrade.errors import GraderError
from pokergrade.runner.sandbox.account import account, confirm_reach, lend
from pokergrade.runner.sandbox.confinement import Confinement

FILE_MB = 128
OPEN_FILES = 128
_STACK_MB = 8


@dataclass(frozen=True)
class Usage:
    """What a process and those that it started have used."""

    seconds: float
    """Of CPU time."""
    memory_mb: float
    asleep: bool
    """True when none of them wants the CPU. One that a busy machine keeps waiting is awake."""


class Process:
    """A child with three pipes, in a process group of its own."""

    def __init__(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], confinement: Confinement
    ) -> None:
        confirm_reach([folder / command[0], *confinement.listed])
        lend(confinement.write)
        confirm_reach([folder])
        user = account()
        try:
            with _preparation(confinement) as prepare:
                self._child = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=env,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                    preexec_fn=prepare,
                    user=user.uid if user else None,
                    group=user.gid if user else None,
                    extra_groups=[] if user else None,
                )
        except (OSError, subprocess.SubprocessError) as error:
            message = f"`{command[0]}` could not be started ({error}). Run `pokergrade doctor`."
            raise GraderError(message) from None
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self._stdin = self._child.stdin
        self._pipes = (self._child.stdout, self._child.stderr)
        self._open = list(self._pipes)
        self._has_children = confinement.processes
        self._measured: psutil.Process | None = None

    def tell(self, data: bytes) -> None:
        """Write a few bytes to its standard input, if it still listens."""
        with suppress(OSError):
            self._stdin.write(data)

    def hear(self, seconds: float) -> tuple[bytes, bytes]:
        """Wait this long at most for its standard output or error, and return some of each."""
        ready, _, _ = select.select(self._open, [], [], seconds if self._open else 0.001)
        heard = {pipe: os.read(pipe.fileno(), 1 << 16) for pipe in ready}
        self._open = [pipe for pipe in self._open if heard.get(pipe) != b""]
        return heard.get(self._pipes[0], b""), heard.get(self._pipes[1], b"")

    def status(self) -> int | None:
        """None while it runs, then its exit status, or minus the signal that ended it."""
        return self._child.poll()

    def usage(self) -> Usage:
        """What it has used so far."""
        seconds, memory, asleep = 0.0, 0, True
        with suppress(psutil.Error):
            top = self._measured = self._measured or psutil.Process(self._child.pid)
            for each in [top, *(top.children(recursive=True) if self._has_children else [])]:
                with suppress(psutil.Error), each.oneshot():
                    seconds += sum(each.cpu_times()[:4])
                    memory = max(memory, each.memory_info().rss)
                    asleep &= each.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return Usage(seconds, memory / 2**20, asleep)

    def end(self) -> None:
        """Kill it, with all that it started."""
        if self._child.returncode is None or self._has_children:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        for pipe in (self._stdin, *self._pipes):
            pipe.close()


@contextmanager
def _preparation(confinement: Confinement) -> Iterator[Callable[[], None]]:
    import resource

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: FILE_MB << 20,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: _STACK_MB << 20,
    }
    if confinement.memory_mb:
        limits[resource.RLIMIT_AS] = confinement.memory_mb << 20
    if sys.platform == "linux":
        from pokergrade.runner.sandbox import linux

    with linux.confiner(confinement) if sys.platform == "linux" else nullcontext() as confine:

        def prepare() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            if confine:
                confine()
            # Last, as the copy of the parent that runs this may already be over the memory limit.
            for which, most in limits.items():
                with suppress(ValueError, OSError):
                    resource.setrlimit(which, (most, most))

        yield prepare
