# ALIAS
from pokergrade.intake.notebooks.parsing import label_of

__all__ = ["label_of"]
