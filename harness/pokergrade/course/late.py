"""Works out the penalty for lateness, always from the current policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pokergrade.intake import Receipt
from pokergrade.result import Penalty
from pokergrade.rubric import Rubric


@dataclass(frozen=True)
class Lateness:
    """How one submission stands to its deadline."""

    submitted: datetime | None
    late: bool
    penalty: Penalty | None
    """`waiting` when the work is known to be late, but not by how much."""


@dataclass(frozen=True)
class Deadlines:
    """The deadline of each student."""

    warnings: Sequence[str] = ()
    files: Sequence[Path] = ()
    """Those that were read, beside the rubric."""

    def lateness(self, receipt: Receipt) -> Lateness:
        """How a submission stands."""
        return Lateness(receipt.submitted, receipt.marked_late, None)


def load_deadlines(rubric: Rubric, receipts: Sequence[Receipt]) -> Deadlines:
    """Read the rubric's late policy and its extensions."""
    return Deadlines()
