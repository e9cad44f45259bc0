"""Makes sure that no process outlives the run that started it."""

import os
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pokergrade.sandbox.system import portable


def die_with_parent() -> None:
    """Have this worker end when its parent does."""
    if not portable():
        from pokergrade.sandbox import linux

        linux.die_with_parent()
        return
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            kill_with_descendants(each.pid for each in psutil.Process().children())
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def watchdog(group: int) -> Iterator[None]:
    """Should this process be killed meanwhile, a shell sees its pipe close and kills the group."""
    shell = subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -9 -{group}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        env={},
    )
    with shell:
        try:
            yield
        finally:
            shell.kill()


def descendants(top: psutil.Process) -> list[psutil.Process]:
    """Most Linux kernels list each thread's children. psutil reads every process of the machine."""
    if portable() or not Path("/proc/thread-self/children").exists():
        return top.children(recursive=True)
    tree = [top]
    for member in tree:
        for listing in _lists_of_children(member.pid):
            for pid in listing.split():
                with suppress(psutil.Error):
                    tree.append(psutil.Process(int(pid)))
    return tree[1:]


def _lists_of_children(pid: int) -> Iterator[bytes]:
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                yield (thread / "children").read_bytes()


def kill_with_descendants(pids: Iterable[int]) -> None:
    """Kill processes and all that they started. Each is stopped first, so it starts no more."""
    tree = []
    for pid in pids:
        with suppress(psutil.Error):
            tree.append(psutil.Process(pid))
    for member in tree:
        with suppress(psutil.Error):
            member.suspend()
            tree += member.children()
    for member in tree:
        with suppress(psutil.Error):
            member.kill()
