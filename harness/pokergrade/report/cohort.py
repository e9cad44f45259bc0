# ALIAS
from pokergrade.report.wording import is_scored

__all__ = ["is_scored"]
