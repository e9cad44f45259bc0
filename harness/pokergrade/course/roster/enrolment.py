# ALIAS
from pokergrade.course.roster.matching import enrol

__all__ = ["enrol"]
