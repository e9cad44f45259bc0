# ALIAS
from pokergrade.course.roster.lookup import StudentIndex as Directory
from pokergrade.course.roster.lookup import find_student

__all__ = ["Directory", "find_student"]
