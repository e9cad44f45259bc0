"""The record in which each system's module says all that is particular to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module

from pokergrade.course.class_list import RosterRules
from pokergrade.lms import SYSTEMS
from pokergrade.lms.attempts import Attempt
from pokergrade.lms.download import Download
from pokergrade.lms.upload import Sheet, StudentGrade, Upload


@dataclass(frozen=True, kw_only=True)
class FeedbackFormat:
    """How a system takes an archive of reports."""

    names: Callable[[Upload, StudentGrade], list[str]]
    """The names in the archive under which a report would reach the student."""
    menu: str
    """Where the instructor uploads it."""
    needs_own_download: bool = True
    """Whether the names come from this system's download, and not from its roster."""


@dataclass(frozen=True, kw_only=True)
class UploadFormat:
    """How a system takes grades."""

    sheet: Callable[[Upload], Sheet]
    menu: str
    """Where the instructor uploads it."""
    roster_name: str
    """What the system's own list of students is called."""
    takes_column: bool = True
    """Whether `--column` applies, as it does where a sheet may hold several assignments."""
    feedback: FeedbackFormat | None = None


@dataclass(frozen=True, kw_only=True)
class System:
    """One LMS, in both directions."""

    attempts: Callable[[Download, Sequence[str]], list[Attempt]]
    """Those named in this system's way, given the names of the starter's files."""
    unmistakable: bool = False
    """Whether one attempt shows a download to be this system's. If not, most of the work must."""
    own_files: Mapping[str, str] = field(default_factory=dict)
    """What it adds at the top of a download, each with why that is not graded."""
    roster_rules: RosterRules = field(default_factory=RosterRules)
    internal_ids: bool = False
    """Whether the ids in its download mean nothing to another system."""
    upload: UploadFormat | None = None


def systems() -> dict[str, System]:
    """Every system by its name, in the order in which they are tried on a download."""
    names = sorted(SYSTEMS, key=lambda name: SYSTEMS[name].detection_order)
    return {name: import_module(f"pokergrade.lms.{name}").SYSTEM for name in names}
