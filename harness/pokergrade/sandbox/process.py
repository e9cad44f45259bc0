"""A confined child process: starting it, hearing it, measuring it and ending it."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pokergrade.errors import GraderError
from pokergrade.sandbox.account import account, confirm_reach, lend
from pokergrade.sandbox.confinement import Confinement
from pokergrade.sandbox.family import descendants, kill_with_descendants
from pokergrade.sandbox.pipes import PipeAndFile, SelectedPipes
from pokergrade.sandbox.system import (
    STACK_BYTES,
    least_environment,
    portable,
    silence_crashes,
    status_of,
)

FILE_MB = 128
OPEN_FILES = 128
FLOOD_MB = 1024


@dataclass(frozen=True)
class Usage:
    """What a process and those that it started have used."""

    seconds: float
    """Of CPU time."""
    memory_mb: float
    asleep: bool
    """True when none of them wants the CPU. One that a busy machine keeps waiting is awake."""


class Process:
    """A child that is told and heard, in a process group of its own."""

    def __init__(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], confinement: Confinement
    ) -> None:
        confirm_reach([folder / command[0], *confinement.listed])
        lend(confinement.write)
        confirm_reach([folder])
        user, errors = account(), None
        self._portable = portable()
        try:
            with ExitStack() as stack:
                prepare = None if self._portable else stack.enter_context(_preparation(confinement))
                if self._portable:
                    silence_crashes()
                    # Windows would look for a relative path from the grader's own folder.
                    command = [os.path.normpath(folder / command[0]), *command[1:]]
                    errors = stack.enter_context(
                        tempfile.NamedTemporaryFile(dir=folder.parent, delete=False)
                    )
                self._child = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**least_environment(folder), **env},
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors or subprocess.PIPE,
                    start_new_session=True,
                    preexec_fn=prepare,
                    user=user.uid if user else None,
                    group=user.gid if user else None,
                    extra_groups=[] if user else None,
                )
        except (OSError, subprocess.SubprocessError) as error:
            message = f"`{command[0]}` could not be started ({error}). Run `pokergrade doctor`."
            raise GraderError(message) from None
        assert self._child.stdin and self._child.stdout
        self._stdin = self._child.stdin
        self._pipes: SelectedPipes | PipeAndFile
        if errors:
            self._pipes = PipeAndFile(self._child.stdout, errors.name)
        else:
            assert self._child.stderr
            self._pipes = SelectedPipes((self._child.stdout, self._child.stderr))
        self._has_children = confinement.processes
        self._measured: psutil.Process | None = None

    def tell(self, data: bytes) -> None:
        """Write a few bytes to its standard input, if it still listens."""
        with suppress(OSError):
            self._stdin.write(data)

    def hear(self, seconds: float) -> tuple[bytes, bytes]:
        """Wait this long at most for its standard output or error, and return some of each."""
        return self._pipes.hear(seconds, ended=self._child.returncode is not None)

    def flooding(self) -> bool:
        """Whether what it printed fills more of the disk than is allowed."""
        return isinstance(self._pipes, PipeAndFile) and self._pipes.written() > FLOOD_MB << 20

    def status(self) -> int | None:
        """None while it runs, then its exit status, or minus the signal that ended it."""
        code = self._child.poll()
        return None if code is None else status_of(code)

    def usage(self) -> Usage:
        """What it has used so far."""
        seconds, memory, asleep = 0.0, 0, True
        with suppress(psutil.Error):
            top = self._measured = self._measured or psutil.Process(self._child.pid)
            for each in [top, *(descendants(top) if self._has_children else [])]:
                with suppress(psutil.Error), each.oneshot():
                    seconds += sum(each.cpu_times()[:4])
                    memory = max(memory, each.memory_info().rss)
                    asleep &= each.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return Usage(seconds, memory / 2**20, asleep)

    def end(self) -> None:
        """Kill it, with all that it started."""
        if self._portable:
            if self._child.poll() is None:
                kill_with_descendants([self._child.pid])
                self._child.kill()
        elif self._child.returncode is None or self._has_children:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._stdin.close()
        self._pipes.close()


@contextmanager
def _preparation(confinement: Confinement) -> Iterator[Callable[[], None]]:
    """What a child does on Linux before it becomes the command."""
    import resource

    from pokergrade.sandbox import linux

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: FILE_MB << 20,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: STACK_BYTES,
    }
    if confinement.memory_mb:
        limits[resource.RLIMIT_AS] = confinement.memory_mb << 20

    with linux.confiner(confinement) as confine:

        def prepare() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            confine()
            # Last, as the copy of the parent that runs this may already be over the memory limit.
            for which, most in limits.items():
                with suppress(ValueError, OSError):
                    resource.setrlimit(which, (most, most))

        yield prepare
