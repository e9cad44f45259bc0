# ALIAS
from pokergrade.assignments.messages import misconceptions

MESSAGES = misconceptions()
