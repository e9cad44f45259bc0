"""What a child process is allowed, and how much of that this machine can enforce."""

import os
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from pokergrade.sandbox.system import portable


@dataclass(frozen=True)
class Confinement:
    """Everything that is not named here is denied, where the machine can deny it."""

    read: tuple[Path, ...]
    """Files and folders to read and run, beside the system's shared libraries."""
    write: tuple[Path, ...]
    memory_mb: int | None
    """None for a sanitizer build, which reserves terabytes and keeps its own limit."""
    listed: tuple[Path, ...] = ()
    """Folders in which names may be listed, but no file read."""
    processes: bool = False
    """Whether it may start processes of its own. Threads are always allowed."""
    sandboxed: bool = True
    """False for the resource limits alone, and any half of the sandbox that is here by itself."""


@dataclass(frozen=True)
class Protection:
    """One part of the sandbox, and whether this machine has it."""

    name: str
    guards: str
    lack: str | None
    """Why it is absent, with the cure. None when it is there."""


def protections() -> tuple[Protection, ...]:
    """Each part of the sandbox."""
    return _protections(portable())


@cache
def _protections(without_linux: bool) -> tuple[Protection, ...]:
    lack = "It needs Linux. Use a Linux machine or container." if without_linux else None
    return (
        Protection("Landlock", "files outside the submission", lack or _lack_of_landlock()),
        Protection("seccomp", "the network and other processes", lack or _lack_of_seccomp()),
    )


def sandbox_available() -> bool:
    """Whether every part is there."""
    return not any(protection.lack for protection in protections())


def in_force(*, sandboxed: bool) -> set[str]:
    """The parts to apply. A machine that cannot be asked for the whole still gives what it has."""
    present = {protection.name for protection in protections() if not protection.lack}
    return present if sandboxed or not sandbox_available() else set()


def filter_for_forks(*, sandboxed: bool) -> bytes:
    """What a child that may start processes installs in each, so that those may not."""
    if "seccomp" not in in_force(sandboxed=sandboxed):
        return b""
    from pokergrade.sandbox import seccomp

    return seccomp.no_processes()


def _lack_of_landlock() -> str | None:
    from pokergrade.sandbox import landlock

    if not landlock.version():
        return (
            "This kernel does not offer it. Use Linux 5.13 or later, with `landlock` in its `lsm=`."
        )
    for folder in (sys.prefix, sys.base_prefix, tempfile.gettempdir()):
        if _file_system_of(folder) == "9p":
            return (
                f"It cannot give access to `{folder}`, which is on a drive that is shared with "
                "another system, as `/mnt/c` is in WSL. Keep the virtual environment and TMPDIR "
                "on Linux's own disk, such as in your home folder."
            )
    return None


def _file_system_of(folder: str) -> str:
    path = Path(folder).resolve()
    mounts = [it for it in psutil.disk_partitions(all=True) if path.is_relative_to(it.mountpoint)]
    return max(reversed(mounts), key=lambda it: len(it.mountpoint)).fstype if mounts else ""


def _lack_of_seccomp() -> str | None:
    from pokergrade.sandbox import seccomp

    if not os.path.exists("/proc/sys/kernel/seccomp"):
        return "This kernel does not offer it. Use one built with `CONFIG_SECCOMP_FILTER`."
    try:
        seccomp.program(processes=False)
    except (ImportError, RuntimeError, OSError):
        return "The library libseccomp is missing. Install `libseccomp2` with the package manager."
    return None
