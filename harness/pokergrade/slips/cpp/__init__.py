"""Mends slips in C++."""

from collections.abc import Sequence

from pokergrade.intake import Submission
from pokergrade.result import Finding
from pokergrade.runner.project import Job
from pokergrade.slips.mend import Mend


def mend(submission: Submission, job: Job, findings: Sequence[Finding], most: int) -> Mend | None:
    """See `mend_slips`."""
    return None
