"""What a child process is allowed."""

from dataclasses import dataclass
from pathlib import Path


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
