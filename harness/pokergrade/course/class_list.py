"""A class as a list of who handed in what, however it was collected."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import Field

from pokergrade.intake.names import folded, safe_name, variations
from pokergrade.intake.submission import Submission
from pokergrade.result.file_fate import FileFate
from pokergrade.result.record import Prose, Record, Text

if TYPE_CHECKING:
    from pokergrade.course.roster.reading import IdColumn


class Receipt(Record):
    """Who handed in a piece of work, and when. The gradebook stores it."""

    student: str
    """Safe as a folder's name, unlike any other but for case, and the same in every download."""
    name: Text = ""
    aliases: tuple[Text, ...] = ()
    """Whatever else identifies them: a login, an address, other ids."""
    submitted: datetime | None = None
    """When the graded code came. Without a time zone when the download gives none."""
    written_time: Text = ""
    """In its place, a time that is not plain, such as one in the zone `PST` or one unreadable."""
    extension: Text = ""
    """Their own deadline, as the LMS wrote it."""
    earlier: tuple[datetime, ...] = ()
    """When each earlier attempt came, unless it is known to hold no code or the same."""
    marked_late: bool = False
    """Whether the LMS says that it was late."""
    attempt: Prose = ""
    """Which attempt was taken, as a sentence, when there is something to say."""
    group: Text = ""
    """The group that the work was handed in for."""
    section: Text = ""
    """The roster's cell, which may name several."""
    origin: dict[str, str] = Field(default_factory=dict)
    """What the LMS needs in order to take back a grade or feedback."""
    row: int | None = None
    """Their place in `Roster.rows`."""
    missing: bool = False
    """True for someone on the roster who handed in nothing."""
    doubts: tuple[Prose, ...] = ()
    """What the instructor should look at, such as that they are not on the roster."""
    passed_over: tuple[Prose, ...] = ()
    """A sentence for each attempt or file of other work that was not graded. It is a reason to
    look only if points were lost."""

    def updated(self, **changes: object) -> "Receipt":
        """Unlike `model_copy`, this makes a roster's text safe to show."""
        return Receipt.model_validate(dict(self) | changes)


@dataclass(frozen=True)
class Entry:
    """One student's work, not yet read."""

    receipt: Receipt
    read: Callable[[], Submission]
    """May be called more than once."""

    def read_as(self, student: str) -> Submission:
        """The work, for another member of the group."""
        return replace(self.read(), student=student)


@dataclass(frozen=True, kw_only=True)
class RosterRules:
    """How the ids in one system's download relate to a roster."""

    id_columns: "Callable[[Sequence[IdColumn]], list[IdColumn] | None] | None" = None
    """Picks the columns that hold them, if any do. It gives None when only the cells can tell."""
    participant_numbers: bool = False
    """They number one assignment's people, as its worksheet does, and its groups apart."""
    number_or_email: bool = False
    """Each is a student's number, or else their address."""


@dataclass(frozen=True)
class ClassList:
    """The students of a class."""

    entries: tuple[Entry, ...]
    """Sorted by id."""
    skipped: tuple[str, ...] = ()
    """A sentence for each thing that was not taken for a student, and is not among `files`."""
    warnings: tuple[str, ...] = ()
    system: str = "folder"
    """Or `nbgrader`, or the name of the LMS that the download came from."""
    files: tuple[FileFate, ...] = ()
    roster_rules: RosterRules = field(default_factory=RosterRules)


class StudentIds:
    """Gives out ids that can name folders side by side. The first to ask keeps the plain name."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(folded, taken))

    def __contains__(self, student: str) -> bool:
        return folded(student) in self._taken

    def allocate(self, wanted: str) -> str:
        """`ab12`, or `ab12 (2)` if that is taken in any letter case."""
        student = next(each for each in variations(safe_name(wanted)) if each not in self)
        self._taken.add(folded(student))
        return student
