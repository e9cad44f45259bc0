"""Each learning management system: its download, roster, upload and feedback."""

from typing import NamedTuple


class Listed(NamedTuple):
    """What must be known of a system before it is imported, which `--help` should not wait for."""

    takes_grades: bool
    tried: int
    """Its turn when a download is recognised. The most distinctive names come first."""


SYSTEMS = {
    "canvas": Listed(takes_grades=True, tried=5),
    "moodle": Listed(takes_grades=True, tried=2),
    "blackboard": Listed(takes_grades=True, tried=3),
    "brightspace": Listed(takes_grades=True, tried=4),
    "gradescope": Listed(takes_grades=False, tried=1),
    "git": Listed(takes_grades=False, tried=6),
}
"""Each is a module of this package, whose `SYSTEM` says the rest."""
