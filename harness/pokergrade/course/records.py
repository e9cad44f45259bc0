# ALIAS
from pokergrade.course.gradebook import OVERALL, Adjustment, Course, StudentRecord

Enrolment = StudentRecord
__all__ = ["OVERALL", "Adjustment", "Course", "Enrolment"]
