"""Starts and limits child processes. All that is specific to an operating system lives here."""

from pokergrade.sandbox.confinement import Confinement
from pokergrade.sandbox.process import Process, Usage
from pokergrade.sandbox.protection import (
    Protection,
    filter_for_forks,
    protections,
    sandbox_available,
)

__all__ = [
    "Confinement",
    "Process",
    "Protection",
    "Usage",
    "filter_for_forks",
    "protections",
    "sandbox_available",
]
