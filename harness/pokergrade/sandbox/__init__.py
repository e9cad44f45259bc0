"""Starts, confines and watches child processes. All that is specific to a system lives here."""

from pokergrade.sandbox.process import Process
from pokergrade.sandbox.protection import (
    Confinement,
    Protection,
    filter_for_forks,
    protections,
    sandbox_available,
)
from pokergrade.sandbox.watching import Ending, Watched, Watcher

__all__ = [
    "Confinement",
    "Ending",
    "Process",
    "Protection",
    "Watched",
    "Watcher",
    "filter_for_forks",
    "protections",
    "sandbox_available",
]
