"""Where courses differ: which runs of ranks are straights, and which of them is royal.

A run is named by its lowest rank, where 0 is the ace. It continues from the king to the ace.
"""

from dataclasses import dataclass
from typing import Literal

ACE_LOW_RUN = 0


def ace_high_run(size: int) -> int:
    """The run that ends with the king and then the ace."""
    return 14 - size


def wrapping_runs(size: int) -> range:
    """The runs in which the ace stands between the king and the 2."""
    return range(ace_high_run(size) + 1, 13)


def ranks_of_run(lowest: int, size: int) -> tuple[int, ...]:
    """The ranks of a run, in order."""
    return tuple((lowest + step) % 13 for step in range(size))


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A course's rules. The oracle, the groups and the misconceptions all follow from them."""

    ace: Literal["both", "high", "low"] = "both"
    """Where the ace may stand in a straight."""
    royal: bool = True
    """False when the best straight flush is only a straight flush, as it is if the ace is low."""

    def __post_init__(self) -> None:
        if self.ace == "low":
            object.__setattr__(self, "royal", False)

    def straight_runs(self, size: int) -> range:
        """The runs that are straights."""
        first = ACE_LOW_RUN + (self.ace == "high")
        last = ace_high_run(size) - (self.ace == "low")
        return range(first, last + 1)

    def royal_runs(self, size: int) -> tuple[int, ...]:
        """The run that is royal when it is of one suit, if any is."""
        return (ace_high_run(size),) if self.royal else ()
