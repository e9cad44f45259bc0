# ALIAS
from pokergrade.course.roster.reading import Roster, read_roster

__all__ = ["Roster", "read_roster"]
