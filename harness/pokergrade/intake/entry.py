"""A class as a list of where each student's work lies, however it was collected."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pokergrade.intake.formats import role_of
from pokergrade.intake.reading import read_unfollowed
from pokergrade.intake.submission import Submission


@dataclass(frozen=True)
class Entry:
    """Where one student's work lies."""

    student: str
    path: Path
    submitted: datetime | None = None
    """When it was handed in, with its time zone, if that is known."""

    def read(self) -> Submission:
        """Read the work. An entry that is a link is not followed, as it could lead anywhere."""
        work = read_unfollowed(self.path, self.path.name, self.student)
        return replace(work, renamed=role_of(self.path.name) is not None and self.path.is_file())


@dataclass(frozen=True)
class ClassList:
    """The students of a class."""

    entries: tuple[Entry, ...]
    """Sorted by id."""
    skipped: tuple[str, ...]
    """A sentence for each thing in the folder that was not taken for a student."""
