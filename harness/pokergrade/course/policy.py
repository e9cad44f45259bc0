# ALIAS
from pokergrade.course.gradebook import finished_course
from pokergrade.course.staleness import outdated

__all__ = ["finished_course", "outdated"]
