"""A class as a list of who handed in what, however it was collected."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from pokergrade.intake.submission import Submission
from pokergrade.result.file_fate import FileFate
from pokergrade.result.record import Prose, Record, Text


class Receipt(Record):
    """Who handed in a piece of work, and when. The gradebook stores it."""

    student: str
    """Safe as a folder's name, unlike any other but for case, and the same in every download."""
    name: Text = ""
    aliases: tuple[Text, ...] = ()
    """Whatever else identifies them: a login, an address, other ids."""
    submitted: datetime | None = None
    """Without a time zone when the download gives none."""
    marked_late: bool = False
    """Whether the LMS says that it was late."""
    attempt: Prose = ""
    """Which attempt was taken, as a sentence, when there is something to say."""
    group: Text = ""
    """The group that the work was handed in for."""
    origin: dict[str, str] = Field(default_factory=dict)
    """What the LMS needs in order to take back a grade or feedback."""
    row: int | None = None
    """Their place in `Roster.rows`."""
    missing: bool = False
    """True for someone on the roster who handed in nothing."""
    doubts: tuple[Prose, ...] = ()
    """What the instructor should look at, such as that they are not on the roster."""


@dataclass(frozen=True)
class Entry:
    """One student's work, not yet read."""

    receipt: Receipt
    read: Callable[[], Submission]
    """May be called more than once."""


@dataclass(frozen=True)
class ClassList:
    """The students of a class."""

    entries: tuple[Entry, ...]
    """Sorted by id."""
    skipped: tuple[str, ...] = ()
    """A sentence for each thing that was not taken for a student, and is not among `files`."""
    system: str = "folder"
    """Or `canvas`, `moodle`, `blackboard`, `brightspace`, `gradescope`, `git` or `nbgrader`."""
    files: tuple[FileFate, ...] = ()
