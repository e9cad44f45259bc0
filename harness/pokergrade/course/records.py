"""What the gradebook stores, beside results."""

from datetime import datetime
from decimal import Decimal

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster.roster import Roster
from pokergrade.result.file_fate import FileFate
from pokergrade.result.record import Record, Text

OVERALL = "(overall)"
"""In place of a criterion: the submission as a whole."""


class Course(Record):
    """What a run was given."""

    title: str
    system: str
    """Where the submissions came from. See `ClassList`."""
    asked: str
    """The digest of all that decides the findings, but for the submission."""
    policy_files: dict[str, str]
    """The digest of the rubric's file and of its extensions, by path."""
    roster: Roster | None = None
    files: tuple[FileFate, ...] = ()
    skipped: tuple[Text, ...] = ()
    hides: bool = False
    """Whether students are shown less than the instructor is."""


class Enrolment(Record):
    """One student's place in the class."""

    receipt: Receipt
    handed_in: str
    """The digest of the code as it was handed in."""
    work: str
    """The digest of the code that was graded, which differs when there is a fix."""
    key: str
    """That of the assessment."""
    fix: Text = ""
    """What the fix changes, as a unified diff."""
    doubts: tuple[Text, ...] = ()
    """What a person should look at in the fix."""

    @property
    def student(self) -> str:
        """Their id."""
        return self.receipt.student


class Adjustment(Record):
    """One entry of a student's history. The last about a criterion stands."""

    criterion: str
    """The id of a criterion or of a penalty, or `OVERALL`."""
    points: Decimal | None
    """None leaves the automatic mark."""
    comment: Text = ""
    out_of: float | None = None
    """What the criterion was worth at the time."""
    charge: Text = ""
    """For a penalty, the automatic reason at the time."""
    work: str
    """The digest of the code that it was made on."""
    made: datetime
    by: Text = ""
