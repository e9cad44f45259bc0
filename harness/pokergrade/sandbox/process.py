"""A confined child process: starting it, reading its output, measuring it and ending it."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pokergrade.errors import GraderError, UsageError
from pokergrade.sandbox.account import account, confirm_reach, grant_writing
from pokergrade.sandbox.pipes import PipeAndFile, SelectedPipes
from pokergrade.sandbox.process_tree import descendants, kill_with_descendants, watchdog
from pokergrade.sandbox.protection import Confinement
from pokergrade.sandbox.system import (
    least_environment,
    portable,
    silence_crashes,
    status_of,
)

FLOOD_MB = 1024


@dataclass(frozen=True)
class Usage:
    """What a process and those that it started have used."""

    seconds: float
    """Of CPU time."""
    memory_mb: float
    asleep: bool
    """True when none of them wants the CPU. One that a busy machine keeps waiting is awake."""


def _confirm_executable(folder: Path, program: str) -> None:
    """Only a program that was built in the scratch folder is named by a relative path."""
    built_here = not os.path.isabs(program)
    if built_here and hasattr(os, "ST_NOEXEC") and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise UsageError(
            f"`{tempfile.gettempdir()}` is mounted `noexec`, so a C++ program that is built there "
            "cannot be run. Set TMPDIR to a folder in which programs may run, and try again."
        )


class Process:
    """A child with pipes to it, in a process group of its own."""

    def __init__(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str], confinement: Confinement
    ) -> None:
        confirm_reach([folder / command[0], *confinement.listed])
        grant_writing(confinement.write)
        confirm_reach([folder])
        user, errors, confine = account(), None, None
        self._portable, program = portable(), command[0]
        try:
            with ExitStack() as stack:
                if self._portable:
                    silence_crashes()
                    # Windows would look for a relative path from the grader's own folder.
                    command = [os.path.normpath(folder / command[0]), *command[1:]]
                    errors = stack.enter_context(
                        tempfile.NamedTemporaryFile(dir=folder.parent, delete=False)
                    )
                else:
                    from pokergrade.sandbox import linux

                    confine = stack.enter_context(linux.confiner(confinement))
                self._child = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**least_environment(folder), **env},
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors or subprocess.PIPE,
                    start_new_session=True,
                    preexec_fn=confine,
                    user=user.uid if user else None,
                    group=user.gid if user else None,
                    extra_groups=[] if user else None,
                )
        except (OSError, subprocess.SubprocessError) as error:
            _confirm_executable(folder, program)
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
        self._guards = ExitStack()
        # Linux kills a child with its parent, but not what that child has started.
        if os.name == "posix" and (self._portable or self._has_children):
            with suppress(OSError):
                self._guards.enter_context(watchdog(self._child.pid))

    def send(self, data: bytes) -> None:
        """Write a few bytes to its standard input, if it still listens."""
        with suppress(OSError):
            self._stdin.write(data)

    def receive(self, seconds: float) -> tuple[bytes, bytes]:
        """Wait this long at most for its standard output or error, and return some of each."""
        return self._pipes.receive(seconds, ended=self._child.returncode is not None)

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

    def close(self) -> None:
        """Kill it, with all that it started."""
        if self._portable:
            if self._child.poll() is None:
                kill_with_descendants([self._child.pid])
                self._child.kill()
        elif self._child.returncode is None or self._has_children:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._guards.close()
        self._child.wait()
        self._stdin.close()
        self._pipes.close()
