"""Each learning management system: its download, roster, upload and feedback."""

from typing import NamedTuple


class SystemEntry(NamedTuple):
    """What must be known of a system before it is imported, which `--help` should not wait for."""

    takes_grades: bool
    detection_order: int
    """Its turn when a download is recognised. The most distinctive names come first."""


SYSTEMS = {
    "canvas": SystemEntry(takes_grades=True, detection_order=5),
    "moodle": SystemEntry(takes_grades=True, detection_order=2),
    "blackboard": SystemEntry(takes_grades=True, detection_order=3),
    "brightspace": SystemEntry(takes_grades=True, detection_order=4),
    "gradescope": SystemEntry(takes_grades=False, detection_order=1),
    "git": SystemEntry(takes_grades=False, detection_order=6),
}
"""Each is a module of this package, whose `SYSTEM` says the rest."""
