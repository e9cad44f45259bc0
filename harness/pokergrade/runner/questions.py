# ALIAS
from pokergrade.runner.batches import (
    BUILDING,
    BUILT,
    NO,
    RAISED,
    UNASKED,
    UNBUILT,
    YES,
    Halt,
    ask_about,
)

__all__ = ["BUILDING", "BUILT", "NO", "RAISED", "UNASKED", "UNBUILT", "YES", "Halt", "ask_about"]
