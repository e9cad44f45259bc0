"""An edit that is worth a try."""

from dataclasses import dataclass

from pokergrade.intake import Source
from pokergrade.result import Sentence


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """One place that looks like a classic error, with one way to put it right."""

    cause: str
    """The id of the error in the catalogue, and of the diagnosis."""
    source: Source
    line: int
    """The line that the student is sent to."""
    function: str | None
    """The function whose body holds the whole edit, if one does."""
    text: str
    """The whole of the source, with the edit. It is never shown to the student."""
    idea: Sentence
    """What the student is told if the edit works. It names the mistake, and not the cure."""
    suspicion: int
    """3 for what is nearly always a mistake, 2 for what often is, and 1 for a mere variation."""
