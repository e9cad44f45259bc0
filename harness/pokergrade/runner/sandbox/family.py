"""Makes sure that no process outlives the run that started it."""

from collections.abc import Iterable
from contextlib import suppress

import psutil

from pokergrade.runner.sandbox.system import portable


def die_with_parent() -> None:
    """Have this process killed when its parent ends, where the system can do that."""
    if not portable():
        from pokergrade.runner.sandbox import linux

        linux.die_with_parent()


def kill_with_descendants(pids: Iterable[int]) -> None:
    """Kill processes and all that they started. Each is stopped first, so it starts no more."""
    family = []
    for pid in pids:
        with suppress(psutil.Error):
            family.append(psutil.Process(pid))
    for member in family:
        with suppress(psutil.Error):
            member.suspend()
            family += member.children()
    for member in family:
        with suppress(psutil.Error):
            member.kill()
