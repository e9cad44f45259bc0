# ALIAS
from pokergrade.runner.student import in_parallel

__all__ = ["in_parallel"]
