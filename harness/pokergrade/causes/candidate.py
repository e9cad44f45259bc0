"""An edit that is worth a try."""

from dataclasses import dataclass
from typing import NamedTuple

from pokergrade.causes.changes import Change
from pokergrade.intake import Source
from pokergrade.result import Location, Sentence


class Piece(NamedTuple):
    """An expression or a statement of C++, for which another can be chosen at run time."""

    start: int
    end: int
    form: str
    """`condition`, `value` or `statement`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidate:
    """One place that looks like a classic error, with one way to put it right."""

    cause: str
    """The id of the error in the catalogue, and of the diagnosis."""
    source: Source
    at: Location
    """Where the student is sent."""
    changes: frozenset[Change]
    text: str
    """The whole of the source, with the changes. It is never shown to the student."""
    piece: Piece | None
    """In C++, the smallest that holds all the changes, if one does."""
    idea: Sentence
    """What the student is told if the edit works. It names the mistake, and not the cure."""
    suspicion: int
    """3 for what is nearly always a mistake, 2 for what often is, and 1 for a mere variation."""
