"""Mends what stops code from building or loading, and says nothing of its logic."""

from collections.abc import Sequence

from pokergrade.intake import Submission
from pokergrade.result import Finding
from pokergrade.runner.project import Job
from pokergrade.slips.mend import Mend

MOST_SLIPS = 3


def mend_slips(
    submission: Submission, job: Job, findings: Sequence[Finding], most: int
) -> Mend | None:
    """A mend of at most so many slips that lie behind these findings, if there is a sure one."""
    if job.layout.language == "cpp":
        from pokergrade.slips.cpp import mend
    else:
        from pokergrade.slips.python import mend
    return mend(submission, job, findings, most)
