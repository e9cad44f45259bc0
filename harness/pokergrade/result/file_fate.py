"""What became of each file of a class's download."""

from typing import Literal

from pokergrade.result.record import Prose, Record, Text


class FileFate(Record):
    """What became of one file of a download."""

    path: Text
    fate: Literal["graded", "superseded", "unplaced", "ignored"]
    """`ignored` is for the LMS's own files, and for litter."""
    student: Text = ""
    why: Prose = ""
