# ALIAS
from pokergrade.report.grouping import notes

__all__ = ["notes"]
