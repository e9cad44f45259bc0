# ALIAS
from pokergrade.intake.formats import source_text as decode

__all__ = ["decode"]
