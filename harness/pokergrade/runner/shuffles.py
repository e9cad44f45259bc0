# ALIAS
from pokergrade.runner.batches import Shuffles, shuffles

__all__ = ["Shuffles", "shuffles"]
