"""Sets a download beside a roster."""

from pokergrade.intake.entry import ClassList
from pokergrade.intake.roster import Roster


def enrol(students: ClassList, roster: Roster) -> ClassList:
    """The class with the roster's names and ids, and an entry for each who handed in nothing."""
    raise NotImplementedError
