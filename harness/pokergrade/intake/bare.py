# ALIAS
from pokergrade.intake.matching import stripped_code as bare

__all__ = ["bare"]
