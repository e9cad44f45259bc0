"""The two ways in which a request about an object gets no value."""

from pokergrade.result import Output
from pokergrade.runner.replies import Crashed, Trouble

GONE = Crashed("needs an object that was lost when an earlier call crashed")


class Failure(Exception):
    """The student's code failed."""

    def __init__(self, trouble: Trouble, output: Output | None = None, lineage: str = "") -> None:
        self.trouble = trouble
        self.output = output
        self.lineage = lineage
        """The names of the exception's class and its bases, down to one of Python's own."""


class OutOfReach(Exception):
    """The request cannot be put to this submission. The message names what it asks for."""
