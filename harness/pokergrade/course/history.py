# ALIAS
from pokergrade.course.marking import history_line

entry = history_line
