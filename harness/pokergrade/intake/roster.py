"""A roster, as an LMS exports it or a spreadsheet saves it."""

from pathlib import Path

from pokergrade.result.model import Record


class Roster(Record):
    """The cells as they were written, so that an export can fill in the same sheet."""

    file: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """One for each person, each as long as the header."""
    delimiter: str = ","


def read_roster(path: Path) -> Roster:
    """Read a roster, or raise `UsageError`."""
    raise NotImplementedError
